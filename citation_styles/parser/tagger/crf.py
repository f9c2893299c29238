"""Decoding a linear-chain CRF. Scores are (word, label); a reference is followed by END_LABEL."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tagger.batch import Batch, Doubles, Floats

END_LABEL = 0
# Few enough steps that the products of their weights stay far within a double's range.
_RESCALE_EVERY = 8


class Posterior(NamedTuple):
    marginals: Doubles
    """The probability of each label at each word."""
    onward: Doubles
    """In proportion to the weight of all paths from each label at each word to the end."""


def posterior(scores: Floats, transitions: Floats, batch: Batch) -> Posterior:
    """Forward-backward, both in one loop."""
    emitted = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    packed = batch.pack(emitted)
    moves, message = map(np.exp, _both_ways(transitions, batch))
    messages = []
    for time, step in enumerate(batch.steps, 1):
        message = message[:, : step.stop - step.start]
        messages.append(message)
        message = (message * packed[:, step]) @ moves
        if time % _RESCALE_EVERY == 0:
            message /= message.sum(axis=2, keepdims=True)
    before, after = batch.unpack(np.concatenate(messages, axis=1)).swapaxes(0, 1)
    onward = emitted * after
    marginals = before * onward
    return Posterior(marginals / marginals.sum(axis=1, keepdims=True), onward)


def best_paths(scores: Floats, transitions: Floats, batch: Batch) -> NDArray[np.intp]:
    """Viterbi from both ends: each word gets the label through which the best path leads."""
    packed = batch.pack(scores)
    moves, message = _both_ways(transitions, batch)
    # NumPy finds maxima fastest along the first axis.
    moves = moves.swapaxes(0, 1)[:, :, None].copy()
    messages = []
    for step in batch.steps:
        message = message[:, : step.stop - step.start]
        messages.append(message)
        reached = (message + packed[:, step]).transpose(2, 0, 1)[..., None]
        message = np.maximum.reduce(np.add(reached, moves, order="C"))
    through = scores + batch.unpack(np.concatenate(messages, axis=1)).sum(axis=1)
    return np.asarray(through.argmax(axis=1))


def _both_ways(transitions: Floats, batch: Batch) -> tuple[Doubles, Doubles]:
    """For each direction: the transitions, and the scores that each reference begins with."""
    first = np.zeros((2, len(batch.lengths), len(transitions)))
    first[1] = transitions[:, END_LABEL]
    return np.array((transitions, transitions.T), np.float64), first
