"""Decoding a linear-chain CRF. A reference is followed by END_LABEL.

Scores are (word, label), with one more column, STAY: the score for the word having the label of
the word before it. So the end of italics can say "a field ends here" without knowing which.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tagger.batch import Batch, Doubles, Floats

END_LABEL = 0
STAY = -1
# Few enough steps that the products of their weights stay far within a double's range.
_RESCALE_EVERY = 8


class Posterior(NamedTuple):
    marginals: Doubles
    """The probability of each label at each word."""
    onward: Doubles
    """In proportion to the weight of all paths from each label at each word to the end."""


def posterior(scores: Floats, transitions: Floats, batch: Batch) -> Posterior:
    """Forward-backward, both in one loop."""
    labelled = scores[:, :STAY]
    emitted = np.exp(labelled - labelled.max(axis=1, keepdims=True), dtype=np.float64)
    stays = np.exp(_stays(scores, batch) + transitions.diagonal())
    packed = batch.pack(emitted)
    moves, message = map(np.exp, _both_ways(transitions, batch))
    moves *= 1 - np.eye(len(transitions))
    messages = []
    for time, step in enumerate(batch.steps, 1):
        message = message[:, : step.stop - step.start]
        messages.append(message)
        reached = message * packed[:, step]
        message = reached @ moves + reached * stays[:, step]
        if time % _RESCALE_EVERY == 0:
            message /= message.sum(axis=2, keepdims=True)
    before, after = batch.unpack(np.concatenate(messages, axis=1)).swapaxes(0, 1)
    onward = emitted * after
    marginals = before * onward
    return Posterior(marginals / marginals.sum(axis=1, keepdims=True), onward)


def best_paths(scores: Floats, transitions: Floats, batch: Batch) -> NDArray[np.intp]:
    """Viterbi from both ends: each word gets the label through which the best path leads."""
    labelled = scores[:, :STAY]
    packed, stays = batch.pack(labelled), _stays(scores, batch) + transitions.diagonal()
    moves, message = _both_ways(transitions, batch)
    moves[:, np.eye(len(transitions), dtype=bool)] = -np.inf
    # NumPy finds maxima fastest along the first axis.
    moves = moves.swapaxes(0, 1)[:, :, None].copy()
    messages = []
    for step in batch.steps:
        message = message[:, : step.stop - step.start]
        messages.append(message)
        reached = message + packed[:, step]
        moved = np.maximum.reduce(np.add(reached.transpose(2, 0, 1)[..., None], moves, order="C"))
        message = np.maximum(moved, reached + stays[:, step])
    through = labelled + batch.unpack(np.concatenate(messages, axis=1)).sum(axis=1)
    return np.asarray(through.argmax(axis=1))


def _stays(scores: Floats, batch: Batch) -> Doubles:
    """Packed: the score for the next word, in each direction, keeping a word's label."""
    stays = scores[:, STAY:].astype(np.float64)
    return np.array((batch.pack(np.roll(stays, -1, axis=0))[0], batch.pack(stays)[1]))


def _both_ways(transitions: Floats, batch: Batch) -> tuple[Doubles, Doubles]:
    """For each direction: the transitions, and the scores that each reference begins with."""
    first = np.zeros((2, len(batch.lengths), len(transitions)))
    first[1] = transitions[:, END_LABEL]
    return np.array((transitions, transitions.T), np.float64), first
