"""Lines that may be headings, judged one by one from their type and the space around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extractor.papers.cue_phrases import HAN_OR_KANA, terms
from extractor.papers.layout import Document, Font, Line, Word, main_font, same_size
from extractor.papers.numbering import roman_value
from extractor.papers.passage import join_texts
from extractor.papers.references.entries import is_caption

_NUMBER = re.compile(
    r"(?:§ ?)?(?:(?P<arabic>\d{1,2}(?:[.．] ?\d{1,2}){0,3})"
    r"(?:[.．):、]\s*|\s+|(?=[A-Z][a-z]{2}|[\u3040-\u9fff])|$)"
    r"|(?P<roman>[IVX]{1,5})(?:[.):]\s*|\s+(?=[^a-z])|$)"
    r"|(?P<letter>[A-H])[.)]\s+"
    r"|第?(?P<han>[一二三四五六七八九十]|\d{1,2}) ?[、章]\s*)(?:[|–—-]\s*)?"
)
_HAN_DIGITS = "一二三四五六七八九十"
_CONTENTS_TAIL = re.compile(r"(?:\. ?){4,}|…{2,}")
_FORMULA = re.compile(r"[=<>≤≥∈∑∫{}^_@]")
_ORNAMENT = re.compile(r"^(?:[^\w\s“\"‘„«(¿¡§]\s*|[a-z] (?=[A-Z]))")
_MAX_LENGTH = 220
_MAX_LINES = 4


class Style(NamedTuple):
    font: Font
    is_upper: bool

    def is_like(self, other: "Style") -> bool:
        mine, theirs = self.font, other.font
        if (mine.bold, mine.italic, self.is_upper) != (theirs.bold, theirs.italic, other.is_upper):
            return False
        return same_size(mine.size, theirs.size) and (mine.bold or mine.name == theirs.name)


@dataclass(slots=True, kw_only=True, eq=False)
class Heading:
    """`position` is that of its first line; `scheme` names the kind of its number, if any."""

    position: int
    line: Line
    title: str
    style: Style
    number: str = ""
    scheme: str = ""
    is_run_in: bool = False
    is_set_off: bool = True

    @property
    def is_usual(self) -> bool:
        """Whether it is worded as top-level headings often are."""
        return terms("introduction", "main_heading").are(self.title)

    @property
    def path(self) -> tuple[int, ...]:
        """The number's parts: (2, 1) for "2.1"."""
        if self.scheme == "roman":
            return (roman_value(self.number),)
        if self.scheme == "letter":
            return (ord(self.number) - ord("A") + 1,)
        if self.number and self.number in _HAN_DIGITS:
            return (_HAN_DIGITS.index(self.number) + 1,)
        return tuple(map(int, re.findall(r"\d+", self.number)))


Levelled = list[tuple[Heading, int]]
"""Headings in the order of the text, each with its level."""


def split_number(text: str) -> tuple[str, str, str]:
    """The scheme of a heading's number, the number, and the rest."""
    if (label := terms("chapter").after_label(text)) and (found := _NUMBER.match(label[1])):
        text = label[1]
    elif not (found := _NUMBER.match(text)):
        return "", "", text
    scheme = next(name for name, value in found.groupdict().items() if value)
    return scheme.replace("han", "arabic"), found[scheme].replace(" ", ""), text[found.end() :]


def is_contents_entry(line: Line) -> bool:
    if _CONTENTS_TAIL.search(line.text):
        return True
    last = line.words[-1]
    return (
        len(line.words) > 1
        and last.text.isdecimal()
        and last.left - line.words[-2].right > 1.5 * line.size
    )


def find_headings(lines: Sequence[Line], document: Document) -> Iterator[Heading]:
    resume = 0
    for index, line in enumerate(lines):
        if index >= resume and _may_start(line, lines[index - 1] if index else None, document):
            heading, count = _heading_at(lines, index, document)
            if heading and _is_worded_well(heading):
                resume = index + count
                yield heading


def _may_start(line: Line, above: Line | None, document: Document) -> bool:
    body, text = document.body_font, line.text
    if max(line.size, line.words[0].font.size) < 0.75 * body.size:
        return False
    is_plain = all(word.font == body for word in line.words[:3]) and not text[:8].isupper()
    if is_plain and len(text) >= 70 and not _NUMBER.match(text):
        return False
    if above is None or above.page != line.page:
        return True
    if not 0 < line.baseline - above.baseline < 1.12 * document.leading:
        return True
    # Double spacing leaves no extra room above a heading.
    has_ended = above.text[-1] in ".?!:)”。0123456789" or above.font != body
    is_run_in = line.words[0].font.bold and above.width < 0.8 * line.width
    return has_ended and (line.font != above.font or is_run_in)


