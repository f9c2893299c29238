"""A document as words, lines and pages: what every format is turned into.

Lengths are in points. x runs to the right and y downwards, from the page's top left corner.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from extractor.papers.paper import Paper, Place


class Font(NamedTuple):
    name: str
    size: float
    bold: bool = False
    italic: bool = False


@dataclass(slots=True)
class Word:
    """Letters in one font. `spaced` says whether a space comes before them.

    `code` tells apart single symbols that have no Unicode value.
    """

    text: str
    left: float
    right: float
    baseline: float
    font: Font
    spaced: bool = True
    raised: bool = False
    code: int | None = None

    def copy(self) -> "Word":
        place = (self.left, self.right, self.baseline)
        return Word(self.text, *place, self.font, self.spaced, self.raised, self.code)


class Line:
    """Words side by side in one column. `font` is the one that most of them have."""

    __slots__ = ("baseline", "font", "left", "page", "right", "size", "text", "words")

    def __init__(self, words: list[Word], page: int) -> None:
        self.words = words
        self.page = page
        self.text = "".join([" " + w.text if w.spaced else w.text for w in words]).lstrip(" ")
        self.left = words[0].left
        self.right = words[-1].right
        self.font = main_font(words)
        self.size = self.font.size
        self.baseline = main_baseline(words, self.font)

    def __repr__(self) -> str:
        return f"Line({self.text!r}, page={self.page})"

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def unraised_text(self) -> str:
        """The text without superscripts."""
        parts = (" " * word.spaced + ("" if word.raised else word.text) for word in self.words)
        return " ".join("".join(parts).split())

    def overlaps(self, other: "Line") -> bool:
        """Whether one stands above the other."""
        return self.left < other.right and other.left < self.right

    def drop_from(self, above: "Line") -> float:
        """How far this line is below another, in multiples of the smaller type size."""
        return (self.baseline - above.baseline) / min(self.size, above.size)

    def located_words(self) -> Iterator[tuple[int, Word]]:
        """Each word with its offset in `text`."""
        offset = -self.words[0].spaced
        for word in self.words:
            offset += word.spaced
            yield offset, word
            offset += len(word.text)

    def cells(self, gap: float) -> list["Line"]:
        """The line, cut wherever words are more than `gap` times the type size apart."""
        cuts = [
            index
            for index, (before, word) in enumerate(pairwise(self.words), 1)
            if word.left - before.right > gap * self.size
        ]
        if not cuts:
            return [self]
        return [Line(self.words[a:b], self.page) for a, b in pairwise([0, *cuts, len(self.words)])]


class Frame(NamedTuple):
    """Maps a page's coordinates back to the PDF's: its origin there, and its x direction."""

    x: float
    y: float
    cos: int
    sin: int

    def to_pdf(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.cos + y * self.sin, self.y + x * self.sin - y * self.cos


@dataclass(slots=True, kw_only=True)
class Page:
    """`margins` are running heads, footers and page numbers; `stamps` is text set sideways."""

    index: int
    width: float
    height: float
    lines: list[Line]
    margins: list[Line] = field(default_factory=list)
    stamps: list[str] = field(default_factory=list)
    frame: Frame | None = None

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def place(self, left: float, top: float, right: float, bottom: float) -> Place | None:
        if self.frame is None:
            return None
        (x0, y0), (x1, y1) = self.frame.to_pdf(left, top), self.frame.to_pdf(right, bottom)
        box = (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        return Place(self.index + 1, *(round(value, 1) for value in box))


class Bookmark(NamedTuple):
    """An entry of the document's own outline. Levels count from 1."""

    title: str
    level: int


@dataclass(kw_only=True)
class Document:
    """The hints are the file's Title and Author fields, often junk; `declared` is reliable."""

    pages: list[Page]
    page_count: int
    outline: list[Bookmark] = field(default_factory=list)
    title_hint: str = ""
    author_hint: str = ""
    declared: Paper | None = None
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def lines(self) -> list[Line]:
        return [line for page in self.pages for line in page.lines]

    @cached_property
    def body_font(self) -> Font:
        """The font of the running text. Later pages count less, as they hold the references."""
        weights: Counter[Font] = Counter()
        for position, line in enumerate(self.lines):
            weights[line.font] += len(line.text) * (3 if position < len(self.lines) * 0.6 else 1)
        return weights.most_common(1)[0][0]

    @cached_property
    def leading(self) -> float:
        """The usual distance between lines of running text."""
        steps = Counter(
            round(line.baseline - above.baseline)
            for above, line in pairwise(self.lines)
            if above.font == line.font == self.body_font and line.baseline > above.baseline + 3
        )
        return steps.most_common(1)[0][0] if steps else self.body_font.size * 1.2


def main_font(words: Iterable[Word]) -> Font:
    lengths: dict[Font, float] = {}
    for word in words:
        weight = 0.01 if word.raised else len(word.text)
        lengths[word.font] = lengths.get(word.font, 0) + weight
    return max(lengths, key=lengths.__getitem__)


def main_baseline(words: list[Word], font: Font) -> float:
    baselines = sorted([word.baseline for word in words if word.font == font])
    return baselines[(len(baselines) - 1) // 2]


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.045 * max(one, other)
