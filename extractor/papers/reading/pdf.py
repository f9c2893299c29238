"""PDF files: their text layer, or on request what Tesseract sees."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import pypdfium2
import pypdfium2.raw as pdfium

from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.layout import Bookmark, Document, Page
from extractor.papers.options import PaperOptions
from extractor.papers.paper import Status
from extractor.papers.reading.glyphs import bad_share
from extractor.papers.reading.lines import fragments
from extractor.papers.reading.ocr import recognise
from extractor.papers.reading.pages import arranged
from extractor.papers.reading.text_layer import TextLayer, read_text_layer

_MAX_BAD_SHARE = 0.35
# A scan often has a stamp or a page number as its only text.
_MIN_PAGE_CHARACTERS = 150
_MAX_BOOKMARKS, _MAX_OUTLINE_DEPTH = 2000, 50
_MAX_NAMED_PAGES = 10
_OCR_ADVICE = "install Tesseract and ask for OCR (--ocr, or ocr = true under [papers])"


class PdfReader:
    """Reads each page once, and only when it is asked for."""

    def __init__(self, data: bytes, options: PaperOptions) -> None:
        self._options = options
        self._pdf = _open(data)
        self._pages: list[Page] = []
        self._scanned: set[int] = set()

    def close(self) -> None:
        self._pdf.close()

    def read(self, page_limit: int) -> Document:
        """The document as far as its first `page_limit` pages."""
        for index in range(len(self._pages), min(page_limit, len(self._pdf))):
            self._pages.append(self._page(index, read_text_layer))
        garbled = {page.index for page in self._pages if _is_garbled(page)}
        # One page of formulas is no broken text layer.
        if _length(self._pages, garbled) < 0.6 * _length(self._pages, None):
            garbled = {
                i
                for i in garbled
                if bad_share(self._pages[i].text) > 0.8 and len(self._pages[i].text) > 1000
            }
        if self._options.ocr:
            for index in garbled | self._scanned:
                self._pages[index] = self._page(index, lambda page: recognise(page, self._options))
            self._scanned.clear()
        else:
            self._check_legible(garbled)
        return Document(
            pages=arranged(self._pages),
            page_count=len(self._pdf),
            outline=self._outline(),
            title_hint=self._title_field(),
            warnings=[
                *_pages_that(
                    "no text",
                    [p.index for p in self._pages if not p.lines or p.index in self._scanned],
                ),
                *_pages_that("a garbled text layer", [] if self._options.ocr else sorted(garbled)),
            ],
        )

    def _page(self, index: int, read: Callable[[pypdfium2.PdfPage], TextLayer]) -> Page:
        try:
            pdf_page = self._pdf[index]
        except pypdfium2.PdfiumError:
            return Page(index=index, width=1, height=1, lines=[])
        try:
            layer = read(pdf_page)
            if sum(len(word.text) for word in layer.words) < _MIN_PAGE_CHARACTERS and _is_scan(
                pdf_page
            ):
                self._scanned.add(index)
        finally:
            pdf_page.close()
        page = Page(
            index=index, width=layer.width, height=layer.height, lines=fragments(layer.words, index)
        )
        return replace(page, stamps=layer.stamps, frame=layer.frame)

    def _check_legible(self, garbled: set[int]) -> None:
        total = _length(self._pages, None)
        if len(self._scanned) == len(self._pages) or (self._scanned and not total):
            raise UnreadableDocumentError(
                Status.NO_TEXT, f"a scan without a text layer: {_OCR_ADVICE}"
            )
        if garbled and _length(self._pages, garbled) >= 0.6 * total:
            raise UnreadableDocumentError(
                Status.GARBLED, f"the text layer is garbled: {_OCR_ADVICE}"
            )

    def _outline(self) -> list[Bookmark]:
        try:
            entries = islice(self._pdf.get_toc(max_depth=_MAX_OUTLINE_DEPTH), _MAX_BOOKMARKS)
            return [Bookmark(entry.get_title(), entry.level + 1) for entry in entries]
        except UnicodeError:
            return []

    def _title_field(self) -> str:
        try:
            return str(self._pdf.get_metadata_value("Title"))
        except UnicodeError:
            return ""


def _open(data: bytes) -> pypdfium2.PdfDocument:
    # PDFium would rebuild what it can of a cut file, and the paper would look complete.
    if max(data.rfind(b"%%EOF"), data.rfind(b"startxref")) <= data.rfind(b"endobj"):
        raise UnreadableDocumentError(Status.DAMAGED, "the PDF is truncated")
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise UnreadableDocumentError(
                Status.ENCRYPTED, "the PDF is encrypted, and needs a password"
            ) from error
        raise UnreadableDocumentError(
            Status.DAMAGED, "the PDF is damaged, or has no pages"
        ) from error


def _is_scan(page: pypdfium2.PdfPage) -> bool:
    """Whether pictures fill the page, or letters drawn as outlines do."""
    area = 0.0
    for count, item in enumerate(page.get_objects(max_depth=3)):
        if item.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = item.get_bounds()
            area += (right - left) * (top - bottom)
        if area > 0.6 * page.get_width() * page.get_height() or count > 500:
            return True
    return False


def _is_garbled(page: Page) -> bool:
    sample = page.lines[:: len(page.lines) // 25 + 1]
    return bad_share(" ".join(line.text for line in sample)) > _MAX_BAD_SHARE


def _length(pages: list[Page], indexes: set[int] | None) -> int:
    return sum(
        len(line.text)
        for page in pages
        if indexes is None or page.index in indexes
        for line in page.lines
    )


def _pages_that(have: str, indexes: list[int]) -> list[str]:
    numbers = ", ".join(str(index + 1) for index in indexes[:_MAX_NAMED_PAGES])
    if len(indexes) > _MAX_NAMED_PAGES:
        numbers += f" and {len(indexes) - _MAX_NAMED_PAGES} more"
    return [
        f"page {numbers} has {have}" if len(indexes) == 1 else f"pages {numbers} have {have}"
    ] * bool(indexes)
