"""The forward pass: from the features of each word to a score for each label."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tagger.batch import Batch, Floats

Weights = dict[str, Floats]
LAYER_NAMES = ("lstm0", "lstm1")
GATES = 4

# As arrays, because NumPy would convert a Python number anew in every step.
_ONE, _TWO = np.array(1, np.float32), np.array(2, np.float32)


class Layer(NamedTuple):
    """A bidirectional LSTM's weights as `run_layer` needs them: (gate, direction, from, to)."""

    for_state: Floats
    for_inputs: Floats

    @classmethod
    def of(cls, lstm: Floats) -> Self:
        """`lstm` is (direction, gate and unit, from): from the last state, the word, and a one."""
        size = lstm.shape[1] // GATES
        by_gate = -2 * lstm.reshape(2, GATES, size, -1).transpose(1, 0, 3, 2)
        return cls(by_gate[:, :, :size].copy(), by_gate[:, :, size:].copy())


class Trace(NamedTuple):
    """The values inside one layer, which training needs again. Lists have an item a step."""

    inputs: Floats
    divisors: list[Floats]
    cells: list[Floats]
    states: list[Floats]


def label_scores(
    weights: Weights, layers: Sequence[Layer], rows: NDArray[np.int32], batch: Batch
) -> Floats:
    """From (word, feature) to (word, label)."""
    values = embed(weights, rows)
    for layer in layers:
        values, _ = run_layer(layer, values, batch)
    return read_out(weights, values)


def embed(weights: Weights, rows: NDArray[np.int32]) -> Floats:
    table = weights["embedding"]
    first, *others = rows.T
    total: Floats = table.take(first, axis=0)
    for feature in others:
        total += table.take(feature, axis=0)
    return total


def read_out(weights: Weights, values: Floats) -> Floats:
    return values @ weights["output"] + weights["output_bias"]


@np.errstate(over="ignore")
def run_layer(
    layer: Layer, values: Floats, batch: Batch, *, remember: bool = False
) -> tuple[Floats, Trace]:
    """The gates are, in order: input, forget, output, candidate.

    NumPy's exp is much faster than its tanh, so all four are computed as a divisor 1 + exp(-2x).
    The logistic function of 2x is then 1 / divisor, and tanh(x) is 2 / divisor - 1.
    """
    inputs = batch.pack(np.hstack((values, np.ones((len(values), 1), np.float32))))
    # What does not depend on the last step is multiplied at once, which BLAS does fastest.
    from_inputs = inputs @ layer.for_inputs
    trace = Trace(inputs, [], [], [])
    state = cell = np.zeros((2, len(batch.lengths), layer.for_state.shape[3]), np.float32)
    for step in batch.steps:
        if (width := step.stop - step.start) < state.shape[1]:
            state, cell = state[:, :width], cell[:, :width]
        divisors = state @ layer.for_state
        divisors += from_inputs[:, :, step]
        np.exp(divisors, out=divisors)
        divisors += _ONE
        cell = cell / divisors[1]
        cell += (_TWO / divisors[3] - _ONE) / divisors[0]
        state = np.tanh(cell)
        state /= divisors[2]
        trace.states.append(state)
        if remember:
            trace.divisors.append(divisors)
            trace.cells.append(cell)
    return batch.unpack(np.concatenate(trace.states, axis=1)).reshape(len(values), -1), trace
