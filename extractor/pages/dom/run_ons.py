"""References that follow each other in one line, with nothing in the markup between them."""

import re
from bisect import bisect_right
from itertools import pairwise

from citation_styles import Span
from citation_styles.text.dates import YEAR
from extractor.pages.dom.lines import Line
from extractor.pages.hit import Mark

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
    pieces = _cut(line, starts)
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


def _cut(line: Line, starts: list[int]) -> list[Line]:
    """Emphasis, marks and links go with the piece in which they begin."""
    pieces = [
        Line(line.text[start:end].rstrip(), line.box, _PARAGRAPH_GAP)
        for start, end in pairwise([*starts, len(line.text)])
    ]

    def place(start: int, end: int) -> tuple[Line, int, int]:
        index = bisect_right(starts, start) - 1
        piece, offset = pieces[index], starts[index]
        return piece, min(start - offset, len(piece.text)), min(end - offset, len(piece.text))

    for span in line.spans:
        piece, start, end = place(span.start, span.end)
        piece.spans += [Span(start, end, span.kind)] * (start < end)
    for mark in line.marks:
        piece, start, end = place(mark.start, mark.end)
        piece.marks += [Mark(start, end, mark.role)] * (start < end)
    for anchor in line.anchors:
        piece, start, end = place(anchor.start, anchor.end)
        piece.anchors.append(anchor._replace(start=start, end=end))
    return pieces
