"""Which records are worth decoding, judged by their heads alone."""

import re
from dataclasses import dataclass
from enum import StrEnum

from harvester.core.urls import is_within, site_of
from harvester.sources.archives.records import ArchiveRecord
from harvester.sources.archives.responses import Response, response_in

DEFAULT_MAX_BYTES = 100_000_000

HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})
PDF_TYPES = frozenset({"application/pdf", "application/x-pdf"})
_DOCUMENT_TYPES = PDF_TYPES | {
    "application/postscript",
    "application/msword",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "application/rtf",
    "text/rtf",
}
_DOCUMENT_NAME = re.compile(r"\.(?:pdf|ps|ps\.gz|docx?|rtf)(?:$|[?#&;\"])", re.IGNORECASE)
_BIBLIOGRAPHY_NAME = re.compile(r"\.(?:bib|bibtex|ris)(?:$|[?#&;\"])", re.IGNORECASE)
_HTML_START = re.compile(rb"<(?:!doctype html|html)", re.IGNORECASE)
_NEVER_TEXT = ("image/", "video/", "audio/", "font/")
_SNIFFED_BYTES = 64
_LONGEST_HTTP_HEAD = 1 << 16


class Content(StrEnum):
    PAGE = "page"
    DOCUMENT = "document"
    BIBLIOGRAPHY = "bibliography"


@dataclass(frozen=True, slots=True)
class Selection:
    """`domains` cover their subdomains, and any port unless they name one; none means all."""

    domains: tuple[str, ...] = ()
    max_bytes: int = DEFAULT_MAX_BYTES

    def covers(self, url: str) -> bool:
        if not self.domains:
            return True
        site = site_of(url)
        host = site.rpartition(":")[0]
        return any(is_within(site, domain) or is_within(host, domain) for domain in self.domains)

    def needs_block(self, record: ArchiveRecord) -> bool:
        if record.length > self.max_bytes + _LONGEST_HTTP_HEAD or not self.covers(record.url):
            return False
        response = response_in(record)
        return bool(response and response.status == 200 and content_of(response))


def content_of(response: Response) -> Content | None:
    """What the body is likely to be. Servers mislabel downloads, so names and bytes count too."""
    media_type = response.media_type
    start = response.record.block[response.body_start : response.body_start + _SNIFFED_BYTES]
    if media_type in HTML_TYPES:
        return Content.DOCUMENT if start.startswith(b"%PDF-") else Content.PAGE
    if media_type in _DOCUMENT_TYPES:
        return Content.DOCUMENT
    if media_type.startswith(_NEVER_TEXT):
        return None
    names = f'{response.record.url}"{response.fields.get("content-disposition", "")}'
    if b"%PDF-" in start or _DOCUMENT_NAME.search(names):
        return Content.DOCUMENT
    if "bibtex" in media_type or _BIBLIOGRAPHY_NAME.search(names):
        return Content.BIBLIOGRAPHY
    return Content.PAGE if "/" not in media_type and _HTML_START.search(start) else None
