"""The three small models that are fitted on held-out predictions: habits, types and confidence."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax

from citation_styles.parser.labels import LABELS
from citation_styles.parser.tagger.batch import Batch, Doubles, Floats
from citation_styles.parser.tagger.context import HABITS, habits_of
from citation_styles.parser.tagger.model import Tagger
from citation_styles.parser.tokens import tokenize
from extractor.pages.entries.models import ROWS, Features, TypeModel, hashed
from extractor.pages.entries.types import TYPES, VOTES
from training.citations.examples import Example
from training.citations.fitting import MAX_WORDS, penalties_of
from training.citations.gradients import Lesson, through_crf

# How strongly weights are drawn to zero.
_SHARED_HABIT_DECAY, _HABIT_DECAY = 2.0, 10.0
_TYPE_DECAY, _VOTE_DECAY = 2.0, 0.2
_CONFIDENCE_DECAY = 3.0
_HOPELESS_LOSS = 25.0
_MIXED_LIST = 200


def _minimum(loss: Callable[[Doubles], tuple[float, Doubles]], size: int, steps: int) -> Doubles:
    found = minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return np.asarray(found.x)


def fit_habits(folds: Sequence[tuple[Tagger, list[list[Example]]]], seed: int) -> Floats:
    """Each tagger comes with lists that it has not seen.

    One more list is mixed from them all, so that nothing is read into entries of many hands.
    """
    parts = []
    for tagger, lists in folds:
        every = [example for examples in lists for example in examples]
        mixed = Random(seed).sample(every, min(len(every), _MIXED_LIST))
        lessons = [_doubtful(tagger, examples) for examples in (*lists, mixed) if len(examples) > 1]
        scores, penalties = ([a for lesson in lessons for a in lesson[n]] for n in (0, 1))
        batch, joined = Batch(list(map(len, scores))), np.concatenate(scores)
        transitions = tagger.weights["transitions"]
        limits = np.full(len(scores), np.inf)
        lesson = Lesson(batch, np.empty(0, np.int32), np.concatenate(penalties), limits)
        limits[through_crf(joined, transitions, lesson)[0] > _HOPELESS_LOSS] = -np.inf
        habits = np.concatenate([lesson[2] for lesson in lessons], axis=1)
        parts.append((joined, transitions, lesson, habits))
    # The first column is shared by all labels, so that a rare label learns from the others.
    decay = np.array([_SHARED_HABIT_DECAY] + [_HABIT_DECAY] * len(LABELS) + [_SHARED_HABIT_DECAY])
    shared = np.array([1] * len(LABELS) + [0], np.float32)

    def weights_of(values: Doubles) -> Floats:
        table = values.reshape(HABITS, -1).astype(np.float32)
        return table[:, :1] * shared + table[:, 1:]

    def loss(values: Doubles) -> tuple[float, Doubles]:
        gradient = values.reshape(HABITS, -1) * decay
        total = float(values @ gradient.ravel()) / 2
        for scores, transitions, lesson, habits in parts:
            corrected = scores + np.einsum("hwl,hl->wl", habits, weights_of(values))
            losses, by_score, _ = through_crf(corrected, transitions, lesson)
            total += losses[lesson.loss_limits > 0].sum()
            by_weight = np.einsum("hwl,wl->hl", habits, by_score)
            gradient += np.column_stack((by_weight @ shared, by_weight))
        return total, gradient.ravel()

    return weights_of(_minimum(loss, HABITS * len(decay), steps=25))


def _doubtful(tagger: Tagger, examples: list[Example]) -> tuple[list[Floats], list[Floats], Floats]:
    tokens = [tokenize(example.text, example.spans) for example in examples]
    kept = [n for n, entry in enumerate(tokens) if len(entry.words) <= MAX_WORDS] or [0]
    examples, tokens = [examples[n] for n in kept], [tokens[n] for n in kept]
    scores = tagger.score(tokens)
    doubtful, habits = habits_of(tokens, tagger.marginals(scores))
    penalties = [penalties_of(examples[n], tokens[n]) for n in doubtful]
    return [scores[n] for n in doubtful], penalties, habits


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
