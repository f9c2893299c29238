"""The authors' keywords."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from extractor.papers.header.abstract import Abstract, starts_other_part
from extractor.papers.header.sheet import Sheet
from extractor.papers.layout import Line, same_size
from extractor.papers.passage import join_texts
from extractor.papers.vocabulary import terms

# By precedence: a list with semicolons may have commas inside its keywords.
_SEPARATORS = [
    re.compile(pattern)
    for pattern in (
        r"[;；]",
        r"[·•∙⋅|■◆♦\ufffd\ue000-\uf8ff]| [Æ*.] ",
        r"(?:[,，、])(?![^(]*\))(?!\d)",
        r" [–—-] |—| ?/ ",
        r"\. (?=\w)",
        r"\t|/",
    )
]
_ENGLISH_LABEL = re.compile(
    r"\W*(?:\w )?(?:key|index|author|additional|subject|descriptors)", re.IGNORECASE
)
_INLINE_LABEL = re.compile(r"(?<=\. )\(?(?:Key ?[wW]ords?|KEY ?WORDS):")
_TRAILER = re.compile(
    r"[.;,]? \(?(?:JEL|PACS|MSC|AMS|©|(?:19|20)\d\d Math|Mathematics Subject)\b.*"
)
_MAX_LINES = 14
_MAX_WORDS = 12


class Keywords(NamedTuple):
    words: list[str]
    cells: list[Line]
    confidence: float


def find_keywords(
    sheets: list[Sheet], abstract: Abstract | None, language: str, compounds: Set[str]
) -> Keywords | None:
    found = list(_labelled(sheets, compounds))
    for keywords in found:
        if bool(_ENGLISH_LABEL.match(keywords.cells[0].text)) == (language == "en"):
            return keywords
    return found[0] if found else _unlabelled(sheets, abstract, compounds)


def _labelled(sheets: list[Sheet], compounds: Set[str]) -> Iterator[Keywords]:
    for sheet in sheets:
        for cell in sheet.cells:
            rest = _after_label(cell)
            if rest is None:
                continue
            first = cell if rest else _first_after_label(cell, sheet)
            if first is None:
                continue
            cells = _follow(first, sheet)
            texts = [_with_gaps(c) for c in cells]
            texts[0] = _strip_label(texts[0]) if rest else _strip_label(texts[0]) or texts[0]
            if words := _split(texts, compounds, is_column=not rest):
                yield Keywords(words, [cell, *cells], 0.92 if len(words) > 1 else 0.5)


def _strip_label(text: str) -> str:
    if inline := _INLINE_LABEL.search(text):
        return text[inline.end() :]
    label = terms("keywords").after_label(re.sub(r"^[a-z] (?=K)", "", text))
    return label[1] if label else ""


def _after_label(cell: Line) -> str | None:
    text = re.sub(r"^[a-z] (?=K)", "", cell.text)
    if inline := _INLINE_LABEL.search(text):
        return text[inline.end() :]
    if not (label := terms("keywords").after_label(text)):
        return None
    punctuation, rest = label
    if text[0].islower():
        return rest if ":" in punctuation or not (rest or punctuation) else None
    is_set_off = len({word.font for word in cell.words}) > 1 or text[:3].isupper()
    return (
        rest
        if punctuation or not rest or is_set_off or not rest[0].islower() or rest.count(",") > 1
        else None
    )


def _first_after_label(label: Line, sheet: Sheet) -> Line | None:
    under = sheet.below(label)
    beside = [c for c in sheet.beside(label) if 0 < c.left - label.right < 8 * c.size]
    if beside and not (
        under
        and under.drop_from(label) < 2
        and under.right < beside[0].left
        and not starts_other_part(under)
    ):
        return beside[0]
    following = sheet.after(label)
    if following and 0.6 < following[0].drop_from(label) < 2.6:
        return following[0]
    return under if under and under.drop_from(label) < 4 else None


def _follow(first: Line, sheet: Sheet) -> list[Line]:
    cells = [first]
    while len(cells) < _MAX_LINES:
        last = cells[-1]
        following = sheet.after(last)
        if (
            following
            and abs(following[0].drop_from(last)) < 0.3
            and following[0].left - last.right < 3 * last.size
            and following[0].font == last.font
            and last.left < following[0].left
            and any(
                line.left <= last.left
                and line.right >= following[0].right
                and abs(line.baseline - last.baseline) < 1
                for line in sheet.page.lines
            )
        ):
            cells.append(following[0])
            continue
        cell = sheet.below(last)
        if cell is None or not _goes_on(cells, cell, sheet):
            break
        cells.append(cell)
    return cells


def _goes_on(cells: list[Line], cell: Line, sheet: Sheet) -> bool:
    last = cells[-1]
    step = cell.drop_from(last)
    if starts_other_part(cell) or cell.words[0].raised or cell.text[0] in "*†©" or "@" in cell.text:
        return False
    if not same_size(cell.size, last.words[-1].font.size) and not same_size(cell.size, last.size):
        return False
    if last.text[-1] in ",;-·•|–、，":
        return step < 2.7
    if cell.words[0].font.bold and not last.words[-1].font.bold:
        return False
    if last.text.endswith(".") and ". " not in _strip_label(cells[0].text) + " ".join(
        c.text for c in cells[1:]
    ):
        return False
    if len(cells) > 1 and step > 1.25 * max(last.drop_from(cells[-2]), 1.1):
        return False
    over = sheet.above(cells[0])
    right = max(c.right for c in (*cells, cell, *([over] if over else ())))
    is_full = last.right + cell.words[0].right - cell.left + 2 * cell.size > right
    is_list = any(
        separator.search(_strip_label(cells[0].text) or cells[0].text)
        for separator in _SEPARATORS[:3]
    )
    if is_full and is_list:
        return step < (2.5 if cell.text[0].islower() else 1.75) and (
            len(cell.text) < 45 or any(s.search(cell.text) for s in _SEPARATORS)
        )
    return step < 1.6 and len(cell.text) < 60 and (not is_list or len(last.text) < 45)


def _with_gaps(cell: Line) -> str:
    """Some journals part their keywords by space alone, or by a dot that is not in the text."""
    parts = cell.cells(0.6)
    return (
        "\t".join(part.text for part in parts) if len(parts) < 0.8 * len(cell.words) else cell.text
    )


def _split(texts: list[str], compounds: Set[str], *, is_column: bool) -> list[str]:
    text = _TRAILER.sub("", join_texts(texts, compounds)).strip(" \t.")
    counts = [len(separator.findall(text)) for separator in _SEPARATORS]
    if is_column and len(texts) > 1 and sum(counts[:5]) < len(texts) / 2:
        pieces = _one_per_line(texts, compounds)
    else:
        # One stray semicolon or comma does not outrank many of the next kind.
        usable = [s for s, count in zip(_SEPARATORS, counts, strict=True) if count]
        leading = next(
            (i for i, count in enumerate(counts) if count and count * 3 > max(counts[:5])), None
        )
        pieces = [text]
        for separator in usable if leading is not None else ():
            if _SEPARATORS.index(separator) <= (leading or 0):
                pieces = [part for piece in pieces for part in separator.split(piece)]
    words = [
        re.sub(r"^(?:and|und) ", "", " ".join(piece.split()).strip(" .。,;:")) for piece in pieces
    ]
    return list(dict.fromkeys(word for word in words if word and word.count(" ") < _MAX_WORDS))


def _one_per_line(texts: list[str], compounds: Set[str]) -> list[str]:
    capitalised = texts[0][0].isupper()
    longest = max(map(len, texts))
    groups: list[list[str]] = []
    for text in texts:
        wraps = (
            groups
            and len(groups[-1][-1]) + len(text.split()[0]) > max(longest, 28)
            and capitalised
            and text.split()[0].islower()
        )
        if wraps or (groups and groups[-1][-1].endswith("-")):
            groups[-1].append(text)
        else:
            groups.append([text])
    return [join_texts(group, compounds) for group in groups]


def _unlabelled(
    sheets: list[Sheet], abstract: Abstract | None, compounds: Set[str]
) -> Keywords | None:
    """A line of phrases between bars or dots, right under the abstract."""
    for sheet in sheets:
        if abstract and sheet.page.index == abstract.cells[-1].page:
            first = sheet.below(abstract.cells[-1])
            if first and re.search(r" [|·•/] ", first.text) and not re.search(r"\d{3}", first.text):
                cells = _follow(first, sheet)
                return Keywords(
                    _split([c.text for c in cells], compounds, is_column=False), cells, 0.75
                )
    return None