def _heading_at(
    lines: Sequence[Line], index: int, document: Document
) -> tuple[Heading | None, int]:
    """The heading that starts with this line, if any, and how many lines it takes."""
    first, body = lines[index], document.body_font
    scheme, number, rest = split_number(_ORNAMENT.sub("", first.unraised_text))
    start = index
    if (
        number
        and not rest
        and index + 1 < len(lines)
        and _is_title_of(first, lines[index + 1], body)
    ):
        start, rest = index + 1, lines[index + 1].unraised_text
    words = _title_words(lines[start], rest)
    if not words or is_contents_entry(lines[start]) or is_caption(lines[start]):
        return None, 1
    lead = _run_in_lead(words, body)
    font = main_font(lead or words)
    texts, end = [Line(lead, first.page).unraised_text if lead else rest], start + 1
    for line in lines[end : index + _MAX_LINES]:
        if lead or not _goes_on(lines[end - 1], line, font, document):
            break
        lead = _run_in_lead(line.words, body)
        texts.append(Line(lead or line.words, line.page).unraised_text)
        end += 1
    title = join_texts(texts)
    style = Style(font, sum(map(str.isupper, title)) > 3 * sum(map(str.islower, title)) + 2)
    is_set_off = (
        style.is_upper or font.size > 1.06 * body.size or font._replace(size=body.size) != body
    )
    if is_contents_entry(lines[end - 1]) or not (
        is_set_off or _stands_alone(lines[end - 1], lines[end : end + 1], document)
    ):
        return None, 1
    heading = Heading(
        position=index,
        line=first,
        title=title.rstrip(" .:—"),
        style=style,
        number=number,
        scheme=scheme,
        is_run_in=bool(lead),
        is_set_off=is_set_off,
    )
    return heading, end - index


def _is_title_of(number: Line, line: Line, body: Font) -> bool:
    """Chapters have "Chapter 3" or a large figure on a line of its own."""
    is_near = line.page == number.page and 0 <= line.drop_from(number) < 6
    return is_near and (line.font != body or line.text.isupper())


def _title_words(line: Line, title: str) -> list[Word]:
    """The line's words without the number."""
    start = line.text.find(title[:6]) if title else len(line.text)
    return [
        word
        for offset, word in line.located_words()
        if offset + len(word.text) > start and not word.raised
    ]


def _run_in_lead(words: list[Word], body: Font) -> list[Word]:
    """The emphasised words before the text starts, in the same line."""
    lead = words[0].font
    if lead == body:
        return []
    for index, word in enumerate(words):
        if word.font == body and len(word.text) > 1 and word.text[0].isalpha():
            rest = words[index:]
            is_text = (
                sum(other.font == body for other in rest) > 0.6 * len(rest)
                and not word.text.isupper()
            )
            return (
                words[:index]
                if is_text and (len(rest) > 1 or words[index - 1].text[-1] in ".:")
                else []
            )
    return []


def _goes_on(line: Line, following: Line, font: Font, document: Document) -> bool:
    limit = max(1.65, 1.05 * document.leading / line.size)
    if following.page != line.page or not 0.6 < following.drop_from(line) < limit:
        return False
    if font not in (following.font, *(word.font for word in following.words[:4])):
        return False
    if split_number(following.text)[0] in ("arabic", "letter"):
        return False
    if font == document.body_font or line.text.isupper():
        return line.text.isupper() and following.text.isupper()
    # Otherwise a short heading would take in the subheading under it.
    is_large = line.size > 1.4 * document.body_font.size
    return len(line.text) > 22 or following.text[0].islower() or is_large


def _stands_alone(line: Line, following: Sequence[Line], document: Document) -> bool:
    """A heading in the type of the text is short, is no sentence, and a paragraph follows."""
    if not following or line.text[-1] in ",;-" or following[0].text[0].islower():
        return False
    is_apart = following[0].baseline - line.baseline > 1.15 * document.leading
    is_short = len(line.text) < (40 if line.text.endswith(".") else 90)
    return is_short and (is_apart or line.width < 0.75 * following[0].width)


def _is_worded_well(heading: Heading) -> bool:
    title = heading.title
    letters = sum(map(str.isalpha, title))
    if len(title) > _MAX_LENGTH or letters < max(
        2 if HAN_OR_KANA.match(title) else 3, 0.55 * len(title)
    ):
        return False
    if heading.number:
        return heading.is_set_off or not title[0].islower()
    is_bare = heading.is_run_in or " " not in title or any(map(str.isdigit, title))
    if _FORMULA.search(title) or title[-1] in ",;" or (is_bare and terms("statement").start(title)):
        return False
    # Small capitals come out as small letters in some fonts.
    is_small_capitals = "SC" in heading.style.font.name.upper()
    return not title.split()[0].islower() or is_small_capitals
