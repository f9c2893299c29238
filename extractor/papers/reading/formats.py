"""Choosing the reader for a document by its content."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from citation_styles.text.decoding import decode_text
from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.layout import Document
from extractor.papers.options import PaperOptions
from extractor.papers.paper import Status
from extractor.papers.reading import programs
from extractor.papers.reading.doc import read_doc
from extractor.papers.reading.docx import read_docx
from extractor.papers.reading.html import read_html
from extractor.papers.reading.pdf import PdfReader
from extractor.papers.reading.plain import read_text
from extractor.papers.sniffing import DocumentFormat, sniff_document

MAX_BYTES = 250_000_000
_MAX_TEXT_BYTES = 10_000_000
_HTML = re.compile(r"<(?:!doctype html|html|head|body|title|meta|h1|div|p)[\s>]", re.IGNORECASE)
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]")
_NEVER_TEXT = (".pdf", ".ps", ".gz", ".docx")

Reader = Callable[[int], Document]
"""Gives the document as far as the given number of pages."""


@contextmanager
def opened(data: bytes, suffix: str, options: PaperOptions) -> Iterator[Reader]:
    """`suffix` is the file's extension, if it has a name: a login page is no "paper.pdf"."""
    if not data.strip():
        raise UnreadableDocumentError(Status.EMPTY, "the file is empty")
    kind, timeout = sniff_document(data), options.program_timeout
    if kind is DocumentFormat.GZIPPED_POSTSCRIPT:
        data, kind = _gunzipped(data), DocumentFormat.POSTSCRIPT
    if kind is DocumentFormat.POSTSCRIPT:
        data, kind = programs.postscript_to_pdf(data, timeout), DocumentFormat.PDF
    if kind is DocumentFormat.PDF:
        with closing(PdfReader(data, options)) as reader:
            yield reader.read
    else:
        document = _flowing(data, kind, suffix, timeout)
        yield lambda limit: replace(document, pages=document.pages[:limit])


def _flowing(data: bytes, kind: DocumentFormat | None, suffix: str, timeout: float) -> Document:
    if kind is DocumentFormat.DOCX:
        return read_docx(data)
    if kind is DocumentFormat.DOC:
        return read_doc(data, timeout)
    if kind is DocumentFormat.RTF:
        return read_html(programs.rtf_to_html(data, timeout))
    head = decode_text(data[:4096])
    if len(_BINARY.findall(head)) > len(head) / 50:
        raise _unknown_format(data)
    is_html = head.lstrip().startswith("<") and bool(
        _HTML.search(head) or suffix in (".html", ".htm")
    )
    if suffix in _NEVER_TEXT:
        found = "an HTML page" if is_html else "plain text"
        raise UnreadableDocumentError(
            Status.UNSUPPORTED, f"the file is named {suffix}, but is {found}"
        )
    if is_html:
        return read_html(data)
    if len(data) > _MAX_TEXT_BYTES:
        raise UnreadableDocumentError(
            Status.TOO_LARGE, f"the text is larger than {_MAX_TEXT_BYTES // 10**6} MB"
        )
    return read_text(decode_text(data))


def _unknown_format(data: bytes) -> UnreadableDocumentError:
    if "EncryptedPackage".encode("utf-16-le") in data:
        return UnreadableDocumentError(Status.ENCRYPTED, "the Office file is encrypted")
    if data.startswith(b"PK") and b"word/" in data:
        return UnreadableDocumentError(Status.DAMAGED, "the DOCX file is truncated")
    return UnreadableDocumentError(
        Status.UNSUPPORTED, "not PDF, PostScript, DOC, DOCX, RTF, HTML or text"
    )


def _gunzipped(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        content = stream.decompress(data, MAX_BYTES)
    except zlib.error as error:
        raise UnreadableDocumentError(Status.DAMAGED, "the gzip file is damaged") from error
    if len(content) == MAX_BYTES:
        raise UnreadableDocumentError(
            Status.TOO_LARGE, f"unpacks to more than {MAX_BYTES // 10**6} MB"
        )
    if not stream.eof:
        raise UnreadableDocumentError(Status.DAMAGED, "the gzip file is truncated")
    return content
