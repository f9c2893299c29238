"""From a label for each word to the stretches of text that are fields."""

import re
from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase

from citation_styles.parser.labels import LABELS, Label, Segment
from citation_styles.parser.tokens import Tokens

_CLOSERS = {"(": ")", "[": "]", "“": "”", "„": '“”"', "«": "»", "»": "«", "‘": "’", '"': '"'}
_CLOSERS |= {"《": "》", "（": "）", "「": "」", "『": "』"}
_PAIRED = frozenset(_CLOSERS).union(*_CLOSERS.values())
_WORDED = frozenset({Label.TITLE, Label.JOURNAL, Label.BOOKTITLE, Label.SERIES, Label.PUBLISHER})
_NAMES = frozenset({Label.AUTHORS, Label.EDITORS, Label.TRANSLATORS})
_ABBREVIATED = frozenset({Label.JOURNAL, Label.PLACE, Label.PUBLISHER, Label.EDITION, Label.GENRE})
_PART_OF_LAST_WORD = "?!+%？！"
_FAINT = 0.005
_PREFIXES = frozenset(ascii_uppercase + "e")
_OPENED = re.compile(r"['‘]?[^\W_]")
_OPENS_TITLE = re.compile(r"(?:[¿¡#$]+|§+ ?)\Z")


def find_segments(
    text: str, tokens: Tokens, labels: Sequence[int], certainties: Sequence[float]
) -> list[Segment]:
    """Runs of words with one label, each as certain as its least certain word."""
    segments = []
    first = 0
    for number, run in groupby(labels):
        stop = first + len(list(run))
        label = LABELS[number]
        start, end = tokens.starts[first], tokens.ends[stop - 1]
        if label is Label.PAGES and first and _is_page_prefix(tokens, first):
            start -= 1
        elif label is not Label.OTHER:
            before, after = _edges(text[start:end], tokens.gaps[first], tokens.gaps[stop], label)
            start, end = start - before, end + after
        segments.append(Segment(start, end, label, min(certainties[first:stop])))
        first = stop
    return segments


def likeliest_container(
    text: str, tokens: Tokens, labels: Sequence[int], chances: Sequence[float]
) -> Segment | None:
    """Where the container is if there must be one, though the best reading has none."""
    free = [
        chance * (LABELS[label] not in (Label.TITLE, Label.DATE, *_NAMES))
        for label, chance in zip(labels, chances, strict=True)
    ]
    top = max(free, default=0)
    marked = [LABELS.index(Label.JOURNAL) * (2 * chance > top > _FAINT) for chance in free]
    found = [s for s in find_segments(text, tokens, marked, free) if s.label is Label.JOURNAL]
    return max(found, key=lambda segment: segment.end - segment.start, default=None)


def _is_page_prefix(tokens: Tokens, index: int) -> bool:
    """Whether a letter touches the page number, as in "S14" and "e1002"."""
    letter = tokens.words[index - 1]
    return not tokens.gaps[index] and letter in _PREFIXES


def _edges(value: str, gap_before: str, gap_after: str, label: Label) -> tuple[int, int]:
    """How many characters of the punctuation on either side belong to the field."""
    before = after = 0
    if label in _WORDED:
        after = len(gap_after) - len(gap_after.lstrip(_PART_OF_LAST_WORD))
        if gap_after[:2] in (" ?", " !"):
            after = 2
        before = len(opening[0]) if (opening := _OPENS_TITLE.search(gap_before[-4:])) else 0
    if gap_after[:1] == "." and (label in _NAMES or (label in _ABBREVIATED and _ends_short(value))):
        after = 1
    if not _PAIRED.isdisjoint(value):
        opened, closed = _missing_partners(value, gap_before[-4:], gap_after)
        before, after = max(before, opened), max(after, closed)
    return before, after


def _ends_short(value: str) -> bool:
    """Whether a full stop that follows is likely to end an abbreviation, as in "Phys. Rev."."""
    last = value.rpartition(" ")[2]
    return "." in value and 1 < len(last) < 7 and not last.isupper()


def _missing_partners(value: str, gap_before: str, gap_after: str) -> tuple[int, int]:
    before = after = 0
    unclosed: list[str] = []
    for index, character in enumerate(value):
        if character not in _PAIRED:
            continue
        if unclosed and character in _CLOSERS[unclosed[-1]]:
            unclosed.pop()
        elif character in _CLOSERS and _OPENED.match(value, index + 1):
            unclosed.append(character)
        elif not value[index + 1 : index + 2].isalpha():
            for distance, opener in enumerate(reversed(gap_before), 1):
                if distance > before and character in _CLOSERS.get(opener, ""):
                    before = distance
                    break
    for distance, closer in enumerate(gap_after, 1):
        if unclosed and closer in _CLOSERS[unclosed[-1]]:
            unclosed.pop()
            after = distance
    return before, after
