"""The abstract, with a label or without."""

import re
from collections.abc import Iterator, Set
from itertools import islice
from typing import NamedTuple

from citation_styles.text.language import language_by_words
from extractor.papers.cue_phrases import HAN_OR_KANA, terms
from extractor.papers.header.abstract_lines import (
    SENTENCE_END,
    follow,
    is_footnote,
    without_imprint,
)
from extractor.papers.header.labels import (
    is_first_heading,
    is_introduction,
    starts_other_part,
    without_bullet,
)
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.header.title import Title
from extractor.papers.layout import Document, Line, same_size
from extractor.papers.passage import join_texts

_PAGE_NUMBER = re.compile(r"[\s.·…]*(?:\d+|[ivx]+|[IVX]+)")
_LEADER = re.compile(r"(?:\. ?){4}")
_MIN_LABELLED, _MIN_UNLABELLED = 30, 130
_FULL_PAGE_LINES = 28


class Abstract(NamedTuple):
    text: str
    cells: list[Line]
    confidence: float


def find_abstract(
    sheets: list[Sheet], title: Title, document: Document, language: str, compounds: Set[str]
) -> Abstract | None:
    """`sheets` are the pages that may hold it, from the title page on."""
    labelled = list(_labelled(sheets, compounds))
    best = next((a for a in labelled if language_by_words(a.text) in (language, "")), None)
    # A paragraph on a sparse title page is no rival to a labelled abstract on a later page.
    if best and (best.cells[0].page == sheets[0].page.index or len(sheets[0].cells) < 40):
        return best
    unlabelled = _unlabelled(sheets[:2], title, document, compounds)
    return (
        unlabelled or best or next(iter(labelled), None) or _overleaf(sheets, document, compounds)
    )


def _overleaf(sheets: list[Sheet], document: Document, compounds: Set[str]) -> Abstract | None:
    """A long list of authors can push an unlabelled abstract to the top of the next page."""
    if (
        len(sheets) < 2
        or sum(cell.font == document.body_font for cell in sheets[0].running_text) > 4
    ):
        return None
    for first in [cell for cell in sheets[1].cells[:3] if cell in sheets[1].running_text][:1]:
        cells = follow(first, sheets[1:3])
        text = _text(first.text, cells, compounds)
        is_closed = any(map(starts_other_part, _neighbours_after(cells, sheets[1:3])))
        is_set_off = _signs_of_abstract(cells, sheets[1:3], document) > 1
        if is_closed and is_set_off and not _is_notice(text) and not terms("statement").start(text):
            return Abstract(text, cells, 0.65)
    return None


def _text(opening: str, cells: list[Line], compounds: Set[str]) -> str:
    return without_imprint(join_texts([opening, *(cell.text for cell in cells[1:])], compounds))


def _labelled(sheets: list[Sheet], compounds: Set[str]) -> Iterator[Abstract]:
    full_pages = 0
    for index, sheet in enumerate(sheets):
        for label in sheet.cells:
            rest = _after_label(label, sheet)
            if rest is None or not (first := label if rest else _first_after(label, sheet)):
                continue
            cells = follow(first, sheets[index : index + 2])
            text = _text(rest or first.text, cells, compounds)
            if len(text) >= _MIN_LABELLED and not _LEADER.search(text):
                yield Abstract(text, [label, *cells], 0.95 if SENTENCE_END.search(text) else 0.6)
        # Once the body has begun, a "Summary" is one of its sections.
        full_pages += sum(map(is_prose, sheet.cells)) > _FULL_PAGE_LINES
        if full_pages > 2 or _has_introduction(sheet):
            return


def _has_introduction(sheet: Sheet) -> bool:
    """As opposed to its entry in the contents, or the first part of a structured abstract."""
    for cell in filter(is_introduction, sheet.cells):
        following, over = sheet.after(cell)[:4], sheet.above(cell)
        is_text = sum(is_prose(c) and not _LEADER.search(c.text) for c in following) > 2
        if is_text and not (over and terms("abstract").are(over.text)):
            return True
    return False


def _after_label(cell: Line, sheet: Sheet) -> str | None:
    """What follows the label in its line; None if the cell has no label."""
    text = without_bullet(cell.text)
    if not (label := terms("abstract", "summary").after_label(text)):
        return None
    punctuation, rest = label
    if any(map(_PAGE_NUMBER.fullmatch, [rest] if rest else [c.text for c in sheet.beside(cell)])):
        return None
    if terms("abstract").are(rest):
        return ""
    if text[0].islower():
        return rest if punctuation == ":" or not (rest or punctuation) else None
    if not rest or punctuation not in ("", "-"):
        return rest
    # "Abstract Algebra" is a title.
    is_set_off = (
        len({w.font for w in cell.words[:4]}) > 1 or text[:4].isupper() != rest[:9].isupper()
    )
    return rest if not rest[0].islower() and (is_set_off or is_prose(cell)) else None


def _first_after(label: Line, sheet: Sheet) -> Line | None:
    under = sheet.below(label)
    for cell in sheet.beside(label):
        if 0 < cell.left - label.right < 7 * cell.size and len(cell.text) > 30:
            is_next_column = under and under.drop_from(label) < 3.5 and under.right < cell.left
            if not (under and is_next_column and len(under.text) > 25):
                return cell
    for cell in sheet.after(label)[:1]:
        if cell.baseline > label.baseline and (not under or cell.baseline < under.baseline):
            under = cell
    if under is None or terms("abstract_parts").start(under.text) or _opens_paragraph(under, sheet):
        return under
    # Theses repeat their title and author between the label and the text.
    for cell in islice(sheet.under(under), 12):
        if starts_other_part(cell):
            break
        if is_prose(cell) and _opens_paragraph(cell, sheet):
            return cell
    return under


