"""Telling a document's format from its bytes, since names and media types lie."""

import io
import zipfile
import zlib
from enum import Enum

# PDF readers accept junk before the header, within the first kilobyte.
_HEAD_BYTES = 1024
_GZIP = b"\x1f\x8b"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_WORD_STREAM = "WordDocument".encode("utf-16-le")
_PRINTER_JOB = b"\x1b%-12345X"
_BLANK = b"\xef\xbb\xbf\x04 \t\r\n"


class DocumentFormat(Enum):
    PDF = ("application/pdf", ".pdf")
    POSTSCRIPT = ("application/postscript", ".ps")
    GZIPPED_POSTSCRIPT = ("application/gzip", ".ps.gz")
    DOC = ("application/msword", ".doc")
    DOCX = ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", ".docx")
    RTF = ("application/rtf", ".rtf")

    def __init__(self, media_type: str, extension: str) -> None:
        self.media_type = media_type
        self.extension = extension


def sniff_document(data: bytes) -> DocumentFormat | None:
    """The format that the whole file `data` proves to have; None for HTML, text and the rest."""
    head = data[:_HEAD_BYTES].lstrip(_BLANK)
    if head.startswith(_GZIP):
        is_postscript = _is_postscript(_gunzipped_head(data))
        return DocumentFormat.GZIPPED_POSTSCRIPT if is_postscript else None
    if head.startswith(b"PK\x03\x04"):
        return DocumentFormat.DOCX if _has_word_part(data) else None
    if head.startswith(_COMPOUND_FILE):
        return DocumentFormat.DOC if _WORD_STREAM in data else None
    if head.startswith(b"{\\rtf"):
        return DocumentFormat.RTF
    if _is_postscript(head):
        return DocumentFormat.POSTSCRIPT
    if head.startswith(b"%PDF-") or (b"%PDF-" in head and b"endobj" in data and head[:1] != b"<"):
        return DocumentFormat.PDF
    return None


def _is_postscript(head: bytes) -> bool:
    return head.startswith(b"%!") or (head.startswith(_PRINTER_JOB) and b"%!PS" in head)


def _gunzipped_head(data: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(data[:65536], _HEAD_BYTES).lstrip(_BLANK)
    except zlib.error:
        return b""


def _has_word_part(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return any(name.startswith("word/document") for name in archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False
