"""What the entries of one list teach about each other.

A list is written by one hand: its fields come in one order, italics mean one thing, and the same
names and venues return. So each word is scored again by how the other entries label the words
that resemble it. How much each kind of resemblance counts is fitted on real lists.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tagger.batch import Doubles, Floats
from citation_styles.parser.tagger.crf import STAY
from citation_styles.parser.tagger.features import lines_of
from citation_styles.parser.tagger.model import Tagger
from citation_styles.parser.tokens import EMPHASIS_MASK, ROLE_MASK, Tokens

CUES = 9
HABITS = 2 * CUES
_SURE = 0.998
_RARE = 0.03
_USUAL, _UNSEEN_OPENING = 8, 0.3
_MIXER = np.int64(1_000_003)


def with_habits(tagger: Tagger, references: Sequence[Tokens], scores: list[Floats]) -> list[Floats]:
    """The scores of a list's entries, corrected where the tagger has doubts."""
    if len(references) < 2:
        return scores
    marginals = tagger.marginals(scores)
    doubtful, habits = habits_of(references, marginals)
    lengths = np.array(list(map(len, scores)))
    first_words = lengths.cumsum() - lengths
    openings = marginals[first_words[lengths > 0]].sum(axis=0)
    corrections = np.einsum("hwl,hl->wl", habits, tagger.weights["habits"])
    corrected, start = list(scores), 0
    for index in doubtful:
        end = start + len(scores[index])
        # Hardly a list opens some entries with names and others with a title.
        others = np.maximum(openings - marginals[first_words[index]], 0)
        corrections[start, :STAY] += np.log(np.minimum(others, _USUAL) + _UNSEEN_OPENING)
        corrected[index], start = scores[index] + corrections[start:end], end
    return corrected


def habits_of(references: Sequence[Tokens], marginals: Doubles) -> tuple[list[int], Floats]:
    """The doubtful entries, and for their words what the others say: (HABITS, word, score).

    Each cue gives a label's share among the words that have the same cue, and the logarithm of
    that share, which tells a label that is rare from one that never occurs.
    """
    owners = np.arange(len(references)).repeat([len(tokens.words) for tokens in references])
    doubtful = np.unique(owners[marginals.max(axis=1) < _SURE])
    words = np.flatnonzero(np.isin(owners, doubtful))
    # In the place of STAY stands about the chance that a field begins at the word.
    changes = 1 - (marginals * np.roll(marginals, 1, axis=0)).sum(axis=1)
    chances = np.column_stack((marginals, changes)).astype(np.float32)
    habits = np.zeros((HABITS, len(words), chances.shape[1]), np.float32)
    for number, cue in enumerate(_cues(references) if len(words) else ()):
        sums = _sums_of_other_entries(cue, owners, chances, words)
        counts = sums[:, :STAY].sum(axis=1, keepdims=True)
        habits[number] = sums / (counts + 1)
        habits[CUES + number] = np.log1p(habits[number] / _RARE) * (counts / (counts + 3) / 3)
    return doubtful.tolist(), habits


def _sums_of_other_entries(
    cue: NDArray[np.int64], owners: NDArray[np.intp], chances: Floats, words: NDArray[np.intp]
) -> Floats:
    """For each of `words`, the sum of `chances` over its like. An entry counts once at most."""
    order = cue.argsort(kind="stable")
    new_cue = np.diff(cue[order], prepend=cue[order[0]] - 1) != 0
    new_entry = new_cue | (np.diff(owners[order], prepend=-1) != 0)
    by_entry = np.add.reduceat(chances[order], np.flatnonzero(new_entry))
    by_entry /= by_entry[:, :STAY].sum(axis=1, keepdims=True)
    by_cue = np.add.reduceat(by_entry, np.flatnonzero(new_cue[new_entry]))
    places = order.argsort()[words]
    sums: Floats = by_cue[new_cue.cumsum()[places] - 1] - by_entry[new_entry.cumsum()[places] - 1]
    return np.maximum(sums, 0)


def _cues(references: Sequence[Tokens]) -> list[NDArray[np.int64]]:
    """The CUES ways in which words can be alike, each as a number for each word."""
    spellings = [word for tokens in references for word in tokens.words]
    word = _numbered(spellings)
    shape = _numbered(
        (word.isdecimal(), word[0].isupper(), min(len(word), 2)) for word in spellings
    )
    before = _numbered(chain.from_iterable(tokens.gaps[:-1] for tokens in references))
    after = _numbered(chain.from_iterable(tokens.gaps[1:] for tokens in references))
    line = _numbered(line[:2] for tokens in references for line in lines_of(tokens))
    hint = np.array([hint for tokens in references for hint in tokens.hints], np.int64)
    place = np.minimum(np.concatenate([np.arange(len(tokens.words)) for tokens in references]), 2)
    emphasis = hint & (EMPHASIS_MASK | ROLE_MASK)
    is_first, is_last = place == 0, np.roll(place, -1) == 0

    def previous(values: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.where(is_first, -1, np.roll(values, 1))

    def following(values: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.where(is_last, -1, np.roll(values, -1))

    return [
        emphasis,
        _joined(line, emphasis),
        _joined(place, emphasis),
        word,
        _joined(previous(word), before, word),
        _joined(word, after, following(word)),
        _joined(previous(emphasis), previous(shape), before, hint, shape),
        _joined(shape, hint, after, following(emphasis), following(shape)),
        _joined(previous(word), before, shape),
    ]


def _numbered(values: Iterable[object]) -> NDArray[np.int64]:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


def _joined(first: NDArray[np.int64], *others: NDArray[np.int64]) -> NDArray[np.int64]:
    for column in others:
        first = first * _MIXER + column
    return first
