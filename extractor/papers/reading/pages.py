"""Positioned words to pages in reading order, with running heads set aside."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from extractor.papers.layout import Line, Page
from extractor.papers.reading.columns import in_reading_order
from extractor.papers.reading.lines import rows

_DIGITS = re.compile(r"[\d\s]+")
_PAGE_NUMBER = re.compile(r"[-–—(\[ ]*(?:\d{1,5}|[ivx]{1,5})[-–—)\] ]*")
_MARGIN_SHARE = 0.17
_MARGIN_ROWS = 3
_MIN_LINE_NUMBERS = 6


def arranged(drawn: list[Page]) -> list[Page]:
    """Takes pages whose `lines` are fragments in drawing order."""
    pages = [replace(page, lines=_without_line_numbers(page.lines)) for page in drawn]
    running = _running_heads(pages)
    for page in pages:
        page.margins = rows([piece for piece in page.lines if piece in running])
        page.lines = in_reading_order([piece for piece in page.lines if piece not in running])
    return pages


def _running_heads(pages: list[Page]) -> set[Line]:
    """Text at the top or foot that recurs at the same height, numbers apart."""
    edges = [edge for page in pages for edge in _edges(page)]
    seen: dict[str, list[Line]] = defaultdict(list)
    for piece in (piece for edge in edges for row in edge for piece in row):
        seen[_DIGITS.sub("", piece.text)].append(piece)
    running: set[Line] = set()
    for edge in edges:
        for depth, row in enumerate(edge):
            recurring = [p for p in row if _recurs(p, seen[_DIGITS.sub("", p.text)], len(pages))]
            numbered = depth == 0 and any(_PAGE_NUMBER.fullmatch(piece.text) for piece in row)
            if numbered and (len(row) == 1 or (recurring and _stands_apart(edge))):
                running.update(row)
            elif sum(p.width for p in recurring) > 0.4 * sum(p.width for p in row):
                running.update(recurring)
            elif depth or row[0].page:
                break
    return running


def _edges(page: Page) -> list[list[list[Line]]]:
    """The outermost rows at the top and at the foot, each from the outside in."""
    levels: list[list[Line]] = []
    for piece in sorted(page.lines, key=lambda piece: piece.baseline):
        if levels and piece.baseline - levels[-1][0].baseline < 3:
            levels[-1].append(piece)
        else:
            levels.append([piece])
    margin = page.height * _MARGIN_SHARE
    return [
        [row for row in levels[:_MARGIN_ROWS] if row[0].baseline < margin],
        [row for row in levels[::-1][:_MARGIN_ROWS] if row[0].baseline > page.height - margin],
    ]


def _stands_apart(edge: list[list[Line]]) -> bool:
    # A large number beside large words is a chapter's heading.
    is_small = all(
        piece.size < 12.5 and not (piece.font.bold and piece.size > 11) for piece in edge[0]
    )
    return is_small and (len(edge) < 2 or abs(edge[1][0].drop_from(edge[0][0])) > 1.6)


def _recurs(piece: Line, alike: list[Line], page_count: int) -> bool:
    if piece.size > 14.5:
        return False
    needed = 2 if page_count < 7 or len(piece.text) > 25 else 3
    pages = set()
    for other in alike:
        if abs(other.baseline - piece.baseline) < 3 and abs(other.size - piece.size) < 0.6:
            pages.add(other.page)
            if len(pages) == needed:
                # A title page that is printed twice has no running head.
                return max(pages) > 1 or page_count == 2 or piece.size < 11
    return False


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    """Manuscripts number every line, or every fifth, in the margin."""
    prose = [piece for piece in pieces if len(piece.text) > 25]
    numbers = [piece for piece in pieces if piece.text.isdecimal() and len(piece.text) < 5]
    if len(numbers) < _MIN_LINE_NUMBERS or not prose:
        return pieces
    left = sorted(piece.left for piece in prose)[len(prose) // 8]
    right = sorted(piece.right for piece in prose)[len(prose) * 7 // 8]
    outside = [piece for piece in numbers if piece.right < left or piece.left > right]
    steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(outside))
    # The labels of a reference list count up too, but skip the lines in between.
    covers_all = steps[1] >= _MIN_LINE_NUMBERS and steps[1] > 0.7 * len(
        {round(p.baseline) for p in prose}
    )
    if not covers_all and steps[5] < _MIN_LINE_NUMBERS - 1:
        return pieces
    return [piece for piece in pieces if piece not in outside]
