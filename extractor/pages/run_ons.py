"""References that follow each other in one line, with nothing in the markup between them."""

import re
from itertools import pairwise

from extractor.pages.lines import Line
from extractor.pages.passage import Passage
from extractor.pages.shapes import YEAR

_FAMILY = r"[A-ZÀ-ÞČŠŽŁ][^\W\d_]{1,30}(?:-[^\W\d_]{1,30})?"
_OPENINGS = [
    re.compile(rf"(?:^|(?<=[^\WA-Z]{{2}}[.;] )|(?<=\)[.;] )){opening}")
    for opening in (
        r"(?:\[\d{1,3}\]|\(\d{1,3}\)|\d{1,3}[.)]) (?=[A-Z“„\"])",
        rf"{_FAMILY}, [A-Z]\.",
        rf"(?:[A-Z]\. ?){{1,3}}{_FAMILY}(?:[,:]| and | und )",
        rf"{_FAMILY} [A-Z]{{1,3}}(?:[,.:]| \()",
    )
]
_MIN_ENTRIES = 3
_SHORTEST_ENTRY = 50
_PARAGRAPH_GAP = 2


def split_run_on(line: Line) -> list[Line]:
    """The line's references, if three or more begin alike and each has a year; else the line."""
    text = line.text
    if len(text) < _MIN_ENTRIES * _SHORTEST_ENTRY:
        return [line]
    opening = next((pattern for pattern in _OPENINGS if pattern.match(text)), None)
    starts = _entry_starts(text, opening) if opening else []
    if len(starts) < _MIN_ENTRIES:
        return [line]
    pieces = [_piece(line, start, end) for start, end in pairwise([*starts, len(text) + 1])]
    pieces[0].gap, pieces[0].declarations = line.gap, line.declarations
    return pieces


def _entry_starts(text: str, opening: re.Pattern[str]) -> list[int]:
    """Text without a year of its own, such as a book's editors, stays with the entry before."""
    edges = [found.start() for found in opening.finditer(text)]
    starts = [
        start
        for start, end in pairwise([*edges, len(text)])
        if end - start >= _SHORTEST_ENTRY and YEAR.search(text, start, end)
    ]
    return starts if starts[:1] == [0] else []


def _piece(line: Line, start: int, end: int) -> Line:
    """Up to the space before `end`."""
    text, spans, marks = Passage(line.text, line.spans, line.marks).only(start, end - 1)
    anchors = [
        anchor._replace(start=anchor.start - start, end=min(anchor.end - start, len(text)))
        for anchor in line.anchors
        if start <= anchor.start < end
    ]
    return Line(text, line.box, _PARAGRAPH_GAP, list(spans), anchors, list(marks))
