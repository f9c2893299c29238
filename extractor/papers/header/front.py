"""Finding the title page among cover sheets, and reading the whole header."""

import re
from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from citation_styles import Name
from extractor.papers.emails import has_address
from extractor.papers.header.abstract import find_abstract
from extractor.papers.header.affiliations import Affiliations
from extractor.papers.header.authors import Credits, find_authors
from extractor.papers.header.imprint import read_imprint
from extractor.papers.header.keywords import find_keywords
from extractor.papers.header.mailboxes import assign_emails
from extractor.papers.header.notes import Note, read_notes, split_notes, text_of
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.header.title import Title, find_title
from extractor.papers.layout import Document, Line, Page
from extractor.papers.paper import Author, Paper
from extractor.papers.vocabulary import squeezed, terms

_TITLE_PAGES = 5
_FRONT_PAGES = 10
_GOOD_TITLE_SCORE = 4.0


class Front(NamedTuple):
    """What the other steps need to know about the header: its page, and the cells it takes."""

    page: int
    cells: list[Line]
    is_thesis: bool


class _TitlePage(NamedTuple):
    sheet: Sheet
    title: Title
    authors: Credits

    @property
    def score(self) -> float:
        return self.title.score + 2 * self.authors.confidence


def read_header(
    paper: Paper, document: Document, references: Set[Line], compounds: Set[str]
) -> Front | None:
    """Fill in the header's fields. `references` are the lines of the reference list."""
    sheets = [Sheet(page) for page in document.pages[:_FRONT_PAGES] if page.lines]
    chosen = _title_page(sheets[:_TITLE_PAGES], document, paper.language)
    if chosen is None:
        return None
    position = sheets.index(chosen.sheet)
    paper.title, paper.confidence["title"] = chosen.title.text, chosen.title.confidence
    taken = list(chosen.title.cells)
    abstract = find_abstract(sheets[position:], chosen.title, document, paper.language, compounds)
    if not abstract and position:
        abstract = find_abstract(
            sheets[:position], chosen.title, document, paper.language, compounds
        )
    if abstract:
        paper.abstract, paper.confidence["abstract"] = abstract.text, abstract.confidence
        taken += abstract.cells
    last = max(chosen.sheet.page.index, abstract.cells[-1].page if abstract else 0) + 1
    near = [sheet for sheet in sheets[position:] + sheets[:position] if sheet.page.index <= last]
    if keywords := find_keywords(near, abstract, paper.language, compounds):
        paper.keywords, paper.confidence["keywords"] = keywords.words, keywords.confidence
        taken += keywords.cells
    ending = [Sheet(page) for page in _address_pages(document) if page.index > last]
    far = [sheet for sheet in near if sheet is not chosen.sheet] + ending
    _read_authors(paper, chosen, far, document, {*taken, *references})
    read_imprint(paper, sheets[: position + 1], document, set(taken), references)
    taken += [cell for credit in chosen.authors.credits for cell in credit.cells]
    is_thesis = any(map(_is_thesis_page, sheets[: position + 1]))
    return Front(chosen.sheet.page.index, taken, is_thesis)


def _address_pages(document: Document) -> list[Page]:
    """The last pages, and those before them that have e-mail addresses or a list of addresses."""
    labels = terms("addresses")
    others = [
        page
        for page in document.pages[:-2]
        if any(
            has_address(line.text) or (len(line.text) < 30 and labels.are(line.text))
            for line in page.lines
        )
    ]
    return others[-2:] + document.pages[-2:]


def _title_page(sheets: list[Sheet], document: Document, language: str) -> _TitlePage | None:
    best: _TitlePage | None = None
    for sheet in sheets:
        if (title := find_title(sheet, document, language)) is None:
            continue
        prose = {cell for cell in sheet.cells if _is_running_text(cell, sheet)}
        page = _TitlePage(sheet, title, find_authors(sheet, title, prose))
        if best is None or _replaces(page, best):
            best = page
        if (
            best.score > _GOOD_TITLE_SCORE + 1
            and len(prose) > 8
            and not _is_cover(best.sheet)
            and (sheet is not best.sheet or _has_body(sheet, document))
        ):
            break
    return best


def _has_body(sheet: Sheet, document: Document) -> bool:
    return sum(cell.font == document.body_font for cell in sheet.cells) > 25


def _is_running_text(cell: Line, sheet: Sheet) -> bool:
    if not is_prose(cell):
        return False
    neighbours = (sheet.above(cell), sheet.below(cell))
    return any(
        n and is_prose(n) and n.size == cell.size and abs(n.drop_from(cell)) < 2.2
        for n in neighbours
    )


