"""What the entries of one list teach about each other.

A list is written by one hand: its fields come in one order, italics mean one thing, and the
same names and venues return. The entries that the tagger is sure of reveal these habits, and
the doubtful ones are read again with the habits in mind.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.crf import END_LABEL
from citation_styles.parser.tagger.model import Tagger, Tagging
from citation_styles.parser.tokens import EMPHASIS_MASK, Tokens

_SURE = 0.9
_MIN_MODELS = 3
_MAX_MODELS = 40
_AGREEMENT = 0.9
_HABIT_BONUS = 1.0
_UNSEEN_ORDER_PENALTY = 1.0
_TITLE = LABELS.index(Label.TITLE)


def tag_list(tagger: Tagger, references: Sequence[Tokens]) -> list[Tagging]:
    scores = tagger.score(references)
    taggings = tagger.decode(scores)
    doubts = [min(tagging.certainties, default=1) < _SURE for tagging in taggings]
    models = [
        (tokens, tagging.labels)
        for tokens, tagging, doubt in zip(references, taggings, doubts, strict=True)
        if not doubt and tagging.prose < 1 - _SURE and tagging.labels
    ]
    doubtful = [index for index, doubt in enumerate(doubts) if doubt]
    if len(models) < _MIN_MODELS or not doubtful:
        return taggings
    models = models[:: -(-len(models) // _MAX_MODELS)]
    cues = {index: _cues(references[index]) for index in doubtful}
    habits = _habits(models, {cue for found in cues.values() for _, cue in found})
    adjusted = [_with_habits(scores[index], cues[index], habits) for index in doubtful]
    again = tagger.decode(adjusted, _order_penalties([labels for _, labels in models]))
    for index, tagging in zip(doubtful, again, strict=True):
        taggings[index] = tagging._replace(prose=taggings[index].prose)
    return taggings


def _cues(tokens: Tokens) -> list[tuple[int, Hashable]]:
    """For each word: its emphasis, and the pairs that it forms with its neighbours."""
    pairs = list(zip(["", *tokens.words], tokens.gaps, [*tokens.words, ""], strict=True))
    cues: list[tuple[int, Hashable]] = []
    for index, word in enumerate(tokens.words):
        if emphasis := tokens.hints[index] & EMPHASIS_MASK:
            cues.append((index, emphasis))
        if not word.isdecimal():
            cues += (index, (pairs[index], "last")), (index, (pairs[index + 1], "first"))
    return cues


def _habits(
    models: Sequence[tuple[Tokens, list[int]]], wanted: set[Hashable]
) -> dict[Hashable, int]:
    """Those of the wanted cues that occur more than once and nearly always with one label."""
    seen: defaultdict[Hashable, list[int]] = defaultdict(list)
    for tokens, labels in models:
        for index, cue in _cues(tokens):
            if cue in wanted:
                seen[cue].append(labels[index])
    habits = {}
    for cue, labels in seen.items():
        label = max(set(labels), key=labels.count)
        is_habit = len(labels) > 1 and labels.count(label) >= _AGREEMENT * len(labels)
        # Pairs such as "of the" are as common in the names of journals as in titles.
        if is_habit and (label != _TITLE or isinstance(cue, int)):
            habits[cue] = label
    return habits


def _with_habits(
    scores: Floats, cues: Sequence[tuple[int, Hashable]], habits: dict[Hashable, int]
) -> Floats:
    adjusted = scores.copy()
    for index, cue in cues:
        if cue in habits:
            adjusted[index, habits[cue]] += _HABIT_BONUS
    return adjusted


def _order_penalties(paths: Sequence[list[int]]) -> Floats:
    """Against one field following another where no sure entry has it so."""
    penalties = np.full((len(LABELS), len(LABELS)), -_UNSEEN_ORDER_PENALTY, np.float32)
    np.fill_diagonal(penalties, 0)
    for label, following in {pair for path in paths for pair in pairwise([*path, END_LABEL])}:
        penalties[label, following] = 0
    return penalties
