"""The backward pass through the CRF and the network.

`by_x` is the derivative of the loss with respect to x.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citation_styles.parser.tagger import crf, network
from citation_styles.parser.tagger.batch import Batch, Doubles, Floats
from citation_styles.parser.tagger.network import GATES, LAYER_NAMES, Layer, Trace, Weights


class Lesson(NamedTuple):
    """Features and a label for each word. An example whose loss exceeds its limit is left out."""

    batch: Batch
    rows: NDArray[np.int32]
    labels: NDArray[np.intp]
    loss_limits: Doubles


class Gradients(NamedTuple):
    """`values["embedding"]` holds only the rows listed in `rows`."""

    losses: Doubles
    values: Weights
    rows: NDArray[np.int32]


def gradients(
    weights: Weights, lesson: Lesson, dropout: float, random: np.random.Generator
) -> Gradients:
    """Of the negative log-likelihood."""
    batch, traces = lesson.batch, []
    masks: list[Floats] = []

    def thinned(values: Floats) -> Floats:
        kept = random.random(values.shape, np.float32) >= dropout
        masks.append(kept.astype(np.float32) / (1 - dropout))
        return values * masks[-1]

    values = thinned(network.embed(weights, lesson.rows))
    for name in LAYER_NAMES:
        values, trace = network.run_layer(Layer.of(weights[name]), values, batch, remember=True)
        values = thinned(values)
        traces.append(trace)
    scores = network.read_out(weights, values)
    losses, by_score, by_transition = _through_crf(scores, weights["transitions"], lesson)
    result = {
        "transitions": by_transition,
        "output": values.T @ by_score,
        "output_bias": by_score.sum(axis=0),
    }
    by_value = by_score @ weights["output"].T * masks.pop()
    for name in reversed(LAYER_NAMES):
        result[name], by_value = _through_layer(weights[name], traces.pop(), by_value, batch)
        by_value *= masks.pop()
    rows, result["embedding"] = _through_embedding(lesson.rows, by_value)
    return Gradients(losses, result, rows)


def _through_crf(
    scores: Floats, transitions: Floats, lesson: Lesson
) -> tuple[Doubles, Floats, Floats]:
    """Each example's loss, and the gradients of the scores and of the transitions."""
    batch, labels = lesson.batch, lesson.labels
    marginals, onward = crf.posterior(scores, transitions, batch)
    moves, one_hot = np.exp(transitions, dtype=np.float64), np.eye(len(transitions))
    next_labels, next_onward = np.roll(labels, -1), np.roll(onward, -1, axis=0)
    next_labels[batch.last_words] = crf.END_LABEL
    next_onward[batch.last_words] = one_hot[crf.END_LABEL]
    # Label j follows label i with the probability moves[i, j] * next_onward[j] / all_moves[i].
    all_moves = next_onward @ moves.T
    words, firsts = np.arange(len(labels)), batch.first_words
    chances = moves[labels, next_labels] * next_onward[words, next_labels]
    chances /= all_moves[words, labels]
    losses = -np.log(marginals[firsts, labels[firsts]]) - batch.totals(np.log(chances))
    kept = (losses < lesson.loss_limits)[batch.owners, None]
    expected = (marginals / all_moves * kept).T @ next_onward * moves
    observed = (one_hot[labels] * kept).T @ one_hot[next_labels]
    by_score = (marginals - one_hot[labels]) * kept
    # Denormal numbers would slow every later product many times over.
    by_score[np.abs(by_score) < 1e-7] = 0
    return losses, by_score.astype(np.float32), (expected - observed).astype(np.float32)


def _through_layer(
    lstm: Floats, trace: Trace, by_output: Floats, batch: Batch
) -> tuple[Floats, Floats]:
    """The gradients of a layer's weights and of its input."""
    size = lstm.shape[1] // GATES
    packed = batch.pack(by_output)
    by_states = np.array((packed[0, :, :size], packed[1, :, size:]))
    by_gates = np.empty((2, len(by_output), GATES * size), np.float32)
    last_states = np.empty_like(by_states)
    at_rest = np.zeros_like(trace.cells[0])
    by_last_state, by_last_cell = at_rest.copy(), at_rest.copy()
    for time, step in reversed(list(enumerate(batch.steps))):
        active = np.s_[:, : step.stop - step.start]
        last_cell = trace.cells[time - 1][active] if time else at_rest
        last_states[:, step] = trace.states[time - 1][active] if time else at_rest
        # Gates that are all but shut would give denormal numbers too.
        gates = 1 / np.minimum(trace.divisors[time], 1e7)
        entry, forget, output, candidate = gates[0], gates[1], gates[2], 2 * gates[3] - 1
        squashed = np.tanh(trace.cells[time])
        by_state = by_last_state[active] + by_states[:, step]
        by_cell = by_last_cell[active] + by_state * output * (1 - squashed * squashed)
        by_gate = np.array(
            (by_cell * candidate, by_cell * last_cell, by_state * squashed, 2 * by_cell * entry)
        )
        by_gates[:, step] = np.concatenate(by_gate * 2 * gates * (1 - gates), axis=2)
        by_last_cell[active] = by_cell * forget
        by_last_state[active] = by_gates[:, step] @ lstm[:, :, :size]
    by_weight = by_gates.swapaxes(1, 2) @ np.concatenate((last_states, trace.inputs), axis=2)
    return by_weight, batch.unpack(by_gates @ lstm[:, :, size:-1]).sum(axis=1)


def _through_embedding(
    rows: NDArray[np.int32], by_value: Floats
) -> tuple[NDArray[np.int32], Floats]:
    used, positions = np.unique(rows.ravel(), return_inverse=True)
    word_starts = np.arange(0, len(positions) + 1, rows.shape[1])
    uses = csr_array((np.ones(len(positions), np.float32), positions, word_starts))
    return used, uses.T @ by_value
