"""From the tokens of a list to a label for each word."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from math import exp

import numpy as np

from citation_styles.parser.labels import LABELS, Label, Segment
from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.crf import STAY
from citation_styles.parser.tagger.features import company_of
from citation_styles.parser.tagger.model import FORBIDDEN, Tagger, Tagging
from citation_styles.parser.tokens import Tokens

_TITLE = LABELS.index(Label.TITLE)
_MAX_RIVALS = 4
_POSSIBLE = 0.1
_USUAL, _UNSEEN_OPENING = 8, 0.3


def tag_list(
    tagger: Tagger, references: Sequence[Tokens], *, is_one_page: bool
) -> tuple[list[Tagging], list[Floats]]:
    """With the scores behind each tagging."""
    scores = tagger.score(references, company_of(references) if is_one_page else None)
    taggings = tagger.decode(scores)
    unusual = _with_usual_opening(scores, taggings)
    for index, tagging in zip(unusual, tagger.decode(list(unusual.values())), strict=True):
        scores[index], taggings[index] = unusual[index], tagging
    return [_with_one_title(tagger, *entry) for entry in zip(scores, taggings, strict=True)], scores


def _with_usual_opening(scores: Sequence[Floats], taggings: Sequence[Tagging]) -> dict[int, Floats]:
    """New scores for the odd ones: hardly a list opens some entries with names and others not."""
    openings = {n: tagging.labels[0] for n, tagging in enumerate(taggings) if tagging.labels}
    counts = np.bincount(list(openings.values()) or [0], minlength=len(LABELS))
    corrected = {}
    for index, label in openings.items():
        others = np.minimum(counts - (np.arange(len(LABELS)) == label), _USUAL)
        if others[label] < others.max():
            corrected[index] = scores[index].copy()
            corrected[index][0, :STAY] += np.log(others + _UNSEEN_OPENING)
    return corrected


def with_title(tagger: Tagger, scores: Floats, tokens: Tokens, title: Segment) -> Tagging:
    """The best reading of a reference whose title lies there and nowhere else."""
    start, end = bisect_right(tokens.ends, title.start), bisect_left(tokens.starts, title.end)
    return tagger.decode([_with_title_at(scores, start, end)])[0]._replace(prose=0)


def _with_title_at(scores: Floats, start: int, end: int) -> Floats:
    forced = scores.copy()
    forced[:, _TITLE] += FORBIDDEN
    forced[start:end, :STAY] += FORBIDDEN
    forced[start:end, _TITLE] = scores[start:end, _TITLE]
    return forced


def _with_one_title(tagger: Tagger, scores: Floats, tagging: Tagging) -> Tagging:
    """A chain of labels cannot count. Of several titles, keep one or join neighbours."""
    runs, start = [], 0
    for label, run in groupby(tagging.labels):
        end = start + len(list(run))
        if label == _TITLE:
            runs.append((start, end))
        start = end
    if not runs and tagging.doubts[_TITLE] > _POSSIBLE and tagging.prose < _POSSIBLE:
        return _with_likeliest_title(tagger, scores, tagging)
    if len(runs) < 2:
        return tagging
    runs = runs[:_MAX_RIVALS]
    rivals = [_with_title_at(scores, *run) for run in (*runs, (runs[0][0], runs[1][1]))]
    transitions = tagger.weights["transitions"]

    def total(rival: Tagging) -> float:
        path = np.array(rival.labels)
        moves = transitions[path[:-1], path[1:]] + scores[1:, STAY] * (path[:-1] == path[1:])
        return float(scores[range(len(path)), path].sum() + moves.sum())

    best, second, *_ = sorted(tagger.decode(rivals), key=total, reverse=True)
    return _doubting_title(best, 1 / (1 + exp(min(total(best) - total(second), 30))), tagging.prose)


def _with_likeliest_title(tagger: Tagger, scores: Floats, tagging: Tagging) -> Tagging:
    """Few references lack a title, and a doubtful one serves better than none."""
    chances = tagger.marginals([scores])[:, _TITLE]
    word, forced = chances.argmax(), scores.copy()
    forced[word, :STAY] += FORBIDDEN
    forced[word, _TITLE] = scores[word, _TITLE]
    [best] = tagger.decode([forced])
    return _doubting_title(best, 1 - float(chances[word]), tagging.prose)


def _doubting_title(tagging: Tagging, doubt: float, prose: float) -> Tagging:
    doubts = [doubt if label == _TITLE else old for label, old in enumerate(tagging.doubts)]
    certainties = [
        1 - doubt if label == _TITLE else certainty
        for label, certainty in zip(tagging.labels, tagging.certainties, strict=True)
    ]
    return tagging._replace(certainties=certainties, doubts=doubts, prose=prose)
