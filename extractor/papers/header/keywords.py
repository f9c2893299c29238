"""The authors' keywords."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from extractor.papers.cue_phrases import terms
from extractor.papers.header.abstract import Abstract
from extractor.papers.header.abstract_lines import is_footnote
from extractor.papers.header.labels import starts_other_part, without_bullet
from extractor.papers.header.sheet import Sheet
from extractor.papers.layout import Line, same_size
from extractor.papers.passage import join_texts

# By precedence: a list with semicolons may have commas inside its keywords.
_PUNCTUATION = (
    re.compile(r"[;；]"),
    re.compile(r"[·•∙⋅|■◆♦\ufffd\ue000-\uf8ff]| [Æ*.] "),
    re.compile(r"[,，、](?![^(]*\))(?!\d)"),
)
_SEPARATORS = (*_PUNCTUATION, re.compile(r" [–—-] |—| ?/ "), re.compile(r"\. (?=\w)"))
_LAST_RESORT = re.compile(r"\t|/")
_ENGLISH_LABEL = re.compile(r"\W*(?:\w )?(?i:key|index|author|additional|subject|descriptors)")
_INLINE_LABEL = re.compile(r"(?<=\. )\(?(?:Key ?[wW]ords?|KEY ?WORDS):")
_TRAILER = re.compile(r"[.;,]? \(?(?:JEL|PACS|MSC|AMS|©|\d{4} Math|Mathematics Subject)\b.*")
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
    return found[0] if found else abstract and _unlabelled(sheets, abstract, compounds)


def _labelled(sheets: list[Sheet], compounds: Set[str]) -> Iterator[Keywords]:
    for sheet in sheets:
        for label in sheet.cells:
            rest = _after_label(label)
            if rest is None or not (first := label if rest else _first_after(label, sheet)):
                continue
            cells = _follow(first, sheet)
            texts = [_without_label(_with_gaps(cell)) for cell in cells]
            if words := _split(texts, compounds, may_be_column=not rest):
                yield Keywords(words, [label, *cells], 0.92 if len(words) > 1 else 0.5)


def _unlabelled(sheets: list[Sheet], abstract: Abstract, compounds: Set[str]) -> Keywords | None:
    """A line of phrases between bars or dots, right under the abstract."""
    last = abstract.cells[-1]
    for sheet in (sheet for sheet in sheets if sheet.page.index == last.page):
        first = sheet.below(last)
        if first and re.search(r" [|·•/] ", first.text) and not re.search(r"\d{3}", first.text):
            cells = _follow(first, sheet)
            words = _split([cell.text for cell in cells], compounds, may_be_column=False)
            return Keywords(words, cells, 0.75)
    return None


def _without_label(text: str) -> str:
    if inline := _INLINE_LABEL.search(text):
        return text[inline.end() :]
    label = terms("keywords").after_label(without_bullet(text))
    return label[1] if label and not text.islower() else text


def _after_label(cell: Line) -> str | None:
    """What follows the label in its line; None if the cell has no label."""
    if _INLINE_LABEL.search(cell.text):
        return _without_label(cell.text)
    text = without_bullet(cell.text)
    if not (label := terms("keywords").after_label(text)):
        return None
    punctuation, rest = label
    if text[0].islower():
        return rest if ":" in punctuation or not (rest or punctuation) else None
    is_set_off = len({word.font for word in cell.words}) > 1 or text[:3].isupper()
    is_sentence = rest[:1].islower() and rest.count(",") < 2
    return rest if punctuation or is_set_off or not is_sentence else None


def _first_after(label: Line, sheet: Sheet) -> Line | None:
    under = sheet.below(label)
    is_listed_under = under and under.drop_from(label) < 2 and not starts_other_part(under)
    for cell in sheet.beside(label):
        is_next_column = under and is_listed_under and under.right < cell.left
        if 0 < cell.left - label.right < 8 * cell.size and not is_next_column:
            return cell
    for cell in sheet.after(label)[:1]:
        if 0.6 < cell.drop_from(label) < 2.6:
            return cell
    return under if under and under.drop_from(label) < 4 else None


def _follow(first: Line, sheet: Sheet) -> list[Line]:
    cells = [first]
    while len(cells) < _MAX_LINES:
        last, under = cells[-1], sheet.below(cells[-1])
        if rest_of_line := _rest_of_line(last, sheet):
            cells.append(rest_of_line)
        elif under and _is_set_like(last, under) and _goes_on(cells, under, sheet):
            cells.append(under)
        else:
            break
    return cells


def _rest_of_line(cell: Line, sheet: Sheet) -> Line | None:
    """Justification can leave gaps as wide as a gutter, but the line above bridges them."""
    over = sheet.above(cell)
    for other in sheet.beside(cell):
        is_near = 0 < other.left - cell.right < 4 * cell.size and other.font == cell.font
        if is_near and over and over.overlaps(other):
            return other
    return None


def _is_set_like(last: Line, cell: Line) -> bool:
    end = last.words[-1].font
    if starts_other_part(cell) or is_footnote(cell) or "@" in cell.text or cell.text.endswith(":"):
        return False
    is_bolder = cell.words[0].font.bold and not end.bold
    return not is_bolder and (same_size(cell.size, end.size) or same_size(cell.size, last.size))


def _goes_on(cells: list[Line], cell: Line, sheet: Sheet) -> bool:
    last = cells[-1]
    step = cell.drop_from(last)
    so_far = " ".join(_without_label(other.text) for other in cells)
    if last.text[-1] in ",;-·•|–、，":
        return step < 2.7
    if so_far.endswith(".") and ". " not in so_far:
        return False
    if len(cells) > 1 and step > 1.25 * max(last.drop_from(cells[-2]), 1.1):
        return False
    right = max(c.right for c in (*cells, cell, sheet.above(cells[0])) if c)
    is_full = last.right + cell.words[0].right - cell.left + 2 * cell.size > right
    is_list = any(separator.search(so_far) for separator in _PUNCTUATION)
    if is_full and is_list:
        is_more = len(cell.text) < 45 or any(s.search(cell.text) for s in _SEPARATORS)
        return is_more and step < (2.5 if cell.text[0].islower() else 1.75)
    return step < 1.6 and len(cell.text) < 60 and (not is_list or len(last.text) < 45)


def _with_gaps(cell: Line) -> str:
    """Some journals part their keywords by space alone, or by a dot that is not in the text."""
    parts = cell.cells(0.6)
    is_justified = len(parts) >= 0.8 * len(cell.words)
    return cell.text if is_justified else "\t".join(part.text for part in parts)


def _split(texts: list[str], compounds: Set[str], *, may_be_column: bool) -> list[str]:
    text = _TRAILER.sub("", join_texts(texts, compounds)).strip(" \t.")
    counts = [len(separator.findall(text)) for separator in _SEPARATORS]
    if may_be_column and len(texts) > 1 and sum(counts) < len(texts) / 2:
        pieces = _one_per_line(texts, compounds)
    elif not any(counts):
        pieces = _LAST_RESORT.split(text)
    else:
        # One stray semicolon does not outrank many commas; then both separate.
        main = next(index for index, count in enumerate(counts) if 3 * count > max(counts))
        pieces = re.split("|".join(s.pattern for s in _SEPARATORS[: main + 1]), text)
    words = (" ".join(piece.split()).strip(" .。,;:").removeprefix("and ") for piece in pieces)
    return list(dict.fromkeys(word for word in words if word and word.count(" ") < _MAX_WORDS))


def _one_per_line(texts: list[str], compounds: Set[str]) -> list[str]:
    width = max(28, *map(len, texts))
    groups: list[list[str]] = []
    for text in filter(str.strip, texts):
        above, word = groups[-1][-1] if groups else "", text.split()[0]
        wraps = len(above) + len(word) > width and texts[0][:1].isupper() and word.islower()
        if above and (wraps or above.endswith("-")):
            groups[-1].append(text)
        else:
            groups.append([text])
    return [join_texts(group, compounds) for group in groups]
