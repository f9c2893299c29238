from itertools import islice
from random import Random

import numpy as np
import pytest

from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger.batch import Batch
from citation_styles.parser.tagger.features import FEATURES
from citation_styles.parser.tagger.model import Tagger
from citation_styles.parser.tokens import tokenize
from training.citations.conventions import harmonise
from training.citations.csl import style_layouts
from training.citations.examples import Example, Piece
from training.citations.fitting import count_features, fit, initial_weights, word_labels
from training.citations.gradients import Lesson, gradients
from training.citations.mixture import Mixture
from training.citations.pools import build_grammar


def example(**fields):
    return Example([Piece(f"{text} ", Label(label)) for label, text in fields.items()])


REFERENCES = [
    harmonise(reference)
    for reference in (
        example(
            authors="Ulmen, Otto; Institut für Moose:",
            title="Moose und Farne.",
            journal="In: Zeitschrift für Dachkunde,",
            volume="vol. 7, no. 2,",
            pages="pp. 11-19.",
        ),
        example(
            authors="Ann Ashgrove (ed.).",
            title="Lichen.",
            booktitle="Proc. Roof Days,",
            place="Oslo:",
            publisher="Fern Press.",
        ),
    )
]
TEXTS = {"sentence": ["Moss grows."], "affiliation": ["Eastmoor"], "byline": [], "title": []}


def test_the_sets_conventions_are_brought_into_line():
    article, edited = REFERENCES
    labels = (Label.JOURNAL, Label.VOLUME, Label.ISSUE, Label.PAGES)
    values = [value for label in labels for value in article.values(label)]
    assert values == ["Zeitschrift für Dachkunde", "7", "2", "11-19"]
    assert edited.values(Label.EDITORS) and not edited.values(Label.AUTHORS)


def test_gradients_agree_with_finite_differences():
    random = np.random.default_rng(1)
    weights = initial_weights(20, 6, 5, random)
    weights["embedding"] *= 5
    rows = random.integers(1, 20, (7, FEATURES), dtype=np.int32)
    lesson = Lesson(Batch([2, 4, 1]), rows, random.integers(0, len(LABELS), 7), np.full(3, np.inf))

    def measure(changed):
        return gradients(weights | changed, lesson, 0, random)

    result = measure({})
    for name, values in result.values.items():
        step = np.zeros_like(weights[name])
        step[result.rows if name == "embedding" else ...] = 0.01 * values / np.linalg.norm(values)
        above, below = (measure({name: weights[name] + s}).losses.sum() for s in (step, -step))
        assert (above - below) / 0.02 == pytest.approx(np.linalg.norm(values), rel=0.02), name


def test_training_is_repeatable_and_learns_its_examples(tmp_path):
    counts = count_features(REFERENCES * 2)
    for name in ("first.npz", "second.npz"):
        fit(iter(REFERENCES * 2000), 4000, counts, seed=1).save(tmp_path / name)
    assert (tmp_path / "first.npz").read_bytes() == (tmp_path / "second.npz").read_bytes()
    tagger = Tagger.load(tmp_path / "first.npz")
    tokens = tokenize(REFERENCES[0].text)
    assert tagger.decode(tagger.score([tokens]))[0].labels == word_labels(REFERENCES[0], tokens)


def test_the_mixture_covers_every_label_and_hint_and_leaves_no_notation_behind():
    layouts = style_layouts(5, Random(1))
    grammar = build_grammar(REFERENCES, TEXTS)
    examples = list(islice(Mixture(REFERENCES, layouts, grammar, seed=1), 4000))
    assert {piece.label for item in examples for piece in item.pieces} == set(Label)
    kinds = {span.kind for item in examples for span in item.spans}
    assert kinds == {"italic", "bold", "link", "break"}
    assert not [item.text for item in examples if set(item.text) & set("${}<>~")]
