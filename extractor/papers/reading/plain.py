"""Plain text, as typed or as a converter wrote it."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from extractor.papers.layout import Document, Font, Page, Word
from extractor.papers.reading.glyphs import repair
from extractor.papers.reading.lines import fragments
from extractor.papers.reading.pages import arranged
from extractor.papers.reading.typesetting import (
    LEADING,
    LETTER_WIDTH,
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
)

_FONT = Font("text", 10.0)
_STEP, _LETTER = LEADING * _FONT.size, LETTER_WIDTH * _FONT.size
_LINES_PER_PAGE = 75
_LONGEST_LINE, _WRAP_WIDTH = 200, 100
_WORD = re.compile(r"\S+")
_RULE = re.compile(r"^[ \t]*[-=_*~]{4,}[ \t]*$", re.MULTILINE)


def read_text(text: str) -> Document:
    pages: list[Page] = []
    for sheet in _RULE.sub("", text).split("\f"):
        rows = _rows(sheet.strip("\n"))
        while batch := list(islice(rows, _LINES_PER_PAGE)):
            words = [word for number, row in enumerate(batch) for word in _words(row, number)]
            if words:
                height = (
                    PAGE_HEIGHT
                    if len(batch) == _LINES_PER_PAGE
                    else 2 * MARGIN + len(batch) * _STEP
                )
                lines = fragments(words, len(pages))
                pages.append(
                    Page(
                        index=len(pages),
                        width=PAGE_WIDTH,
                        height=max(height, PAGE_WIDTH),
                        lines=lines,
                    )
                )
    return Document(pages=arranged(pages), page_count=len(pages))


def _rows(text: str) -> Iterator[str]:
    for line in text.expandtabs().split("\n"):
        if len(line.strip()) > _LONGEST_LINE:
            yield from textwrap.wrap(line, _WRAP_WIDTH, break_on_hyphens=False)
            yield ""
        else:
            yield line


def _words(row: str, number: int) -> Iterator[Word]:
    for found in _WORD.finditer(row):
        if text := repair(found[0]):
            left, right = (MARGIN + _LETTER * offset for offset in found.span())
            yield Word(text, left, right, MARGIN + _STEP * number, _FONT)
