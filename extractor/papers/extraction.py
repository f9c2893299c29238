"""A document's bytes to a `Paper`."""

from pathlib import Path
from typing import TYPE_CHECKING

from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.options import DEFAULT_OPTIONS, PaperOptions
from extractor.papers.paper import Kind, Paper, Status

if TYPE_CHECKING:
    from extractor.papers.reading.formats import Reader

_HEADER_PAGE_LIMITS = (2, 4, 10)


def extract_paper(source: bytes | Path, options: PaperOptions = DEFAULT_OPTIONS) -> Paper:
    """Read a PDF, PostScript, DOC, DOCX, RTF, HTML or text document.

    Bad input never raises: it gives a `status` and an `error`. PDFium is not thread-safe, and a
    hostile file can hang or crash it, so run this in a process that can be killed.
    """
    # Imported here, so that the types and the sniffer can be had without loading PDFium.
    from extractor.papers.reading.formats import MAX_BYTES, opened

    suffix = source.suffix.lower() if isinstance(source, Path) else ""
    try:
        with opened(_bytes_of(source, MAX_BYTES), suffix, options) as read:
            return _header(read, options) if options.header_only else _whole(read, options)
    except UnreadableDocumentError as error:
        return Paper(status=error.status, error=str(error))


def _bytes_of(source: bytes | Path, limit: int) -> bytes:
    try:
        if (source.stat().st_size if isinstance(source, Path) else len(source)) > limit:
            raise UnreadableDocumentError(
                Status.TOO_LARGE, f"the file is larger than {limit // 10**6} MB"
            )
        return source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise UnreadableDocumentError(Status.UNREADABLE, error.strerror or str(error)) from error


def _whole(read: "Reader", options: PaperOptions) -> Paper:
    paper = _analysed(read, options.max_pages, options)
    if paper.page_count > options.max_pages:
        paper.warnings.append(
            f"only the first {options.max_pages} of {paper.page_count} pages were read"
        )
    return paper


def _header(read: "Reader", options: PaperOptions) -> Paper:
    """Reads on only while the header is incomplete: a thesis has its abstract on a later page."""
    *early, last = sorted({min(limit, options.max_pages) for limit in _HEADER_PAGE_LIMITS})
    for limit in early:
        try:
            paper = _analysed(read, limit, options)
        except UnreadableDocumentError as error:
            if error.status not in (Status.NO_TEXT, Status.GARBLED):
                raise
            continue
        has_body = bool(paper.authors) and paper.kind is not Kind.THESIS and limit > early[0]
        if (paper.authors and paper.abstract) or has_body or limit >= paper.page_count:
            return paper
    return _analysed(read, last, options)


def _analysed(read: "Reader", page_limit: int, options: PaperOptions) -> Paper:
    from extractor.papers.analysis import analyse

    document = read(page_limit)
    if not document.lines:
        raise UnreadableDocumentError(Status.NO_TEXT, "the document has no text")
    return analyse(document, options)
