"""Finding the paper's own first page among cover sheets and half titles."""

from typing import NamedTuple

from rapidfuzz import fuzz

from extractor.papers.cue_phrases import squeezed, terms
from extractor.papers.header.authors import Credited, find_authors
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.header.title import Title, find_title
from extractor.papers.layout import Document

_GOOD_TITLE_SCORE = 4.5


class TitlePage(NamedTuple):
    sheet: Sheet
    title: Title
    credited: Credited

    @property
    def score(self) -> float:
        return self.title.score + 2 * self.credited.confidence


def find_title_page(sheets: list[Sheet], document: Document, language: str) -> TitlePage | None:
    best: TitlePage | None = None
    for sheet in sheets:
        if (title := find_title(sheet, document, language)) is None:
            continue
        credited = find_authors(sheet, title, sheet.running_text, is_thesis=is_thesis_page(sheet))
        page = TitlePage(sheet, title, credited)
        if best is None or _replaces(page, best):
            best = page
        has_body = sum(cell.font == document.body_font for cell in sheet.running_text) > 15
        if has_body and best.score > _GOOD_TITLE_SCORE and not _is_cover(best.sheet):
            break
    return best


def is_thesis_page(sheet: Sheet) -> bool:
    """A sparse page that names a degree or a kind of thesis."""
    is_sparse = len(sheet.cells) < 50 and sum(map(is_prose, sheet.cells)) < 12
    if not is_sparse and len(sheet.cells) >= 45:
        return False
    labels = [cell for cell in sheet.cells if terms("thesis").occur_in(cell.text)]
    return any(
        cell not in sheet.running_text or (is_sparse and len(cell.text) < 70) for cell in labels
    )


def _replaces(page: TitlePage, earlier: TitlePage) -> bool:
    """Whether a later page is the paper's own first page, and the earlier one a cover."""
    authors, earlier_authors = len(page.credited.authors), len(earlier.credited.authors)
    if not authors:
        return not earlier_authors and page.title.score > max(earlier.title.score + 2.5, 3)
    title = squeezed(page.title.text)
    earlier_text = squeezed(earlier.sheet.page.text)
    is_repeated = len(title) > 10 and fuzz.partial_ratio(title, earlier_text) > 90
    if _is_cover(earlier.sheet):
        return page.title.score > (1.5 if is_repeated else _GOOD_TITLE_SCORE)
    is_same = is_repeated and fuzz.partial_ratio(title, squeezed(earlier.title.text)) > 90
    if is_same and page.title.score > 3:
        is_fuller = authors >= earlier_authors and not is_thesis_page(earlier.sheet)
        return is_fuller or not earlier_authors
    # A thesis repeats its title page in English.
    if earlier_authors and is_thesis_page(earlier.sheet) and earlier.title.score > 3:
        return is_repeated and page.score > earlier.score
    # The title of a series is large on its cover; the paper's is there too, but smaller.
    margin = 0.0 if is_repeated else 2.5 if earlier_authors else 0.8
    return page.score > earlier.score + margin


def _is_cover(sheet: Sheet) -> bool:
    text = sheet.page.text.replace("\n", " ")
    signs = len({found[0] for found in terms("cover_sheet").found_in(text)})
    return signs > 0 and len(sheet.cells) < 25 + 15 * signs
