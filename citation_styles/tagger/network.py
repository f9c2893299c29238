"""The forward pass: from the features of each word to a score for each label.

Arrays are laid out (time, direction, unit, reference), so that each step of the recurrence
works on contiguous blocks.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citation_styles.tagger.features import FEATURES

Floats = NDArray[np.float32]
Weights = dict[str, Floats]
LAYERS = 2
_SHUT = -1e4


class Batch(NamedTuple):
    """References side by side. Each is followed by at least one step of padding."""

    rows: NDArray[np.int32]
    """(time, reference, feature)"""
    padding: NDArray[np.bool_]
    """(time, reference)"""


class Trace(NamedTuple):
    """The values inside one layer, which training needs again."""

    inputs: Floats
    """What each step's weights multiply: the last state, the word's values, and a one."""
    gates: Floats
    cells: Floats


def make_batch(encoded: Sequence[NDArray[np.int32]]) -> Batch:
    lengths = np.array([len(rows) for rows in encoded])
    rows = np.zeros((lengths.max() + 1, len(encoded), FEATURES), np.int32)
    for index, reference in enumerate(encoded):
        rows[: len(reference), index] = reference
    return Batch(rows, np.arange(len(rows))[:, None] >= lengths)


def label_scores(weights: Weights, batch: Batch) -> Floats:
    """Shaped (time, reference, label)."""
    values = embed(weights, batch)
    for layer in range(LAYERS):
        values, _ = run_layer(weights[f"lstm{layer}"], values, batch)
    return read_out(weights, values)


def embed(weights: Weights, batch: Batch) -> Floats:
    table = weights["embedding"]
    total = table.take(batch.rows[..., 0], axis=0)
    for feature in range(1, FEATURES):
        total += table.take(batch.rows[..., feature], axis=0)
    return total.transpose(0, 2, 1)


def read_out(weights: Weights, values: Floats) -> Floats:
    return values.transpose(0, 2, 1) @ weights["output"] + weights["output_bias"]


def both_ways(forward: NDArray[np.generic], backward: NDArray[np.generic]) -> Floats:
    return np.stack((forward, backward[::-1]), axis=1, dtype=np.float32)


def run_layer(
    lstm: Floats, values: Floats, batch: Batch, *, remember: bool = False
) -> tuple[Floats, Trace]:
    """One bidirectional LSTM. The gates are, in order: input, forget, output, candidate.

    Unless told to `remember` them, every step overwrites the same gates, which stay in the cache.
    """
    steps, _, width = values.shape
    size = lstm.shape[1] // 4
    inputs = np.empty((steps + 1, 2, lstm.shape[2], width), np.float32)
    states = inputs[:, :, :size]
    states[0], inputs[:, :, -1] = 0, 1
    inputs[:-1, 0, size:-1], inputs[:-1, 1, size:-1] = values, values[::-1]
    # A shut input gate keeps the state at zero until the backward direction meets a word.
    shut = _SHUT * both_ways(batch.padding, batch.padding)[:, :, None]
    gates = np.empty((steps if remember else 1, 2, 4 * size, width), np.float32)
    cells = np.zeros((steps + 1 if remember else 1, 2, size, width), np.float32)
    for time in range(steps):
        gate = np.matmul(lstm, inputs[time], out=gates[time % len(gates)])
        gate[:, :size] += shut[time]
        np.tanh(gate, out=gate)
        # The logistic function is a shifted tanh, which NumPy computes much faster.
        logistic = gate[:, : 3 * size]
        logistic *= 0.5
        logistic += 0.5
        previous, cell = cells[time % len(cells)], cells[(time + 1) % len(cells)]
        np.multiply(gate[:, size : 2 * size], previous, out=cell)
        cell += gate[:, :size] * gate[:, 3 * size :]
        np.multiply(np.tanh(cell), gate[:, 2 * size : 3 * size], out=states[time + 1])
    outputs = np.concatenate((states[1:, 0], states[:0:-1, 1]), axis=1)
    return outputs, Trace(inputs[:-1], gates, cells)
