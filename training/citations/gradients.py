"""The backward pass through the CRF and the network."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from citation_styles.tagger import crf, network
from citation_styles.tagger.network import LAYERS, Batch, Floats, Trace, Weights


class Gradients(NamedTuple):
    """`values["embedding"]` holds only the rows listed in `rows`."""

    losses: NDArray[np.float64]
    values: Weights
    rows: NDArray[np.int32]


def gradients(
    weights: Weights,
    batch: Batch,
    labels: NDArray[np.intp],
    loss_limits: NDArray[np.float64],
    dropout: float,
    random: np.random.Generator,
) -> Gradients:
    """Of the negative log-likelihood. An example whose loss exceeds its limit is left out."""
    values = network.embed(weights, batch)
    masks, traces = [], []
    for layer in range(LAYERS + 1):
        masks.append((random.random(values.shape, np.float32) >= dropout) / np.float32(1 - dropout))
        values = values * masks[-1]
        if layer < LAYERS:
            values, trace = network.run_layer(weights[f"lstm{layer}"], values, batch, remember=True)
            traces.append(trace)
    scores = network.read_out(weights, values)
    crf.pin_padding(scores, batch.padding)
    losses, by_score, by_transition = _crf(scores, weights["transitions"], labels, loss_limits)
    result = {
        "transitions": by_transition,
        "output": (values @ by_score).sum(axis=0),
        "output_bias": by_score.sum(axis=(0, 1)),
    }
    by_value = weights["output"] @ by_score.transpose(0, 2, 1)
    for layer in reversed(range(LAYERS)):
        name = f"lstm{layer}"
        result[name], by_value = _layer(weights[name], traces[layer], by_value * masks[layer + 1])
    rows, result["embedding"] = _embedding(batch, by_value * masks[0])
    return Gradients(losses, result, rows)


def _crf(
    scores: Floats, transitions: Floats, labels: NDArray[np.intp], limits: NDArray[np.float64]
) -> tuple[NDArray[np.float64], Floats, Floats]:
    posterior = crf.posterior(scores, transitions)
    truth = np.eye(len(transitions), dtype=np.float32)[labels]
    path_scores = (scores * truth).sum(axis=(0, 2)) + transitions[labels[:-1], labels[1:]].sum(0)
    losses = posterior.log_partition - path_scores
    kept = (losses < limits)[:, None]
    pairs = ([0, 1], [0, 1])
    expected = np.tensordot(posterior.forward[:-1] * kept, posterior.incoming[1:], pairs)
    observed = np.tensordot(truth[:-1] * kept, truth[1:], pairs)
    by_score = (posterior.marginals - truth) * kept
    # Denormal numbers would slow every later product many times over.
    by_score[np.abs(by_score) < 1e-7] = 0
    by_transition = expected * np.exp(transitions) - observed
    return losses, by_score.astype(np.float32), by_transition.astype(np.float32)


def _layer(lstm: Floats, trace: Trace, by_output: Floats) -> tuple[Floats, Floats]:
    """The gradients of a layer's weights and of its input."""
    size = lstm.shape[1] // 4
    backward = lstm[:, :, :-1].transpose(0, 2, 1).copy()
    by_inputs = np.empty_like(trace.inputs[:, :, :-1])
    by_states = network.both_ways(by_output[:, :size], by_output[:, size:])
    by_gates = np.empty_like(trace.gates)
    by_state = by_cell = np.zeros_like(by_states[0])
    parts = [slice(index * size, (index + 1) * size) for index in range(4)]
    for time in reversed(range(len(by_gates))):
        gates, by_gate = trace.gates[time], by_gates[time]
        entry, forget, output, candidate = (gates[:, part] for part in parts)
        squashed = np.tanh(trace.cells[time + 1])
        by_state = by_state + by_states[time]
        by_cell = by_cell + by_state * output * (1 - squashed * squashed)
        np.multiply(by_cell, candidate, out=by_gate[:, parts[0]])
        np.multiply(by_cell, trace.cells[time], out=by_gate[:, parts[1]])
        np.multiply(by_state, squashed, out=by_gate[:, parts[2]])
        np.multiply(by_cell * entry, 1 - candidate * candidate, out=by_gate[:, parts[3]])
        logistic = gates[:, : 3 * size]
        by_gate[:, : 3 * size] *= 2 * logistic * (1 - logistic)
        by_cell = by_cell * forget
        by_state = np.matmul(backward, by_gate, out=by_inputs[time])[:, :size]
    by_weight = _by_direction(by_gates) @ _by_direction(trace.inputs).transpose(0, 2, 1)
    return by_weight, by_inputs[:, 0, size:] + by_inputs[::-1, 1, size:]


def _by_direction(values: Floats) -> Floats:
    """From (time, direction, unit, reference) to (direction, unit, everything else)."""
    return values.transpose(1, 2, 0, 3).reshape(2, values.shape[2], -1)


def _embedding(batch: Batch, by_value: Floats) -> tuple[NDArray[np.int32], Floats]:
    rows, positions = np.unique(batch.rows.ravel(), return_inverse=True)
    word_starts = np.arange(0, len(positions) + 1, batch.rows.shape[2])
    uses = csr_array((np.ones(len(positions), np.float32), positions, word_starts))
    return rows, uses.T @ by_value.transpose(0, 2, 1).reshape(-1, by_value.shape[1])