def _replaces(page: _TitlePage, earlier: _TitlePage) -> bool:
    """Whether a later page is the paper's own first page, and the earlier one a cover."""
    if not page.authors.credits:
        return (
            not earlier.authors.credits and page.title.score > earlier.title.score + 2
        ) or earlier.score < 1 < page.score - 2
    title, first_title = squeezed(page.title.text), squeezed(earlier.title.text)
    is_repeated = (
        len(title) > 10 and fuzz.partial_ratio(title, squeezed(earlier.sheet.page.text)) > 90
    )
    if _is_cover(earlier.sheet):
        return page.title.score > (1.5 if is_repeated else _GOOD_TITLE_SCORE + 0.5)
    if is_repeated and fuzz.partial_ratio(title, first_title) > 90 and page.title.score > 3:
        is_fuller = len(page.authors.credits) >= len(earlier.authors.credits)
        return (is_fuller and not _is_thesis_page(earlier.sheet)) or not earlier.authors.credits
    return page.score > earlier.score + (2.5 if earlier.authors.credits else 0.8)


def _is_cover(sheet: Sheet) -> bool:
    signs = len({m[0] for m in terms("cover_sheet").found_in(sheet.page.text.replace("\n", " "))})
    return signs > 0 and len(sheet.cells) < 25 + 15 * signs


def _is_thesis_page(sheet: Sheet) -> bool:
    cells = sheet.cells
    labels = (cell for cell in cells if terms("thesis").occur_in(cell.text))
    return len(cells) < 45 and any(
        len(cell.text) < 45 or sum(map(is_prose, cells)) < 8 for cell in labels
    )


def _read_authors(
    paper: Paper, page: _TitlePage, far: list[Sheet], document: Document, taken: Set[Line]
) -> None:
    sheet, credits = page.sheet, page.authors.credits
    if not credits:
        return
    page_text = " ".join(line.text for p in document.pages[:3] for line in p.margins + p.lines)
    for credit in credits:
        name = _with_double_family(credit.person.name, page_text, paper.language)
        paper.authors.append(Author(given=name.given, family=name.family, suffix=name.suffix))
    paper.confidence["authors"] = page.authors.confidence
    marks = {mark for credit in credits for mark in credit.person.marks}
    bylines = {credit.cells[0]: credit for credit in credits}.values()
    taken = {*taken, *(cell for credit in credits for cell in credit.cells)}
    notes = _notes(sheet, document, taken, marks)
    notes += [note for c in bylines for note in split_notes(c.rest, c.cells) if note.marks]
    far_notes = [note for other in far for note in _notes(other, document, taken, marks)]
    in_bylines = [Note(text_of(credit.cells), [], credit.cells) for credit in bylines]
    in_margins = [Note(line.text, [], [line]) for line in sheet.page.margins]
    confidence = assign_emails(paper.authors, credits, notes + in_bylines, far_notes + in_margins)
    if any(author.email for author in paper.authors):
        paper.confidence["emails"] = confidence
    affiliations = Affiliations(sheet, credits, notes, far_notes)
    confidences = []
    for author, credit in zip(paper.authors, credits, strict=True):
        author.affiliations, confidence = affiliations.of(credit, author)
        confidences += [confidence] * bool(author.affiliations)
    if confidences:
        paper.confidence["affiliations"] = min(confidences)


def _with_double_family(name: Name, text: str, language: str) -> Name:
    """Two family names are the rule in Spanish; elsewhere a citation of the paper may show them."""
    given, _, middle = name.given.rpartition(" ")
    if not given or len(middle) < 3 or "." in middle or re.search("[ -]", name.family):
        return name
    double = f"{middle} {name.family}"
    is_cited = re.search(
        rf"{re.escape(double)}(?:,? {given[0]}\b|, {re.escape(given)})|(?:^|\b{given[0]}\. ){re.escape(double)} et al",
        text,
    )
    is_sole_second_name = len(given) > 2 and "." not in given
    return (
        replace(name, given=given, family=double)
        if is_cited or (language == "es" and is_sole_second_name)
        else name
    )


def _notes(sheet: Sheet, document: Document, taken: Set[Line], marks: Set[str]) -> list[Note]:
    # Cells are cut from lines anew, so they are recognised by their first word.
    words = {id(word) for line in taken if line.page == sheet.page.index for word in line.words}
    cells = [
        cell
        for cell in sheet.cells
        if id(cell.words[0]) not in words
        and not (
            cell.font == document.body_font
            and _is_running_text(cell, sheet)
            and len(sheet.cells) > 25
        )
    ]
    return read_notes(sheet, cells, marks)
