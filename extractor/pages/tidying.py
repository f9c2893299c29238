"""What lists print in an entry and papers do not: bars between fields, degrees, author marks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citation_styles import Span
from extractor.pages.keywords import Keywords
from extractor.pages.passage import Passage, Range
from extractor.pages.shapes import classes_of, names_at

# Stars and daggers behind names mark equal or corresponding authors.
_AUTHOR_MARK = re.compile(r"(?<=[a-z]{2})[*∗†‡#]+(?=[,;]| and | &| \(\d)")
_BAR = re.compile(r" \| ")
_DASH = re.compile(r" [-–—] ")
_ABBREVIATION = re.compile(r"(?:[^\W\d_]{1,5}\.-?){1,3}(?: |(?=[,;])|$)")
_PEOPLE = re.compile(r"(?:[,;&]?[NI]I*p*[NW]{1,2})+")
_MIN_TITLE_WORDS = 4


def tidied(passage: Passage, keywords: Keywords) -> Passage:
    passage = passage.without(mark.span() for mark in _AUTHOR_MARK.finditer(passage.text))
    passage = _with_breaks(passage, _field_separators(passage, keywords))
    return passage.without(
        degree for line in passage.lines() for degree in _degrees(passage.text, line, keywords)
    )


def _field_separators(passage: Passage, keywords: Keywords) -> list[int]:
    """The bars or dashes of "Title | Names | Venue", or the slash of "Title / Names"."""
    text = passage.text
    if len(passage.lines()) > 1:
        return []
    bars = [bar.start() for bar in _BAR.finditer(text)]
    if len(bars) > 1:
        return bars
    dashes = [dash.start() for dash in _DASH.finditer(text)]
    for start, end in pairwise(dashes):
        if _PEOPLE.fullmatch(classes_of(text[start + 3 : end], keywords).replace("Np", "N")):
            return [start, end]
    title, slash, rest = text.partition(" / ")
    if not slash or len(title.split()) < _MIN_TITLE_WORDS or "," in title or ". " in title:
        return []
    return [len(title)] if names_at(classes_of(rest, keywords)) else []


def _with_breaks(passage: Passage, separators: list[int]) -> Passage:
    """Each of `separators` is the position of the space before one."""
    breaks = [Span(start + 2, start + 3, "break") for start in separators]
    broken = passage._replace(spans=sorted([*passage.spans, *breaks])) if breaks else passage
    return broken.without((start, start + 2) for start in separators)


def _degrees(text: str, line: Range, keywords: Keywords) -> Iterator[Range]:
    """Only in a line of nothing but people: "Dr." may be part of a title, "Med." of a journal."""
    start, end = line
    if not _ABBREVIATION.match(text, start, end):
        return
    degrees = [
        found.span()
        for found in _ABBREVIATION.finditer(text, start, end)
        if not text[found.start() - 1 : found.start()].isalpha() and _is_degree(found[0], keywords)
    ]
    if degrees and degrees[0][0] == start:
        rest = Passage(text).without(degrees).only(start, end - sum(b - a for a, b in degrees))
        if _PEOPLE.fullmatch(classes_of(rest.text, keywords)):
            yield from degrees


def _is_degree(word: str, keywords: Keywords) -> bool:
    keys, unknown = keywords.people.read(word)
    return keys == {"honorific"} and not unknown and not word.isupper()
