"""Lines that may be headings, judged one by one from their type and the space around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extractor.papers.layout import Document, Font, Line, Word, main_font, same_size
from extractor.papers.numbering import roman_value
from extractor.papers.passage import join_texts
from extractor.papers.references.entries import is_caption
from extractor.papers.vocabulary import HAN_OR_KANA, terms

_NUMBER = re.compile(
    r"(?:§ ?)?(?:(?P<arabic>\d{1,2}(?:[.．] ?\d{1,2}){0,3})(?:[.．):、]\s*|\s+|(?=[A-Z][a-z]{2}|[\u3040-\u9fff])|$)"
    r"|(?P<roman>[IVX]{1,5})(?:[.):]\s*|\s+(?=[^a-z])|$)|(?P<letter>[A-H])[.)]\s+|(?P<annex>[A-H](?:\.\d{1,2})+)\.?\s+"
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
        return (
            same_size(mine.size, theirs.size)
            and (mine.bold, mine.italic, self.is_upper)
            == (theirs.bold, theirs.italic, other.is_upper)
            and (mine.bold or mine.name == theirs.name)
        )


@dataclass(slots=True, kw_only=True)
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
    def path(self) -> tuple[int, ...]:
        """The number's parts: (2, 1) for "2.1"."""
        if self.scheme == "roman":
            return (roman_value(self.number),)
        if self.scheme == "letter":
            return (ord(self.number) - ord("A") + 1,)
        if self.number and self.number in _HAN_DIGITS:
            return (_HAN_DIGITS.index(self.number) + 1,)
        return tuple(map(int, re.findall(r"\d+", self.number)))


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
    body = document.body_font
    if line.size < 0.75 * body.size and line.words[0].font.size < 0.75 * body.size:
        return False
    is_plain = all(word.font == body for word in line.words[:3])
    if is_plain and not (
        line.text[:8].isupper()
        or line.text[0].isdigit()
        or len(line.text) < 70
        or _NUMBER.match(line.text)
    ):
        return False
    if (
        above is None
        or line.page != above.page
        or not 0 < line.baseline - above.baseline < document.leading * 1.12
    ):
        return True
    # Double spacing leaves no extra room above a heading.
    has_ended = above.text[-1] in ".?!:)”。" or above.text[-1].isdigit() or above.font != body
    return (has_ended and line.font != above.font) or (
        has_ended and above.width < 0.8 * line.width and line.words[0].font.bold
    )


def _heading_at(
    lines: Sequence[Line], index: int, document: Document
) -> tuple[Heading | None, int]:
    first = line = lines[index]
    scheme, number, rest = split_number(_ORNAMENT.sub("", line.unraised_text))
    end = index + 1
    if number and not rest and end < len(lines):
        line, rest, end = lines[end], lines[end].unraised_text, end + 1
        if (
            line.page != first.page
            or not 0 <= line.drop_from(first) < 6
            or (line.font == document.body_font and not rest.isupper())
        ):
            return None, 1
    words = _title_words(line, rest)
    if not words or is_contents_entry(line) or is_caption(line):
        return None, 1
    lead = _run_in_lead(words, document.body_font)
    font = main_font(lead or words)
    texts = [Line(lead, line.page).unraised_text if lead else rest]
    while (
        not lead
        and end < len(lines)
        and end - index < _MAX_LINES
        and _goes_on(line, lines[end], font, document)
    ):
        line = lines[end]
        lead = _run_in_lead(line.words, document.body_font)
        texts.append(Line(lead, line.page).unraised_text if lead else line.unraised_text)
        end += 1
    if is_contents_entry(line):
        return None, 1
    title = join_texts(texts)
    is_upper = sum(map(str.isupper, title)) > 3 * sum(map(str.islower, title)) + 2
    body = document.body_font
    is_set_off = (
        is_upper
        or font.name != body.name
        or font.size > 1.06 * body.size
        or font.italic != body.italic
        or font.bold != body.bold
    )
    if not is_set_off and not _stands_alone(line, lines[end : end + 1], document):
        return None, 1
    heading = Heading(
        position=index,
        line=first,
        title=title.rstrip(" .:—"),
        style=Style(font, is_upper),
        number=number,
        scheme=scheme,
        is_run_in=bool(lead),
        is_set_off=is_set_off,
    )
    return heading, end - index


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
    if following.page != line.page or not 0.6 < following.drop_from(line) < max(
        1.65, 1.05 * document.leading / line.size
    ):
        return False
    if not any(word.font == font for word in following.words[:4]) and following.font != font:
        return False
    if (split_number(following.text)[1] and following.text[0].isdigit()) or re.match(
        r"[A-H]\. ", following.text
    ):
        return False
    if font == document.body_font or line.text.isupper():
        return line.text.isupper() and following.text.isupper()
    # Otherwise a short heading would take in the subheading under it.
    return (
        len(line.text) > 22
        or following.text[0].islower()
        or line.size > 1.4 * document.body_font.size
    )


def _stands_alone(line: Line, following: Sequence[Line], document: Document) -> bool:
    """A heading in the type of the text is short, has no full stop, and a paragraph follows."""
    if not following or line.text[-1] in ",;-" or following[0].text[0].islower():
        return False
    is_apart = following[0].baseline - line.baseline > 1.15 * document.leading
    return (
        len(line.text) < 90
        and (is_apart or line.width < 0.75 * following[0].width)
        and (line.text[-1] != "." or len(line.text) < 40)
    )


def _is_worded_well(heading: Heading) -> bool:
    title = heading.title
    letters = sum(map(str.isalpha, title))
    if (
        len(title) > _MAX_LENGTH
        or letters < (2 if HAN_OR_KANA.match(title) else 3)
        or letters < 0.55 * len(title)
    ):
        return False
    if not heading.number and (_FORMULA.search(title) or title[-1] in ",;"):
        return False
    if (
        not heading.number
        and terms("statement").start(title)
        and (heading.is_run_in or re.search(r"\d", title) or " " not in title)
    ):
        return False
    # Small capitals come out as small letters in some fonts.
    return not title[0].islower() or (
        heading.is_set_off
        and (
            bool(heading.number)
            or not title.split()[0].islower()
            or "SC" in heading.style.font.name.upper()
        )
    )
