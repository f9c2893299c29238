"""Fitting the tagger's weights to a stream of examples."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from citation_styles.parser.labels import LABELS
from citation_styles.parser.tagger import features
from citation_styles.parser.tagger.batch import Batch, Floats
from citation_styles.parser.tagger.features import FEATURES, UNKNOWN, Vocabulary
from citation_styles.parser.tagger.model import Tagger
from citation_styles.parser.tagger.network import GATES, LAYER_NAMES, Weights
from citation_styles.parser.tokens import ALL_HINTS, Tokens, tokenize
from training.citations.examples import Example
from training.citations.gradients import Gradients, Lesson, gradients

EMBEDDING_SIZE = 64
STATE_SIZE = 64
BATCH_SIZE = 32
LEARNING_RATE = 0.004
EMBEDDING_RATE = 0.012
DROPOUT = 0.15
MAX_FEATURES = 50_000
MAX_WORDS = 160
NOISY_LOSS_LIMIT = 5.0
"""Once the model has learnt the basics, a doubtful example that it rejects is taken as wrong."""
_SHUFFLE_WINDOW = 100 * BATCH_SIZE

log = logging.getLogger(__name__)


class Encoded(NamedTuple):
    rows: NDArray[np.int32]
    labels: list[int]
    noisy: bool


def count_features(examples: Iterable[Example]) -> Counter[str]:
    """Words count once per distinct field, so that rendering a title again adds nothing."""
    fields: set[str] = set()
    gaps: Counter[str] = Counter()
    for example in examples:
        fields.update(piece.text.lower() for piece in example.pieces)
        gaps.update(tokenize(example.text).gaps)
    words = Counter(word for text in sorted(fields) for word in tokenize(text).words)
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for name in features.word_features(word):
            counts[name] += count
        # The fields were put into lower case, which hid the other shapes.
        for form in (word.upper(), word.title()):
            counts.update(features.word_features(form)[features.SHAPE_FEATURES])
    for gap, count in gaps.items():
        for name in features.gap_features(gap, "<") + features.gap_features(gap, ">"):
            counts[name] += count
    depths = range(features.MAX_DEPTH + 1)
    for names in (
        *map(features.hint_features, ALL_HINTS),
        *map(features.enclosure_features, product(depths, depths)),
    ):
        counts.update(dict.fromkeys(names, len(words)))
    del counts[""]
    return counts


def fit(examples: Iterator[Example], total: int, counts: Counter[str], seed: int) -> Tagger:
    """Learn from `total` examples. `counts` is from `count_features`."""
    random = np.random.default_rng(seed)
    frequent = [(name, count) for name, count in counts.most_common(MAX_FEATURES) if count > 1]
    vocabulary = Vocabulary(["", *(name for name, _ in frequent)])
    # Hiding rare features as often as new text would lack them teaches the model to do without.
    hiding = np.array([0, *(1.2 / (1.2 + count) for _, count in frequent)], np.float32)
    weights = initial_weights(len(vocabulary.names), EMBEDDING_SIZE, STATE_SIZE, random)
    optimiser, threads = _Adam(weights), ThreadpoolController()
    losses = []
    for step, encoded in enumerate(_batches(islice(examples, total), vocabulary, random), 1):
        progress = min(step * BATCH_SIZE / total, 1)
        batch = Batch([len(example.rows) for example in encoded])
        rows = np.concatenate([example.rows for example in encoded])
        _hide_features(rows, hiding, random)
        labels = np.concatenate([example.labels for example in encoded])
        doubted = [example.noisy and progress > 0.15 for example in encoded]
        limits = np.where(doubted, NOISY_LOSS_LIMIT, np.inf)
        # More BLAS threads only spin at these sizes, and would make sums depend on their number.
        with threads.limit(limits=1):
            result = gradients(weights, Lesson(batch, rows, labels, limits), DROPOUT, random)
            # The rate warms up, holds, and then falls to almost nothing.
            optimiser.update(result, min(step / 50, 1, 1.4 * (1.005 - progress)))
        losses.append(result.losses.mean())
        if step % 1000 == 0:
            log.info("%3.0f%%  loss %.3f", 100 * progress, np.mean(losses[-1000:]))
    return Tagger(vocabulary, weights)


def initial_weights(rows: int, width: int, size: int, random: np.random.Generator) -> Weights:
    def normal(scale: float, *shape: int) -> Floats:
        return random.standard_normal(shape, np.float32) * np.float32(scale)

    weights = {
        "embedding": normal(0.03, rows, width),
        "output": normal(size**-0.5, 2 * size, len(LABELS)),
        "output_bias": normal(0, len(LABELS)),
        "transitions": 2 * np.eye(len(LABELS), dtype=np.float32),
    }
    weights["embedding"][UNKNOWN] = 0
    for name, inputs in zip(LAYER_NAMES, (width, 2 * size), strict=True):
        lstm = weights[name] = normal(inputs**-0.5, 2, GATES * size, size + inputs + 1)
        lstm[:, :, :size] *= 0.5
        # The last column is the bias. Only the forget gates have one at first, so that cells last.
        lstm[:, :, -1] = np.repeat([0, 0.5, 0, 0], size)
    return weights


def word_labels(example: Example, tokens: Tokens) -> list[int]:
    ends = example.piece_ends()
    pieces = (example.pieces[bisect_right(ends, start)] for start in tokens.starts)
    return [LABELS.index(piece.label) for piece in pieces]


def _batches(
    examples: Iterator[Example], vocabulary: Vocabulary, random: np.random.Generator
) -> Iterator[Sequence[Encoded]]:
    while window := list(islice(examples, _SHUFFLE_WINDOW)):
        encoded = []
        for example in window:
            tokens = tokenize(example.text, example.spans)
            if 0 < len(tokens.words) <= MAX_WORDS:
                labels = word_labels(example, tokens)
                encoded.append(Encoded(vocabulary.encode([tokens]), labels, example.noisy))
        encoded.sort(key=lambda example: len(example.labels))
        for start in random.permutation(range(0, len(encoded), BATCH_SIZE)):
            yield encoded[start : start + BATCH_SIZE]


def _hide_features(rows: NDArray[np.int32], hiding: Floats, random: np.random.Generator) -> None:
    chance = random.random((len(rows), 1), np.float32)
    # Even a common word is hidden now and then, and half as often its affixes too.
    floor = np.zeros(FEATURES, np.float32)
    floor[0], floor[features.AFFIX_FEATURES] = 0.06, 0.03
    rows[chance < hiding[rows] + floor] = UNKNOWN


class _Adam:
    """Adam with clipping and weight decay; embedding rows get RMSProp when they are used."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(array) for name, array in weights.items()}
        self._squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self._row_squares = np.full(len(weights["embedding"]), 1e-3, np.float32)
        self._steps = 0

    def update(self, result: Gradients, rate: float) -> None:
        self._steps += 1
        norm = sum(float(np.vdot(values, values)) for values in result.values.values()) ** 0.5
        clip = min(1.0, 5.0 * BATCH_SIZE / max(norm, 1e-9))
        self._update_rows(result.rows, result.values.pop("embedding") * clip, rate)
        step = rate * LEARNING_RATE * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, values in result.values.items():
            values *= clip
            mean, square = self._means[name], self._squares[name]
            mean += 0.1 * (values - mean)
            square += 0.01 * (values * values - square)
            self._weights[name] *= 1 - 0.03 * step
            self._weights[name] -= step * mean / (np.sqrt(square) + 1e-6)

    def _update_rows(self, rows: NDArray[np.int32], values: Floats, rate: float) -> None:
        squares = 0.97 * self._row_squares[rows] + 0.03 * (values * values).mean(axis=1) + 1e-6
        self._row_squares[rows] = squares
        table = self._weights["embedding"]
        table[rows] -= (rate * EMBEDDING_RATE / np.sqrt(squares))[:, None] * values
        table[UNKNOWN] = 0
