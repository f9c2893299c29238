"""One entry of a list, as lines, and the signs by which its first line is known."""

import re
from typing import NamedTuple

from citation_styles.names import PARTICLES
from citation_styles.text.dates import YEAR
from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Line
from extractor.papers.numbering import roman_value

_LABELS = {
    "brackets": re.compile(r"[\[［] ?(\d{1,4}) ?[\]］]\.?\s*"),
    "parentheses": re.compile(r"\(?(\d{1,3})\)\.?\s*"),
    "dot": re.compile(r"[•*]{0,2} ?(\d{1,3}) ?[.．](?!\d)\s*"),
    "bare": re.compile(r"(\d{1,3})(?:\s+|(?=[^\W\d_a-z]))"),
    "roman": re.compile(r"[\[(]?([IVXL]{1,7}|[ivxl]{1,7})(?:[\])]|\.? )\s*"),
    "key": re.compile(r"[\[{]([^\[\]{}]{1,60})[\]}]:?\s*"),
}
_PARTICLE = "|".join(map(re.escape, sorted(PARTICLES))).replace("'", "['’]")
_FAMILY = rf"(?:(?:{_PARTICLE}) ?){{0,3}}[^\W\d_a-z][\w'’-]+"
_AUTHOR_FIRST = re.compile(
    rf"{_FAMILY}(?: {_FAMILY})?(?:, ?[^\W\d_a-z]| [A-Z]{{1,3}}[,. ]| et al| \(?\d{{4}})"
    rf"|(?:[A-Z]\.[ -]?){{1,3}} ?{_FAMILY}"
    r"|[—–_-]{2,}|—[.,]|[Dd]ers\.|[Dd]ies\.|[\u3400-\u9fff]{2,4}[,，・(（]"
)
_FIGURE_NUMBER = re.compile(r"[A-Z]?\.?\d|[IVX]+\b")


class Label(NamedTuple):
    """`end` is where the entry's own text starts in its first line."""

    style: str
    text: str
    end: int

    @property
    def number(self) -> int:
        return int(self.text) if self.text.isdecimal() else roman_value(self.text)


class ListedReference(NamedTuple):
    lines: list[Line]
    label: Label | None = None

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def looks_cited(self) -> bool:
        """Whether the entry has a year, or what stands in the place of one."""
        text = self.text
        return YEAR.search(text) is not None or terms("undated").occur_in(text)


def label_of(line: Line, style: str | None = None) -> Label | None:
    for name in [style] if style else _LABELS:
        if found := _LABELS[name].match(line.text):
            return Label(name, found[1], found.end())
    return None


def starts_with_author(line: Line) -> bool:
    return _AUTHOR_FIRST.match(line.text) is not None


def is_caption(line: Line) -> bool:
    label = terms("caption").after_label(line.text)
    return label is not None and _FIGURE_NUMBER.match(label[1]) is not None
