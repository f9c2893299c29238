"""Decoding a linear-chain CRF, for a batch at a time. Scores are (time, reference, label)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citation_styles.tagger.network import Floats

FORBIDDEN = -60.0
Doubles = NDArray[np.float64]


class Posterior(NamedTuple):
    marginals: Doubles
    """The probability of each label at each word."""
    forward: Doubles
    incoming: Doubles
    """With `forward` and the transitions, gives the probability of each pair of labels."""
    log_partition: Doubles


def pin_padding(scores: Floats, padding: NDArray[np.bool_]) -> None:
    """Force the first label on padding, which then adds the same to every path."""
    scores[padding] = FORBIDDEN
    scores[padding, 0] = 0


def best_paths(scores: Floats, transitions: Floats) -> NDArray[np.intp]:
    """Viterbi. The label numbers are shaped (time, reference)."""
    best = scores.transpose(0, 2, 1).copy()
    steps = transitions[:, :, None]
    for time in range(1, len(best)):
        best[time] += (best[time - 1][:, None] + steps).max(axis=0)
    paths = np.zeros(scores.shape[:2], np.intp)
    for time in range(len(best) - 2, -1, -1):
        paths[time] = (best[time] + transitions[:, paths[time + 1]]).argmax(axis=0)
    return paths


def posterior(scores: Floats, transitions: Floats) -> Posterior:
    """Forward-backward, rescaled at each step."""
    peaks = scores.max(axis=2, keepdims=True)
    emitted = np.exp(scores - peaks, dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    forward = emitted.copy()
    scales = np.empty(peaks.shape)
    for time, step in enumerate(forward):
        if time:
            step *= forward[time - 1] @ moves
        step /= np.add.reduce(step, axis=1, keepdims=True, out=scales[time])
    incoming = emitted / scales
    backward = np.ones_like(forward)
    for time in range(len(forward) - 1, 0, -1):
        incoming[time] *= backward[time]
        np.matmul(incoming[time], moves.T, out=backward[time - 1])
    return Posterior(forward * backward, forward, incoming, (np.log(scales) + peaks).sum((0, 2)))
