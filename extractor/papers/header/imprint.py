"""The small print of a paper's first pages, and the identifiers in it."""

import re
from collections import Counter
from collections.abc import Iterator, Set

from citation_styles.text.identifiers import DOI_LABEL, DOI_START, find_arxiv, find_identifiers
from extractor.papers.cue_phrases import terms
from extractor.papers.header.rights import manuscript_signs, publisher_signs, read_licence
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.header.venue import ARXIV_STAMP, read_venue_and_year
from extractor.papers.layout import Document, Line, Page
from extractor.papers.paper import Paper
from extractor.papers.passage import join_texts

_DOI_ALONE = re.compile(rf"{DOI_LABEL}+{DOI_START}\S*[^\s.]")
# What templates print, and the DOI of a whole journal.
_PLACEHOLDER = re.compile(r"/(?:n{4,}|x{4,}|\(?issn)|1122445")
_FOOTNOTE = re.compile(r"[\d*†]{1,2} ?[A-Z][a-z]+,? ")
_CITE_AS = re.compile(r"(?:how to )?cite this article", re.IGNORECASE)
_CLOSING_LICENCE = re.compile(
    r"Open Access This|This (?:article|work|chapter) is (?:licen|an open)"
)
_SPARSE_PAGE_CELLS = 25
_LEAD_IN = 100


def read_imprint(
    paper: Paper, sheets: list[Sheet], document: Document, taken: Set[Line], references: Set[Line]
) -> None:
    """`sheets` are the title page and its covers; `taken` the cells of title and abstract."""
    page = sheets[0].page
    next_pages = document.pages[page.index + 1 : page.index + 3]
    running = [text for other in (page, *next_pages) for text in _margin_texts(other)]
    blocks = [b for sheet in sheets for b in _small_print(sheet, document, taken | references)]
    lines = running + [text for block in blocks for text in block]
    # Some journals run their imprint on at the end of the abstract.
    tail = join_texts([cell.text for cell in sheets[0].cells if cell in taken][-3:])
    paragraphs = [*running, *map(join_texts, blocks), tail]

    alone = [
        block[-1]
        for block in blocks
        if _DOI_ALONE.fullmatch(block[-1]) and not terms("cited_data").occur_in(" ".join(block))
    ]
    _read_doi(paper, [*paragraphs, *alone, *_closing_citation(document.pages[-1])])
    stamps = (t for t in lines if t.lower().startswith("arxiv") or ARXIV_STAMP.search(t))
    if arxiv := next(filter(None, map(find_arxiv, stamps)), ""):
        paper.arxiv, paper.confidence["arxiv"] = arxiv, 0.98
    read_venue_and_year(paper, lines)
    # A book or thesis has its licence on the back of the title page.
    verso = next_pages[:1] if len(sheets[0].cells) < _SPARSE_PAGE_CELLS else []
    closing = (_text(other) for other in document.pages[-2:])
    # With the words before it, which may show that it belongs to a figure.
    statements = [
        text[max(0, found.start() - _LEAD_IN) :]
        for text in closing
        if (found := _CLOSING_LICENCE.search(text))
    ]
    read_licence(paper, [*paragraphs, *map(_text, verso), *statements], document.page_count)
    paper.manuscript_signs = manuscript_signs([*lines, tail])
    paper.publisher_signs = publisher_signs([*lines, tail], running, paper)


def _text(page: Page) -> str:
    return join_texts([line.text for line in page.lines])


def _margin_texts(page: Page) -> list[str]:
    return [cell.text for line in page.margins for cell in line.cells(1.2)] + page.stamps


def _small_print(sheet: Sheet, document: Document, taken: Set[Line]) -> Iterator[list[str]]:
    for block in sheet.blocks(sheet.without(taken), step=1.6):
        body = sum(cell.font == document.body_font and is_prose(cell) for cell in block)
        if len(block) < 6 or body < len(block) / 2:
            yield [cell.text for cell in block]


def _closing_citation(page: Page) -> list[str]:
    """Some journals say on the last page how the article is to be cited."""
    lines = [line.text for line in page.lines]
    for index, text in enumerate(lines):
        if _CITE_AS.match(text):
            before = filter(_DOI_ALONE.fullmatch, lines[max(index - 1, 0) : index])
            return [*before, join_texts(lines[index : index + 6])]
    return []


def _read_doi(paper: Paper, paragraphs: list[str]) -> None:
    votes = Counter(doi for text in paragraphs if "10." in text for doi in _own_dois(text))
    if not votes:
        return
    best, count = votes.most_common(1)[0]

    def extends_best(doi: str) -> bool:
        """Of a book's DOI and its chapter's, or a cut DOI and the whole, the longer is meant."""
        more = doi.removeprefix(best)
        return (
            more != doi
            and not more.startswith("http")
            and (votes[doi] >= count or more[:1] in "_-.")
        )

    paper.doi = max(filter(extends_best, votes), key=len)
    paper.confidence["doi"] = 0.97 if len(votes) == 1 else 0.8


def _own_dois(text: str) -> Iterator[str]:
    """Not those of data sets, nor those that a footnote cites."""
    is_footnote = _FOOTNOTE.match(text) and not terms("publisher", "production").occur_in(text)
    for found in find_identifiers(text):
        if found.kind != "doi" or _PLACEHOLDER.search(found.value) or "/-/" in found.value:
            continue
        is_data = terms("cited_data").occur_in(text[max(found.start - 120, 0) : found.end + 20])
        if not is_data and not (is_footnote and found.start > 60):
            yield found.value
