"""The backward pass through the CRF and the network.

`by_x` is the derivative of the loss with respect to x.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citation_styles.parser.tagger import crf, network
from citation_styles.parser.tagger.batch import Batch, Doubles, Floats
from citation_styles.parser.tagger.model import FORBIDDEN
from citation_styles.parser.tagger.network import GATES, LAYER_NAMES, Layer, Trace, Weights


class Lesson(NamedTuple):
    """Features for each word, and for each word and label a penalty: 0 where the label is right.

    An example whose loss exceeds its limit is left out.
    """

    batch: Batch
    rows: NDArray[np.int32]
    penalties: Floats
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
    losses, by_score, by_transition = through_crf(scores, weights["transitions"], lesson)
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


def through_crf(
    scores: Floats, transitions: Floats, lesson: Lesson
) -> tuple[Doubles, Floats, Floats]:
    """Each example's loss, and the gradients of the scores and of the transitions.

    The loss is that of all the paths that the penalties allow. Their probability is that of any
    one of them, divided by its probability among them.
    """
    batch, labels = lesson.batch, lesson.penalties.argmax(axis=1)
    if np.count_nonzero(lesson.penalties > FORBIDDEN) > len(labels):
        allowed = crf.posterior(
            scores + np.pad(lesson.penalties, ((0, 0), (0, 1))), transitions, batch
        )
    else:
        allowed = crf.Posterior(*[np.eye(len(transitions))[labels]] * 2)
    free = _Paths(crf.posterior(scores, transitions, batch), scores, transitions, batch)
    right = _Paths(allowed, scores, transitions, batch)
    losses = free.loss(labels) - right.loss(labels)
    kept = (losses < lesson.loss_limits)[batch.owners, None]
    (by_score, by_transition), subtracted = free.expected(kept), right.expected(kept)
    by_score -= subtracted[0]
    # Denormal numbers would slow every later product many times over.
    by_score[np.abs(by_score) < 1e-7] = 0
    return losses, by_score.astype(np.float32), (by_transition - subtracted[1]).astype(np.float32)


class _Paths:
    """Label j follows label i with the probability moves[i, j] * next_onward[j] / all_moves[i].

    Where j is i, the word's `stays` stand in for `moves`.
    """

    def __init__(
        self, posterior: crf.Posterior, scores: Floats, transitions: Floats, batch: Batch
    ) -> None:
        self._batch, self._marginals = batch, posterior.marginals
        one_hot = np.eye(len(transitions))
        next_stay = np.roll(scores[:, crf.STAY :], -1, axis=0)
        next_stay[batch.last_words] = 0
        self._stays = np.exp(next_stay + transitions.diagonal(), dtype=np.float64)
        self._moves = np.exp(transitions, dtype=np.float64) * (1 - one_hot)
        self._next_onward = np.roll(posterior.onward, -1, axis=0)
        self._next_onward[batch.last_words] = one_hot[crf.END_LABEL]
        self._all_moves = self._next_onward @ self._moves.T + self._next_onward * self._stays

    def loss(self, labels: NDArray[np.intp]) -> Doubles:
        words, firsts = np.arange(len(labels)), self._batch.first_words
        following = np.roll(labels, -1)
        following[self._batch.last_words] = crf.END_LABEL
        chances = self._moves[labels, following] + self._stays[words, labels] * (
            labels == following
        )
        chances *= self._next_onward[words, following] / self._all_moves[words, labels]
        first: Doubles = np.log(self._marginals[firsts, labels[firsts]])
        return -first - self._batch.totals(np.log(chances))

    def expected(self, kept: NDArray[np.bool_]) -> tuple[Doubles, Doubles]:
        """How often each score and each transition counts, on average."""
        shares = self._marginals / self._all_moves * kept
        staying = shares * self._stays * self._next_onward
        moves = shares.T @ self._next_onward * self._moves + np.diag(staying.sum(axis=0))
        stays = np.roll(staying.sum(axis=1), 1)
        stays[self._batch.first_words] = 0
        return np.column_stack((self._marginals * kept, stays)), moves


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
