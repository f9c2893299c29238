"""The authors of a paper in full: names, e-mail addresses and affiliations."""

from collections.abc import Set
from itertools import pairwise

from citation_styles.names.order import turn_if_family_first
from extractor.papers.cue_phrases import squeezed, terms
from extractor.papers.emails import has_address
from extractor.papers.header.affiliations import Affiliations
from extractor.papers.header.bylines import read_byline
from extractor.papers.header.family_names import with_whole_family
from extractor.papers.header.mailboxes import assign_emails
from extractor.papers.header.notes import Note, read_notes, split_notes, text_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title_page import TitlePage
from extractor.papers.layout import Document, Line, Page
from extractor.papers.paper import Author, Paper

_CLOSING_PAGES = 2
_SPARSE_PAGE_CELLS = 25


def read_authors(
    paper: Paper, page: TitlePage, front: list[Sheet], document: Document, taken: Set[Line]
) -> None:
    """`front` are the pages around the title page; `taken` are the lines of other parts."""
    credited = page.credited.authors
    front_text = " ".join(c.text for sheet in front for c in sheet.page.margins + sheet.cells)
    printed = ", ".join(credit.person.printed for credit in credited)
    names = turn_if_family_first([credit.person.name for credit in credited], printed)
    names = [with_whole_family(name, paper.language, front_text) for name in names]
    paper.authors = [Author.named(name) for name in names]
    paper.confidence["authors"] = page.credited.confidence

    bylines = {credit.cells[0]: credit for credit in credited}.values()
    taken = {*taken, *(cell for credit in bylines for cell in credit.cells)}
    marks = {mark for credit in credited for mark in credit.person.marks}
    notes = _notes(page.sheet, document, taken, marks)
    notes += [note for c in bylines for note in split_notes(c.rest, c.cells) if note.marks]
    last = max(sheet.page.index for sheet in front)
    far = [sheet for sheet in front if sheet is not page.sheet]
    far += [Sheet(other) for other in _address_pages(document) if other.index > last]
    far_notes = [note for sheet in far for note in _notes(sheet, document, taken, marks)]

    in_bylines = [Note(text_of(credit.cells), [], credit.cells) for credit in bylines]
    in_margins = [Note(line.text, [], [line]) for line in page.sheet.page.margins]
    confidence = assign_emails(paper.authors, credited, notes + in_bylines, far_notes + in_margins)
    if any(author.email for author in paper.authors):
        paper.confidence["emails"] = confidence
    pairs = list(zip(credited, paper.authors, strict=True))
    confidence = Affiliations(page.sheet, pairs, notes, far_notes).assign()
    if any(author.affiliations for author in paper.authors):
        paper.confidence["affiliations"] = confidence


def read_hinted_authors(paper: Paper, document: Document) -> None:
    """Without a byline: a signature, or the file's Author field if the text bears it out."""
    for page in document.pages[-_CLOSING_PAGES - 1 :]:
        for above, line in pairwise(page.lines):
            signature = read_byline(line.text) if _is_signature(above, line, page) else None
            if signature and not signature.rest and signature.likelihood > 0.9:
                paper.authors = [Author.named(person.name) for person in signature.people]
                paper.confidence["authors"] = 0.6
                return
    byline = read_byline(document.author_hint)
    pages = document.pages[:2] + document.pages[-_CLOSING_PAGES:]
    text = squeezed(" ".join(line.text for page in pages for line in page.margins + page.lines))
    if byline.likelihood > 0.5 and all(
        squeezed(person.printed) in text for person in byline.people
    ):
        paper.authors = [Author.named(person.name) for person in byline.people]
        paper.confidence["authors"] = 0.6


def _is_signature(above: Line, line: Line, page: Page) -> bool:
    """A short line, flush right, under the last sentence."""
    right = max(other.right for other in page.lines)
    is_flush_right = line.left > page.width / 2 and line.right > right - line.size
    return is_flush_right and above.text.endswith(".") and len(line.text) < 60


def _address_pages(document: Document) -> list[Page]:
    """The last pages, and before them those with e-mail addresses or a list of addresses."""

    def has_addresses(line: Line) -> bool:
        return has_address(line.text) or (len(line.text) < 30 and terms("addresses").are(line.text))

    earlier = [p for p in document.pages[:-_CLOSING_PAGES] if any(map(has_addresses, p.lines))]
    return earlier[-_CLOSING_PAGES:] + document.pages[-_CLOSING_PAGES:]


def _notes(sheet: Sheet, document: Document, taken: Set[Line], marks: Set[str]) -> list[Note]:
    cells = sheet.without(taken)
    if len(sheet.cells) > _SPARSE_PAGE_CELLS:
        cells = [c for c in cells if c.font != document.body_font or c not in sheet.running_text]
    return read_notes(sheet, cells, marks)
