from itertools import product

import numpy as np
import pytest

from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger import crf
from citation_styles.parser.tagger.batch import Batch
from citation_styles.parser.tagger.features import company_of
from citation_styles.parser.tagger.model import shipped_tagger
from citation_styles.parser.tagger.network import Layer, run_layer
from citation_styles.parser.tokens import tokenize

LENGTHS = [3, 9, 1, 3]


def textbook_lstm(lstm, values):
    state = cell = np.zeros(len(lstm) // 4)
    for word in values:
        *logistic, candidate = np.tanh(lstm @ [*state, *word, 1]).reshape(4, -1)
        entry, forget, output = (np.array(logistic) + 1) / 2
        cell = forget * cell + entry * candidate
        state = output * np.tanh(cell)
        yield state


@pytest.mark.parametrize("scale", [1, 200])
def test_a_layer_reads_each_reference_of_a_batch_as_if_it_were_alone(scale):
    random = np.random.default_rng(0)
    lstm = random.standard_normal((2, 20, 12), np.float32)
    values = scale * random.standard_normal((sum(LENGTHS), 6), np.float32)
    batch = Batch(LENGTHS)
    outputs, _ = run_layer(Layer.of(lstm), values, batch)
    for words in batch.references:
        forward = list(textbook_lstm(lstm[0], values[words]))
        backward = list(textbook_lstm(lstm[1], values[words][::-1]))[::-1]
        np.testing.assert_allclose(outputs[words], np.hstack((forward, backward)), atol=1e-4)


def test_decoding_agrees_with_trying_every_path():
    random = np.random.default_rng(0)
    scores = random.standard_normal((sum(LENGTHS), 4), np.float32)
    transitions = random.standard_normal((3, 3), np.float32)
    batch = Batch(LENGTHS)
    best = crf.best_paths(scores, transitions, batch)
    marginals = crf.posterior(scores, transitions, batch).marginals
    for words, length in zip(batch.references, LENGTHS, strict=True):
        paths = np.array([(*path, crf.END_LABEL) for path in product(range(3), repeat=length)])
        totals = scores[words][range(length), paths[:, :-1]].sum(axis=1)
        totals += transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
        totals += (paths[:, :-2] == paths[:, 1:-1]) @ scores[words][1:, crf.STAY]
        chances = np.exp(totals) / np.exp(totals).sum()
        assert list(best[words]) == list(paths[totals.argmax(), :-1])
        np.testing.assert_allclose(marginals[words, 2], chances @ (paths[:, :-1] == 2), atol=1e-5)


def test_the_tagger_gives_the_best_path_whether_or_not_it_has_rivals():
    tagger, random = shipped_tagger(), np.random.default_rng(0)
    scores = [
        scale * random.standard_normal((4, len(LABELS) + 1), np.float32) for scale in range(1, 9)
    ]
    joined = np.concatenate(scores)
    joined[:, LABELS.index(Label.PROSE)] = -np.inf
    best = crf.best_paths(joined, tagger.weights["transitions"], Batch([4] * len(scores)))
    assert [tagging.labels for tagging in tagger.decode(scores)] == best.reshape(-1, 4).tolist()


def test_a_lists_company_tells_what_recurs():
    entries = [tokenize(f"Ash: {title}, 2020") for title in ("Moss", "Moss", "Fern. Two", "Elm")]
    company = company_of(entries)
    assert company.words["Ash"] > company.words["Moss"] and "Fern" not in company.words
    assert ": " in company.gaps and ". " not in company.gaps
    assert company_of(entries[:2]) is None
