"""Fitting the tagger's weights to a stream of examples."""

import logging
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger import features
from citation_styles.parser.tagger.batch import Batch, Floats
from citation_styles.parser.tagger.features import FEATURES, UNKNOWN, Vocabulary
from citation_styles.parser.tagger.model import FORBIDDEN, Tagger
from citation_styles.parser.tagger.network import GATES, LAYER_NAMES, Weights
from citation_styles.parser.tokens import Tokens, tokenize
from training.citations.examples import Example
from training.citations.gradients import Gradients, Lesson, gradients

EMBEDDING_SIZE = 64
STATE_SIZE = 64
BATCH_SIZE = 32
LEARNING_RATE = 0.004
EMBEDDING_RATE = 0.012
DROPOUT = 0.15
MAX_WORDS = 160
NOISY_LOSS_LIMIT = 5.0
"""Once the model has learnt the basics, a doubtful example that it rejects is taken as wrong."""
# Without it, the words that no label speaks of would drift into fields.
_RIVAL_PENALTY = -0.1
_SHUFFLE_WINDOW = 100 * BATCH_SIZE

log = logging.getLogger(__name__)


class Encoded(NamedTuple):
    rows: NDArray[np.int32]
    penalties: Floats
    noisy: bool


def encode(examples: Iterable[Example], vocabulary: Vocabulary) -> Iterator[Encoded]:
    for example in examples:
        tokens = tokenize(example.text, example.spans)
        if 0 < len(tokens.words) <= MAX_WORDS:
            rows = vocabulary.encode([tokens], example.company)
            yield Encoded(rows, penalties_of(example, tokens), example.noisy)


def penalties_of(example: Example, tokens: Tokens) -> Floats:
    """(word, label), as `Lesson` has them."""
    ends = example.piece_ends()
    pieces = (example.pieces[bisect_right(ends, start)] for start in tokens.starts)
    rows = b"".join(_penalties(piece.label, piece.rivals) for piece in pieces)
    return np.frombuffer(rows, np.float32).reshape(-1, len(LABELS))


@cache
def _penalties(right: Label, rivals: frozenset[Label]) -> bytes:
    row = [0 if x is right else _RIVAL_PENALTY if x in rivals else FORBIDDEN for x in LABELS]
    return np.array(row, np.float32).tobytes()


def untrained(vocabulary: Vocabulary, seed: int) -> Tagger:
    rows, random = max(vocabulary.rows.values()) + 1, np.random.default_rng(seed)
    return Tagger(vocabulary, initial_weights(rows, EMBEDDING_SIZE, STATE_SIZE, random))


def fit(
    start: Tagger,
    examples: Iterator[Encoded],
    total: int,
    hiding: Floats,
    seed: int,
    rate: float = 1,
) -> Tagger:
    """`start` after `total` examples. `hiding` is each row's chance of being left out."""
    random = np.random.default_rng(seed)
    weights = {name: array.copy() for name, array in start.weights.items()}
    optimiser, threads = _Adam(weights), ThreadpoolController()
    losses = []
    for step, encoded in enumerate(_batches(islice(examples, total), random), 1):
        progress = min(step * BATCH_SIZE / total, 1)
        batch = Batch([len(example.rows) for example in encoded])
        rows = np.concatenate([example.rows for example in encoded])
        _hide_features(rows, hiding, random)
        penalties = np.concatenate([example.penalties for example in encoded])
        doubted = [example.noisy and (progress > 0.15 or rate < 1) for example in encoded]
        lesson = Lesson(batch, rows, penalties, np.where(doubted, NOISY_LOSS_LIMIT, np.inf))
        # More BLAS threads only spin at these sizes, and would make sums depend on their number.
        with threads.limit(limits=1):
            result = gradients(weights, lesson, DROPOUT, random)
            # The rate warms up, holds, and then falls to almost nothing.
            optimiser.update(result, rate * min(step / 50, 1, 1.4 * (1.005 - progress)))
        losses.append(result.losses.mean())
        if step % 1000 == 0:
            log.info("%3.0f%%  loss %.3f", 100 * progress, np.mean(losses[-1000:]))
    return Tagger(start.vocabulary, weights)


def initial_weights(rows: int, width: int, size: int, random: np.random.Generator) -> Weights:
    def normal(scale: float, *shape: int) -> Floats:
        return random.standard_normal(shape, np.float32) * np.float32(scale)

    weights = {
        "embedding": normal(0.03, rows, width),
        "output": normal(size**-0.5, 2 * size, len(LABELS) + 1),
        "output_bias": normal(0, len(LABELS) + 1),
        "transitions": 2 * np.eye(len(LABELS), dtype=np.float32),
    }
    weights["embedding"][UNKNOWN] = 0
    for name, inputs in zip(LAYER_NAMES, (width, 2 * size), strict=True):
        lstm = weights[name] = normal(inputs**-0.5, 2, GATES * size, size + inputs + 1)
        lstm[:, :, :size] *= 0.5
        # The last column is the bias. Only the forget gates have one at first, so that cells last.
        lstm[:, :, -1] = np.repeat([0, 0.5, 0, 0], size)
    return weights


def _batches(
    examples: Iterator[Encoded], random: np.random.Generator
) -> Iterator[Sequence[Encoded]]:
    while window := sorted(islice(examples, _SHUFFLE_WINDOW), key=lambda item: len(item.rows)):
        for start in random.permutation(range(0, len(window), BATCH_SIZE)):
            yield window[start : start + BATCH_SIZE]


def _hide_features(rows: NDArray[np.int32], hiding: Floats, random: np.random.Generator) -> None:
    chance = random.random((len(rows), 1), np.float32)
    # Even a common word is hidden now and then, less often its class, and seldom its affixes.
    floor = np.zeros(FEATURES, np.float32)
    floor[0], floor[features.AFFIX_FEATURES] = 0.08, 0.03
    floor[features.CLASS_FEATURE] = 0.05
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
