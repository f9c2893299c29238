"""A page seen as a header is seen: as cells of text that stand above and beside each other."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from extractor.papers.cue_phrases import HAN_OR_KANA
from extractor.papers.header.roles import roles_of
from extractor.papers.layout import Line, Page, same_size

# In multiples of the type size.
_CELL_GAP = 1.4
_SAME_ROW = 0.55
_BASELINE = attrgetter("baseline")


class Sheet:
    """`cells` are the page's lines in reading order, cut at wide gaps."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def cells(self) -> list[Line]:
        return [cell for line in self.page.lines for cell in _cells(line)]

    def after(self, cell: Line) -> list[Line]:
        """The cells that are read after this one."""
        return self.cells[self.cells.index(cell) + 1 :]

    def below(self, cell: Line) -> Line | None:
        """The nearest cell that stands under this one."""
        start = bisect_right(self.texts, cell.baseline, key=_BASELINE)
        under = (other for other in self.texts[start:] if other.overlaps(cell))
        return next((other for other in under if other.drop_from(cell) > _SAME_ROW), None)

    def above(self, cell: Line) -> Line | None:
        end = bisect_right(self.texts, cell.baseline, key=_BASELINE)
        over = (other for other in reversed(self.texts[:end]) if other.overlaps(cell))
        return next((other for other in over if cell.drop_from(other) > _SAME_ROW), None)

    def under(self, cell: Line) -> Iterator[Line]:
        """The cells under this one, each under the last."""
        while following := self.below(cell):
            yield following
            cell = following

    def beside(self, cell: Line) -> list[Line]:
        """The other cells at the same height."""
        return [
            other
            for other in self.cells
            if other is not cell and abs(other.baseline - cell.baseline) < 0.3 * cell.size
        ]

    def without(self, lines: Iterable[Line]) -> list[Line]:
        """The cells that are no part of these lines."""
        words = {id(word) for line in lines if line.page == self.page.index for word in line.words}
        return [cell for cell in self.cells if id(cell.words[0]) not in words]

    @cached_property
    def running_text(self) -> set[Line]:
        """The cells that are lines of a paragraph."""
        prose = set(filter(is_prose, self.cells))
        found = set()
        for cell in prose:
            under = self.below(cell)
            if under and under in prose and under.size == cell.size and under.drop_from(cell) < 2.2:
                found |= {cell, under}
        return found

    def blocks(self, cells: list[Line], step: float) -> list[list[Line]]:
        """Runs of these cells that stand closely under each other in one size."""
        blocks: list[list[Line]] = []
        by_last: dict[Line, list[Line]] = {}
        for cell in sorted(cells, key=lambda cell: cell.baseline):
            over = self.above(cell)
            if over in by_last and same_size(over.size, cell.size) and cell.drop_from(over) < step:
                block = by_last.pop(over)
            else:
                blocks.append(block := [])
            block.append(cell)
            by_last[cell] = block
        return blocks

    @cached_property
    def texts(self) -> list[Line]:
        """The cells from top to bottom, but no stray marks: they would hide the text below."""
        texts = (cell for cell in self.cells if sum(map(str.isalnum, cell.text)) > 1)
        return sorted(texts, key=lambda cell: cell.baseline)


def _cells(line: Line) -> list[Line]:
    gaps = sorted(word.left - last.right for last, word in pairwise(line.words) if word.spaced)
    usual = gaps[len(gaps) // 3] / line.size if len(gaps) > 2 else 0.0
    cells = line.cells(max(_CELL_GAP, min(2.4 * usual, 3.0)))
    joined = cells[:1]
    for cell in cells[1:]:
        last = joined[-1]
        gap = (cell.left - last.right) / cell.size
        # Loose justification, a hanging mark and spread-out Han characters make gaps as well.
        is_loose = cell.text[0].islower() and "@" not in cell.text and cell.font == last.font
        if gap < 3 and (is_loose or len(last.text) < 3 or len(cell.text) < 2):
            joined[-1] = Line(last.words + cell.words, line.page)
        else:
            joined.append(cell)
    return [line] if len(joined) == 1 else joined


def is_prose(cell: Line) -> bool:
    """Whether the cell is a line of running text."""
    if HAN_OR_KANA.search(cell.text):
        return len(cell.text) > 18 and bool(re.search("[。．的のはをに]", cell.text))
    words = cell.text.split()
    lower = sum(word[0].islower() and len(word) > 1 for word in words)
    if len(words) < 4 or "@" in cell.text or lower < 0.4 * len(words):
        return False
    return lower > 0.75 * len(words) or roles_of(cell.text).affiliation < 0.5
