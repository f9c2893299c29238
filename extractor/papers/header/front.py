"""Reading the whole header."""

from collections.abc import Set
from typing import NamedTuple

from extractor.papers.header.abstract import find_abstract
from extractor.papers.header.author_details import read_authors, read_hinted_authors
from extractor.papers.header.imprint import read_imprint
from extractor.papers.header.keywords import find_keywords
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title_page import find_title_page, is_thesis_page
from extractor.papers.layout import Document, Line
from extractor.papers.paper import Paper

_TITLE_PAGES = 5
_FRONT_PAGES = 12


class Front(NamedTuple):
    """What the other steps need to know about the header: its page, and the cells it takes."""

    page: int
    cells: list[Line]
    is_thesis: bool


def read_header(
    paper: Paper, document: Document, references: Set[Line], compounds: Set[str]
) -> Front | None:
    """Fill in the header's fields. `references` are the lines of the reference list."""
    sheets = [Sheet(page) for page in document.pages[:_FRONT_PAGES] if page.lines]
    page = find_title_page(sheets[:_TITLE_PAGES], document, paper.language)
    if page is None:
        return None
    paper.title, paper.confidence["title"] = page.title.text, page.title.confidence
    position = sheets.index(page.sheet)
    covers, own = sheets[:position], sheets[position:]
    taken = list(page.title.cells)

    abstract = find_abstract(own, page.title, document, paper.language, compounds)
    if not abstract and covers:
        abstract = find_abstract(covers, page.title, document, paper.language, compounds)
    if abstract:
        paper.abstract, paper.confidence["abstract"] = abstract.text, abstract.confidence
        taken += abstract.cells
    last = max(page.sheet.page.index, abstract.cells[-1].page if abstract else 0) + 1
    front = [sheet for sheet in own if sheet.page.index <= last] + covers
    if keywords := find_keywords(front, abstract, paper.language, compounds):
        paper.keywords, paper.confidence["keywords"] = keywords.words, keywords.confidence
        taken += keywords.cells

    if page.credited.authors:
        read_authors(paper, page, front, document, {*taken, *references})
    else:
        read_hinted_authors(paper, document)
    read_imprint(paper, [page.sheet, *covers], document, set(taken), references)
    taken += [cell for credit in page.credited.authors for cell in credit.cells]
    if is_thesis_page(page.sheet) and not page.sheet.running_text and len(own) > 1:
        taken += page.sheet.cells
    return Front(page.sheet.page.index, taken, any(map(is_thesis_page, [page.sheet, *covers])))
