"""Sets flowing text on pages, so that one analysis serves formats with and without a layout."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from extractor.papers.layout import Font, Line, Page, Word
from extractor.papers.reading.glyphs import repair

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 600.0, 1000.0, 50.0
# In multiples of the type size.
LETTER_WIDTH, LEADING = 0.5, 1.2
_PARAGRAPH_GAP = 0.45
_TAB_WIDTH = 4.0
_TOKEN = re.compile(r"(\s*)([\u3000-\u9fff]{1,20}|[^\s\u3000-\u9fff]{1,200})|(\s+)")


class Run(NamedTuple):
    """In `text`, a line feed forces a new line."""

    text: str
    font: Font
    raised: bool = False


@dataclass(slots=True)
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    footnotes: list["Paragraph"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


def typeset(paragraphs: Iterable[Paragraph]) -> list[Page]:
    setter = _Setter()
    for paragraph in paragraphs:
        setter.add(paragraph)
    setter.finish_page()
    return setter.pages


class _Setter:
    def __init__(self) -> None:
        self.pages: list[Page] = []
        self._lines: list[Line] = []
        self._footnotes: list[Paragraph] = []
        self._y = MARGIN
        self._blank = False

    def add(self, paragraph: Paragraph) -> None:
        is_blank = not paragraph.text.strip()
        # However many empty paragraphs there are, they are one gap.
        self._y += 8 * (is_blank and not self._blank)
        self._blank = is_blank
        for index, words in enumerate(_broken(paragraph)):
            if self._y > PAGE_HEIGHT - 3 * MARGIN:
                self.finish_page()
            self._put(words, opens_paragraph=index == 0)
        self._footnotes += paragraph.footnotes

    def finish_page(self) -> None:
        self._y += MARGIN
        for footnote in self._footnotes:
            for index, words in enumerate(_broken(footnote)):
                self._put(words, opens_paragraph=index == 0)
        self.pages.append(
            Page(
                index=len(self.pages),
                width=PAGE_WIDTH,
                height=max(PAGE_HEIGHT, self._y),
                lines=self._lines,
            )
        )
        self._lines, self._footnotes, self._y = [], [], MARGIN

    def _put(self, words: list[Word], *, opens_paragraph: bool) -> None:
        size = max(word.font.size for word in words)
        self._y += size * (LEADING + _PARAGRAPH_GAP * opens_paragraph)
        for word in words:
            word.baseline = self._y
        self._lines.append(Line(words, len(self.pages)))


def _broken(paragraph: Paragraph) -> Iterator[list[Word]]:
    """The paragraph's words, line by line."""
    words: list[Word] = []
    x, space = MARGIN, ""
    for run in paragraph.runs:
        size = run.font.size
        for token in _TOKEN.finditer(run.text):
            space += token[1] or token[3] or ""
            if not (text := repair(token[2] or "")):
                continue
            width = (
                len(text)
                * size
                * (1.0 if text[0] > "\u3000" and text[0] < "\ua000" else LETTER_WIDTH)
            )
            x += size * (
                _TAB_WIDTH if "\t" in space and len(words) > 1 else 0.3 * bool(space and words)
            )
            may_break = (space or text[0] > "\u3000") and not (
                words and words[-1].text[-1] in "-–—/"
            )
            if words and ("\n" in space or (may_break and x + width > PAGE_WIDTH - MARGIN)):
                yield words
                words, x = [], MARGIN
            words.append(
                Word(text, x, x + width, 0.0, run.font, bool(space) or not words, run.raised)
            )
            x, space = x + width, ""
    if words:
        yield words
