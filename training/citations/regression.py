"""The two small models that are fitted on held-out predictions: types and confidence."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax

from citation_styles.parser.tagger.batch import Doubles, Floats
from extractor.pages.entries.models import ROWS, Features, TypeModel, hashed
from extractor.pages.entries.types import TYPES, VOTES

# How strongly weights are drawn to zero.
_TYPE_DECAY, _VOTE_DECAY = 2.0, 0.2
_CONFIDENCE_DECAY = 3.0


def _minimum(loss: Callable[[Doubles], tuple[float, Doubles]], size: int, steps: int) -> Doubles:
    found = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return np.asarray(found.x)


def _matrix(table: Sequence[Features]) -> csr_array:
    rows, values, starts = hashed(table)
    return csr_array((values, rows, starts), shape=(len(table), ROWS))


def fit_types(
    table: Sequence[Features], votes: Floats, types: Sequence[str], importance: Doubles
) -> TypeModel:
    matrix, right = _matrix(table), np.eye(len(TYPES))[[TYPES.index(name) for name in types]]

    def loss(values: Doubles) -> tuple[float, Doubles]:
        shared, weights = values[:VOTES], values[VOTES:].reshape(ROWS, -1)
        logs = log_softmax(matrix @ weights + np.einsum("evt,v->et", votes, shared), axis=1)
        errors = (np.exp(logs) - right) * importance[:, None]
        decay = np.concatenate((_VOTE_DECAY * shared, _TYPE_DECAY * weights.ravel()))
        gradient = np.concatenate(
            (np.einsum("evt,et->v", votes, errors), (matrix.T @ errors).ravel())
        )
        return values @ decay / 2 - importance @ (logs * right).sum(axis=1), gradient + decay

    values = _minimum(loss, VOTES + ROWS * len(TYPES), steps=60).round(2).astype(np.float32)
    return TypeModel(values[VOTES:].reshape(ROWS, -1), values[:VOTES])


def fit_confidence(table: Sequence[Features], clean: NDArray[np.bool_]) -> Floats:
    matrix = _matrix(table)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        scores, decay = matrix @ weights, _CONFIDENCE_DECAY * weights
        total = np.logaddexp(0, np.where(clean, -scores, scores)).sum() + weights @ decay / 2
        return total, matrix.T @ (expit(scores) - clean) + decay

    return _minimum(loss, ROWS, steps=200).astype(np.float32)[:, None]
