from collections import Counter
from itertools import islice
from random import Random

import numpy as np
import pytest
from scipy.special import expit

from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger.batch import Batch
from citation_styles.parser.tagger.features import FEATURES, company_of
from citation_styles.parser.tagger.model import FORBIDDEN, Tagger
from citation_styles.parser.tokens import tokenize
from extractor.pages import Hit
from training.citations.alignment import aligned
from training.citations.conventions import harmonise
from training.citations.csl import style_layouts
from training.citations.examples import Example, Piece
from training.citations.fitting import encode, fit, initial_weights, penalties_of, untrained
from training.citations.gradients import Lesson, gradients
from training.citations.lists import page_of
from training.citations.mixture import Mixture
from training.citations.pools import build_grammar
from training.citations.regression import calibrated, fit_confidence
from training.citations.vocabulary import build_vocabulary, count_features, extended
from training.pages import LabelledPage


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
BYLINES = ["Ann Ashgrove and B. Birchall", "Institute of Moss"]
TEXTS = {"sentence": ["Moss grows."], "affiliation": ["Eastmoor"], "byline": BYLINES, "title": []}


def test_the_sets_conventions_are_brought_into_line():
    article, edited = REFERENCES
    labels = (Label.JOURNAL, Label.VOLUME, Label.ISSUE, Label.PAGES)
    values = [value for label in labels for value in article.values(label)]
    assert values == ["Zeitschrift für Dachkunde", "7", "2", "11-19"]
    assert edited.values(Label.EDITORS) and not edited.values(Label.AUTHORS)


@pytest.mark.parametrize("open_share", [0, 0.3])
def test_gradients_agree_with_finite_differences(open_share):
    random = np.random.default_rng(1)
    weights = initial_weights(20, 6, 5, random)
    weights["embedding"] *= 5
    rows = random.integers(1, 20, (7, FEATURES), dtype=np.int32)
    penalties = np.where(random.random((7, len(LABELS))) < open_share, -0.1, FORBIDDEN)
    penalties[range(7), [1, 1, 0, 3, 3, 0, 7]] = 0
    lesson = Lesson(Batch([2, 4, 1]), rows, penalties.astype(np.float32), np.full(3, np.inf))

    def measure(changed):
        return gradients(weights | changed, lesson, 0, random)

    result = measure({})
    for name, values in result.values.items():
        step = np.zeros_like(weights[name])
        step[result.rows if name == "embedding" else ...] = 0.01 * values / np.linalg.norm(values)
        above, below = (measure({name: weights[name] + s}).losses.sum() for s in (step, -step))
        assert (above - below) / 0.02 == pytest.approx(np.linalg.norm(values), rel=0.02), name


def test_training_is_repeatable_and_learns_its_examples(tmp_path):
    vocabulary, hiding = build_vocabulary(count_features(REFERENCES * 2), {"Ann": 0, "Otto": 0})
    examples = list(encode(REFERENCES, vocabulary)) * 1000
    for name in ("first.npz", "second.npz"):
        fit(untrained(vocabulary, 1), iter(examples), 2000, hiding, seed=1).save(tmp_path / name)
    assert (tmp_path / "first.npz").read_bytes() == (tmp_path / "second.npz").read_bytes()
    tagger = Tagger.load(tmp_path / "first.npz")
    tokens = tokenize(REFERENCES[0].text)
    right = penalties_of(REFERENCES[0], tokens).argmax(axis=1).tolist()
    assert tagger.decode(tagger.score([tokens]))[0].labels == right
    assert b"dachkunde" not in (tmp_path / "first.npz").read_bytes()


def test_the_mixture_covers_every_label_and_hint_and_leaves_no_notation_behind():
    layouts = style_layouts(5, Random(1))
    grammar = build_grammar(REFERENCES, TEXTS)
    examples = list(islice(Mixture(REFERENCES, layouts, grammar, seed=1), 4000))
    assert {piece.label for item in examples for piece in item.pieces} == set(Label)
    kinds = {kind for item in examples for _, _, kind in item.spans}
    assert kinds == {"italic", "bold", "link", "break", "title", "authors", "venue"}
    assert not [item.text for item in examples if set(item.text) & set("${}<>~")]


def test_a_labelled_entry_fixes_what_its_labels_say_and_leaves_the_rest_open():
    hit = Hit(text="C.2 Ann Ashgrove: Moss in 2014. Roof Ecology 7, 11–19, Oslo 2014")
    labels = {"title": "Moss in 2014", "authors": ["Ashgrove"], "year": 2014, "type": "article"}
    example = aligned(hit, labels | {"container": "Roof Ecology", "volume": "7", "pages": "11-19"})
    assert example.text == hit.text
    known = {piece.label: piece.text for piece in example.pieces if not piece.rivals}
    assert [known[label] for label in ("authors", "title", "journal", "pages", "date")] == [
        *("Ashgrove", "Moss in 2014", "Roof Ecology", "11–19", "2014")
    ]
    [town] = [piece for piece in example.pieces if piece.text == "Oslo"]
    assert Label.PLACE in town.rivals and Label.TITLE not in town.rivals
    assert aligned(hit, labels | {"authors": ["Birchall"]}) is None


def test_new_features_change_nothing_until_they_are_learnt():
    vocabulary, hiding = build_vocabulary(count_features(REFERENCES * 2), {"Ann": 0})
    base = untrained(vocabulary, 1)
    wider, wider_hiding = extended(base, hiding, Counter({"wmousse": 5, "wrare": 1}))
    tokens = [tokenize("Ann Ashgrove: mousse, rare")] * 4
    known = wider.vocabulary.encode(tokens[:1])[:, 0] > 0
    assert known[2:].tolist() == [True, False]
    assert len(wider_hiding) == len(wider.weights["embedding"])
    np.testing.assert_array_equal(wider.score(tokens, company_of(tokens)), base.score(tokens))


def test_a_hit_that_runs_on_into_the_next_entry_is_no_example():
    titles = ["Moss on the north walls of old houses", "Lichen on the slate roofs of Eastmoor"]
    entries = [{"title": t, "authors": [], "year": None, "container": None} for t in titles]
    source = LabelledPage("written", "en-moss", b"", {"entries": entries})
    page = page_of(source, [Hit(text=titles[0]), Hit(text=". ".join(titles))])
    assert [example.text for example in page.examples] == titles[:1]


def test_confidence_is_fitted_and_then_scaled_to_held_out_verdicts():
    random = np.random.default_rng(0)
    table = np.column_stack((np.ones(600), random.normal(size=600))).astype(np.float32)
    model = fit_confidence(table, table[:, 1] > 0, np.ones(600), seed=1)
    assert ((model.scores(table) > 0) == (table[:, 1] > 0)).mean() > 0.95
    by_chance = random.random(600) < 0.8
    [scaled] = calibrated([model], model.scores(table), by_chance, np.ones(600))
    assert expit(scaled.scores(table)) == pytest.approx(0.8, abs=0.08)
