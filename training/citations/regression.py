"""The two small models that are fitted on held-out predictions: types and confidence."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax

from citation_styles.parser.tagger.batch import Doubles, Floats
from extractor.pages.entries.models import ROWS, Features, Network, TypeModel, hashed
from extractor.pages.entries.types import TYPES, VOTES

# How strongly weights are drawn to zero.
_TYPE_DECAY, _VOTE_DECAY = 2.0, 0.2
_CONFIDENCE_DECAY, _HIDDEN_DECAY = 3.0, 3.0
_HIDDEN_UNITS = 12


def _minimum(
    loss: Callable[[Doubles], tuple[float, Doubles]], start: Doubles, steps: int
) -> Doubles:
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return np.asarray(found.x)


def fit_types(
    table: Sequence[Features], votes: Floats, types: Sequence[str], importance: Doubles
) -> TypeModel:
    rows, starts = hashed(table)
    # What only one entry shows says nothing of others, and may be a name.
    kept = np.flatnonzero(np.bincount(rows, minlength=ROWS) > 1)
    matrix = csr_array((np.ones(len(rows)), rows, starts), shape=(len(table), ROWS))[:, kept]
    right = np.eye(len(TYPES))[[TYPES.index(name) for name in types]]
    votes = votes.swapaxes(1, 2).reshape(-1, VOTES)

    def loss(values: Doubles) -> tuple[float, Doubles]:
        shared, weights = values[:VOTES], values[VOTES:].reshape(len(kept), -1)
        voted = (votes @ shared.astype(np.float32)).reshape(right.shape)
        logs = log_softmax(matrix @ weights + voted, axis=1)
        errors = (np.exp(logs) - right) * importance[:, None]
        decay = np.concatenate((_VOTE_DECAY * shared, _TYPE_DECAY * weights.ravel()))
        by_votes = errors.ravel().astype(np.float32) @ votes
        gradient = np.concatenate((by_votes, (matrix.T @ errors).ravel()))
        return values @ decay / 2 - importance @ (logs * right).sum(axis=1), gradient + decay

    start = np.zeros(VOTES + len(kept) * len(TYPES))
    values = _minimum(loss, start, steps=60).round(2).astype(np.float32)
    weights = np.zeros((ROWS, len(TYPES)), np.float32)
    weights[kept] = values[VOTES:].reshape(len(kept), -1)
    return TypeModel(weights, values[:VOTES])


def fit_confidence(
    table: Floats, clean: NDArray[np.bool_], importance: Doubles, seed: int
) -> Network:
    """The hidden units are drawn to zero more strongly, so they learn only what a sum cannot."""
    width = table.shape[1]
    decay = np.full(width + (width + 1) * _HIDDEN_UNITS, _HIDDEN_DECAY)
    decay[:width], decay[0] = _CONFIDENCE_DECAY, 0

    def network(values: Doubles) -> Network:
        direct, hidden, output = np.split(values.astype(np.float32), (width, -_HIDDEN_UNITS))
        return Network(direct, hidden.reshape(width, -1), output)

    def loss(values: Doubles) -> tuple[float, Doubles]:
        direct, hidden, output = network(values)
        units = np.tanh(table @ hidden)
        scores = table @ direct + units @ output
        errors = ((expit(scores) - clean) * importance).astype(np.float32)
        by_hidden = table.T @ (np.outer(errors, output) * (1 - units * units))
        gradient = np.concatenate((errors @ table, by_hidden.ravel(), errors @ units))
        total = importance @ np.logaddexp(0, np.where(clean, -scores, scores))
        return total + values @ (decay * values) / 2, gradient + decay * values

    start = np.random.default_rng(seed).normal(0, 0.1, len(decay))
    return network(_minimum(loss, start, steps=120))


def calibrated(
    models: Sequence[Network], scores: Doubles, clean: NDArray[np.bool_], importance: Doubles
) -> list[Network]:
    """Scaled and shifted as held-out `scores` ask. The first feature must always be one."""
    table = np.column_stack((scores, np.ones(len(scores))))

    def loss(line: Doubles) -> tuple[float, Doubles]:
        logits = table @ line
        total = importance @ np.logaddexp(0, np.where(clean, -logits, logits))
        return float(total), ((expit(logits) - clean) * importance) @ table

    scale, shift = _minimum(loss, np.array([1.0, 0.0]), steps=50).tolist()
    first = np.eye(1, len(models[0].direct), dtype=np.float32)[0]
    return [Network(scale * m.direct + shift * first, m.hidden, scale * m.output) for m in models]
