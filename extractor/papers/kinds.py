"""Whether a document is a paper at all, and if not, what it is."""

import math
import re
from typing import NamedTuple

from citation_styles.text.dates import YEAR_DIGITS
from extractor.papers.cue_phrases import terms
from extractor.papers.header.labels import without_bullet
from extractor.papers.header.sheet import is_prose
from extractor.papers.layout import Document, Line, Page
from extractor.papers.paper import Kind, Paper

_A3_AREA = 842 * 1191
_TOP_LINES = 12
_SAMPLE_LINES = 240
_PAPER_THRESHOLD = 2.9
_BLANK_TO_FILL = re.compile(r"_{8}|[☐□❑❏]")
_PERIOD = re.compile(
    rf"\b{YEAR_DIGITS} ?[–—-] ?(?:[^\W\d]+\.? |\d\d?[./])?(?:{YEAR_DIGITS}\b|[^\W\d]+$)"
)
_CITED_PAGE = re.compile(rf"\b{YEAR_DIGITS}[a-z]?(?:\)?, (?:pp?|S)\. ?\d|\)?: \d+(?:[–-]\d+)?[.)])")
_CV_LINES = 400


class Verdict(NamedTuple):
    kind: Kind
    confidence: float


def kind_by_form(document: Document) -> Verdict | None:
    """The kinds that show in the page's shape or in the first lines."""
    pages = [page for page in document.pages if page.lines]
    first = pages[0]
    if document.page_count == 1 and _is_poster(first, document.body_font.size):
        return Verdict(Kind.POSTER, 0.9)
    if _are_slides(pages, document.body_font.size):
        return Verdict(Kind.SLIDES, 0.95)
    cells = (cell for line in first.margins[:2] + first.lines[:6] for cell in line.cells(2))
    top = [cell.text for cell in cells if len(cell.text) < 70]
    is_mostly_prose = _prose_share(document.lines) > 0.55
    headings = _cv_heading_count(document.lines)
    is_named_cv = any(
        terms("cv").occur_in(text) or (headings and terms("cv_short").are(text)) for text in top
    )
    needed = 5 if is_mostly_prose and _period_count(document.lines) < 3 else 2
    if is_named_cv or headings >= needed:
        return Verdict(Kind.CV, 0.92)
    if any(map(_names_list, top)) and not is_mostly_prose:
        return Verdict(Kind.PUBLICATION_LIST, 0.85)
    return None


def _is_poster(page: Page, type_size: float) -> bool:
    """A huge page, or one that was shrunk; a scan in pixels has huge type and few lines too."""
    is_huge = page.width * page.height > 0.95 * _A3_AREA
    is_landscape = page.width > page.height
    return len(page.lines) > 25 and (
        (is_huge and (is_landscape or type_size > 13)) or type_size < 6
    )


