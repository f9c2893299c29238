"""PDF files: their text layer, or on request what Tesseract sees."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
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
_SAMPLE_LINES = 25
_OCR_ADVICE = "install Tesseract and ask for OCR (--ocr, or ocr = true under [papers])"


class PdfReader:
    """Reads each page once, and only when it is asked for."""

    def __init__(self, data: bytes, options: PaperOptions) -> None:
        self._options = options
        self._pdf = _open(data)
        self._pages: list[Page] = []
        self._scanned: set[int] = set()
        self._recognised: set[int] = set()

    def close(self) -> None:
        self._pdf.close()

    def read(self, page_limit: int) -> Document:
        """The document as far as its first `page_limit` pages."""
        for index in range(len(self._pages), min(page_limit, len(self._pdf))):
            self._pages.append(self._page(index, read_text_layer))
        garbled = _garbled(self._pages)
        if self._options.ocr:
            for index in sorted({*garbled, *self._scanned} - self._recognised):
                self._pages[index] = self._page(index, partial(recognise, options=self._options))
                self._recognised.add(index)
            garbled, self._scanned = [], set()
        self._check_legible(garbled)
        blank = [p.index for p in self._pages if not p.lines or p.index in self._scanned]
        return Document(
            pages=arranged(self._pages),
            page_count=len(self._pdf),
            outline=self._outline(),
            title_hint=self._field("Title"),
            author_hint=self._field("Author"),
            warnings=_pages_with("no text", blank) + _pages_with("a garbled text layer", garbled),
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

    def _check_legible(self, garbled: list[int]) -> None:
        if self._scanned and all(p.index in self._scanned or not p.lines for p in self._pages):
            raise UnreadableDocumentError(Status.NO_TEXT, f"a scan without text: {_OCR_ADVICE}")
        if _is_most_of_text(garbled, self._pages):
            raise UnreadableDocumentError(Status.GARBLED, f"the text is garbled: {_OCR_ADVICE}")

    def _outline(self) -> list[Bookmark]:
        try:
            entries = islice(self._pdf.get_toc(max_depth=_MAX_OUTLINE_DEPTH), _MAX_BOOKMARKS)
            return [Bookmark(entry.get_title(), entry.level + 1) for entry in entries]
        except UnicodeError:
            return []

    def _field(self, name: str) -> str:
        try:
            return str(self._pdf.get_metadata_value(name))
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


def _garbled(pages: list[Page]) -> list[int]:
    samples = (page.lines[:: len(page.lines) // _SAMPLE_LINES + 1] for page in pages)
    shares = [bad_share(" ".join(line.text for line in sample)) for sample in samples]
    suspect = [index for index, share in enumerate(shares) if share > _MAX_BAD_SHARE]
    if _is_most_of_text(suspect, pages):
        return suspect
    # In a legible document, such a page is more likely to be full of formulas.
    return [index for index in suspect if shares[index] > 0.8 and len(pages[index].text) > 1000]


def _is_most_of_text(indexes: list[int], pages: list[Page]) -> bool:
    lengths = [len(page.text) for page in pages]
    return sum(lengths[index] for index in indexes) > 0.6 * sum(lengths)


def _pages_with(fault: str, indexes: list[int]) -> list[str]:
    """A warning, if there are any such pages."""
    if len(indexes) < 2:
        return [f"page {index + 1} has {fault}" for index in indexes]
    numbers = ", ".join(str(index + 1) for index in indexes[:_MAX_NAMED_PAGES])
    if len(indexes) > _MAX_NAMED_PAGES:
        numbers += f" and {len(indexes) - _MAX_NAMED_PAGES} more"
    return [f"pages {numbers} have {fault}"]