def _opens_paragraph(cell: Line, sheet: Sheet) -> bool:
    under = sheet.below(cell)
    if under is None or under.font.bold != cell.font.bold or not same_size(under.size, cell.size):
        return False
    # A title that is repeated above the abstract is centred.
    if abs(cell.middle - under.middle) < 1 and cell.width - under.width > cell.size:
        return False
    return (is_prose(under) or is_prose(cell)) and cell.width > 0.85 * under.width


def _unlabelled(
    sheets: list[Sheet], title: Title, document: Document, compounds: Set[str]
) -> Abstract | None:
    """The first paragraph under the title, if it is set off from the body or a heading follows."""
    sheet = sheets[0]
    under = [cell for cell in sheet.cells if cell.baseline > title.cells[-1].baseline]
    # Side columns come last.
    for cell in sorted(under, key=lambda cell: not any(map(cell.overlaps, title.cells))):
        if is_first_heading(cell) and (is_introduction(cell) or cell.font.bold):
            return None
        if not (first := _paragraph_start(cell, sheet)):
            continue
        cells = follow(first, sheets)
        text = _text(without_bullet(first.text), cells, compounds)
        if sum(map(is_prose, cells)) < len(cells) / 2 or _is_notice(text):
            continue
        if not _stands_like_abstract(cells, sheets, document):
            continue
        if signs := _signs_of_abstract(cells, sheets, document):
            return Abstract(text, cells, min(0.45 + 0.2 * signs, 0.9))
        if cell.font == document.body_font:
            return None
    return None


def _paragraph_start(cell: Line, sheet: Sheet) -> Line | None:
    """The first line of the paragraph, if `cell` is the first of its lines that reads as prose."""
    if not (is_prose(cell) or terms("abstract_parts").start(cell.text)):
        return None
    lines = [cell]
    while len(lines) < 5 and (over := sheet.above(lines[0])):
        if lines[0].drop_from(over) > 1.55 or not same_size(over.size, cell.size):
            break
        lines.insert(0, over)
    if any(starts_other_part(line) or is_footnote(line) for line in lines[-1:]):
        return None
    if len(lines) == 1 or lines[-2].font != cell.font or len(lines[-2].text) < 25:
        return None if any(map(starts_other_part, lines)) else cell
    is_continuation = any(
        starts_other_part(line) or is_footnote(line) or is_prose(line) for line in lines[:-1]
    )
    return None if is_continuation or roles_of(lines[-2].text).affiliation > 0.5 else lines[-2]


def _is_notice(text: str) -> bool:
    """Thanks, addresses and where the paper appeared are printed under a title, too."""
    if len(text) < _MIN_UNLABELLED / (2 if HAN_OR_KANA.match(text) else 1):
        return True
    if terms("thanks", "remark", "correspondence").start(text) or "@" in text[:200]:
        return True
    is_dated = terms("masthead", "thesis").occur_in(text) or re.search(r"\d{4}\W*$", text)
    return len(terms("thanks").found_in(text)) > len(text) / 350 or (
        len(text) < 300 and bool(is_dated)
    )


def _neighbours_after(cells: list[Line], sheets: list[Sheet]) -> list[Line]:
    sheet = sheets[0] if sheets[0].page.index == cells[-1].page else sheets[-1]
    return [*sheet.after(cells[-1])[:2], *filter(None, [sheet.below(cells[-1])])]


def _stands_like_abstract(cells: list[Line], sheets: list[Sheet], document: Document) -> bool:
    """An epigraph is quoted or followed by its source, and a footnote comes after the body."""
    first = cells[0]
    # Addresses are centred line by line.
    if (
        len(cells) > 1
        and all(
            abs(cell.middle - first.middle) < 1 and abs(cell.left - first.left) > 1
            for cell in cells[1:]
        )
        and len(first.text) < 60
    ):
        return False
    ends = [cells[-1], *_neighbours_after(cells, sheets)]
    if first.text[0] in '“"„«‘' or any(cell.text[0] in "—–" for cell in ends):
        return False
    body_above = [
        cell
        for cell in sheets[0].cells
        if cell.font == document.body_font and cell.overlaps(first) and first.drop_from(cell) > 2
    ]
    return sum(is_prose(cell) and roles_of(cell.text).prose > 0.9 for cell in body_above) < 2


def _signs_of_abstract(cells: list[Line], sheets: list[Sheet], document: Document) -> int:
    body, font = document.body_font, cells[len(cells) // 2].font
    other_type = not same_size(font.size, body.size) or font.name != body.name
    widths = sorted(c.width for c in document.lines[:600] if c.font == body and len(c.text) > 30)
    width = max(cell.width for cell in cells)
    other_width = bool(widths) and abs(width - widths[len(widths) * 2 // 3]) > 2 * body.size
    closers = [c for c in _neighbours_after(cells, sheets) if starts_other_part(c)] * (
        len(cells) < 25
    )
    # Before any other section 1, a paragraph in the body's type may be an introduction.
    is_closed = any(is_introduction(cell) or not is_first_heading(cell) for cell in closers)
    return other_type + other_width + is_closed