def _are_slides(pages: list[Page], type_size: float) -> bool:
    length = sorted(len(page.text) for page in pages)[len(pages) // 2]
    if sum(page.width > 1.15 * page.height for page in pages) > len(pages) / 2:
        return length < 1300
    return length < 700 and len(pages) > 3 and pages[0].height / type_size < 45


def _cv_heading_count(lines: list[Line]) -> int:
    texts = (cell.text for line in lines[:_CV_LINES] for cell in line.cells(1.2))
    headings = (without_bullet(text) for text in texts if len(text) < 45 and not text.islower())
    return len({text.lower() for text in headings if terms("cv_heading").are(text)})


def _period_count(lines: list[Line]) -> int:
    """How many lines date a station of a career, as in "2012 – present"."""
    return sum(bool(_PERIOD.search(line.text)) and not is_prose(line) for line in lines[:_CV_LINES])


def _names_list(text: str) -> bool:
    """True for "Publications of Ada Quill" and "Ada Quill: Publications"."""
    found = terms("publication_list").found_in(text)
    is_at_edge = any(m.start() == 0 or m.end() >= len(text) - 1 for m in found)
    return is_at_edge and not terms("publisher").occur_in(text)


def kind_by_content(paper: Paper, document: Document, *, is_thesis: bool) -> Verdict:
    """Weighs the parts that were found against the signs of teaching and administration."""
    # An exam names a degree on its cover too, but has none of a thesis's parts.
    is_thesis &= bool(paper.abstract or paper.references or paper.sections) or not paper.text
    score = _signs_of_paper(paper, document) + 1.5 * is_thesis - _signs_of_other_uses(document)
    if not (paper.doi or paper.arxiv or len(paper.anchors) > 2 or _cites_pages(document)):
        score -= _doubts_without_citations(paper, document)
    probability = 1 / (1 + math.exp(1.2 * (_PAPER_THRESHOLD - score)))
    if probability < 0.5 or not paper.title:
        return Verdict(Kind.OTHER, min(max(1 - probability, 0.5), 0.99))
    return Verdict(Kind.THESIS if is_thesis else Kind.PAPER, min(probability, 0.99))


def _signs_of_paper(paper: Paper, document: Document) -> float:
    usual_headings = terms("introduction", "main_heading")
    return (
        2.2 * paper.confidence.get("abstract", 0)
        + (1.3 * paper.confidence["authors"] if paper.authors else -1.5)
        + 0.5 * any(author.affiliations for author in paper.authors)
        + 1.0 * bool(paper.keywords)
        + 2.0 * bool(paper.doi or paper.arxiv)
        + 1.0 * bool(paper.venue)
        + 1.2 * (len(paper.references) > 2)
        + 1.2 * (len(paper.anchors) > 2)
        + 0.8 * any(usual_headings.are(section.title) for section in paper.sections)
        + 3.0 * min(_prose_share(document.lines), 0.7)
        + 0.5 * (document.page_count > 5)
    )


def _signs_of_other_uses(document: Document) -> float:
    first = next(page for page in document.pages if page.lines)
    others = terms("teaching", "business")
    top = first.margins + first.lines[:_TOP_LINES]
    prominent = (line.text for line in top if len(line.text) < 60 or not is_prose(line))
    at_top = {found[0] for text in prominent for found in others.found_in(text)}
    opening = [line.text for line in document.lines[:_SAMPLE_LINES]]
    labels = {text[:8] for text in opening if others.start(text) and not text[0].islower()}
    # Theses have lines to sign on as well, but they are long.
    blanks = sum(bool(_BLANK_TO_FILL.search(text)) for text in opening) * (document.page_count < 10)
    return min(1.6 * len(at_top), 4.0) + min(0.5 * len(labels), 2.0) + 2.0 * (blanks > 3)


def _cites_pages(document: Document) -> bool:
    """Whether sources are cited as in footnotes: "1999, p. 12" or "(1999: 12)"."""
    return sum(bool(_CITED_PAGE.search(line.text)) for line in document.lines) > 2


def _doubts_without_citations(paper: Paper, document: Document) -> float:
    """What a paper may do too, but then it has an identifier or cites its sources."""
    opening = [line.text for line in document.lines[:_SAMPLE_LINES]]
    short = [text for text in opening if len(text) < 60 and text[0].isupper()]
    salutation = terms("salutation")
    greets = any(salutation.are(t) or (salutation.start(t) and t[-1] in ",:!") for t in short)
    signs_off = any(map(terms("farewell").start, short))
    # A thesis thanks and addresses people in its first pages.
    is_short = document.page_count < 30
    spoken_to = sum(map(_addresses_reader, opening)) / len(opening) * is_short
    return (
        2.0 * (greets + signs_off) * is_short
        + 2.2 * terms("manual").occur_in(paper.title) * (not paper.keywords)
        + 3.0 * any(map(terms("self_description").occur_in, opening))
        + min(max(40 * spoken_to - 0.6, 0.0), 2.5)
        + 1.0 * (not paper.authors)
    )


def _addresses_reader(text: str) -> bool:
    polite = (found.start() for found in terms("polite_reader").found_in(text))
    return terms("reader").occur_in(text) or any(
        start > 1 and text[start].isupper() and text[start - 2].islower() for start in polite
    )


def _prose_share(lines: list[Line]) -> float:
    """The share of the text that is in running lines, from a sample."""
    sample = lines[:: len(lines) // _SAMPLE_LINES + 1]
    running = sum(len(line.text) for line in sample if len(line.text) > 18 and is_prose(line))
    return running / sum(len(line.text) for line in sample)
