"""Whether a document is a paper at all, and if not, what it is."""

import math
from typing import NamedTuple

from extractor.papers.header.sheet import is_prose
from extractor.papers.layout import Document, Line
from extractor.papers.paper import Kind, Paper
from extractor.papers.vocabulary import terms

_A3_AREA = 842 * 1191
_TOP_LINES = 12
_SAMPLE_LINES = 240
_PAPER_THRESHOLD = 2.9


class Verdict(NamedTuple):
    kind: Kind
    confidence: float


def kind_by_form(document: Document) -> Verdict | None:
    """The kinds that show in the page's shape or in the first lines."""
    pages = [page for page in document.pages if page.lines]
    first, size = pages[0], document.body_font.size
    if (
        document.page_count <= 2
        and first.width * first.height > 0.95 * _A3_AREA
        and max(first.width, first.height) / size > 45
        and first.frame
    ):
        is_landscape_or_huge = first.width > first.height or size > 13
        if is_landscape_or_huge:
            return Verdict(Kind.POSTER, 0.9)
    lengths = sorted(len(page.text) for page in pages)
    landscape = sum(page.width > 1.15 * page.height for page in pages) > len(pages) / 2
    is_sparse = lengths[len(lengths) // 2] < (1300 if landscape else 700)
    if is_sparse and (landscape or (len(pages) > 3 and first.height / size < 45)):
        return Verdict(Kind.SLIDES, 0.95)
    top = [cell.text for line in first.margins[:2] + first.lines[:6] for cell in line.cells(2)]
    prose_share = _prose_share(document.lines)
    short = [
        cell.text
        for line in document.lines[:400]
        for cell in line.cells(1.2)[:1]
        if len(cell.text) < 45
    ]
    cv_headings = len(
        {text.lower() for text in short if terms("cv_heading").are(text) and not text.islower()}
    )
    if cv_headings > 1 + 3 * (prose_share > 0.55) or any(
        len(text) < 60
        and (
            (terms("cv").are(text) and cv_headings)
            or "curriculum vit" in text.lower()
            or text.lower() == "lebenslauf"
        )
        for text in top
    ):
        return Verdict(Kind.CV, 0.92)
    if any(_names_list(text) for text in top) and prose_share < 0.6:
        return Verdict(Kind.PUBLICATION_LIST, 0.85)
    return None


def _names_list(text: str) -> bool:
    found = terms("publication_list").found_in(text)
    return (
        bool(found)
        and len(text) < 70
        and (found[0].start() == 0 or found[0].end() >= len(text) - 1)
        and not terms("publisher").occur_in(text)
    )


def kind_by_content(paper: Paper, document: Document, *, is_thesis: bool) -> Verdict:
    """Weighs the parts that were found against the words of teaching and administration."""
    prose_share = _prose_share(document.lines)
    confidence = paper.confidence
    score = (
        2.2 * confidence.get("abstract", 0)
        + 1.3 * confidence.get("authors", 0)
        + 0.5 * ("affiliations" in confidence)
        + 1.0 * bool(paper.keywords)
        + 2.0 * bool(paper.doi or paper.arxiv)
        + 1.0 * bool(paper.venue)
        + 1.5 * is_thesis
        + 1.2 * (len(paper.references) > 2)
        + 1.2 * (len(paper.anchors) > 2)
        + 0.8 * any(terms("introduction", "main_heading").are(s.title) for s in paper.sections)
        + 3.0 * min(prose_share, 0.7)
        + 0.5 * (document.page_count > 5)
        - 2.0 * (not paper.authors)
    )
    first = next(page for page in document.pages if page.lines)
    prominent = [
        line.text
        for line in first.margins + first.lines[:_TOP_LINES]
        if not is_prose(line) or len(line.text) < 60
    ]
    others = terms("teaching", "business")
    at_top = {found[0] for text in prominent for found in others.found_in(text)}
    labels = {
        line.text[:8]
        for line in document.lines[:_SAMPLE_LINES]
        if others.start(line.text) and not line.text[0].islower()
    }
    score -= min(1.6 * len(at_top), 3.5) + min(0.5 * len(labels), 2.0)
    probability = 1 / (1 + math.exp(1.2 * (_PAPER_THRESHOLD - score)))
    if probability < 0.5 or not paper.title:
        return Verdict(Kind.OTHER, min(max(1 - probability, 0.5), 0.99))
    return Verdict(Kind.THESIS if is_thesis else Kind.PAPER, min(probability, 0.99))


def _prose_share(lines: list[Line]) -> float:
    """The share of the text that is in running lines, from a sample."""
    sample = lines[:: len(lines) // _SAMPLE_LINES + 1]
    running = sum(len(line.text) for line in sample if len(line.text) > 18 and is_prose(line))
    return running / sum(len(line.text) for line in sample)
