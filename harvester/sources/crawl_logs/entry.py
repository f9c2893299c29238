"""One fetch, as a crawl log reports it."""

import mimetypes
from dataclasses import dataclass
from typing import Literal

from harvester.core.urls import is_web_url
from harvester.sources.archives.selection import HTML_TYPES, PDF_TYPES

# Servers send PDFs under these types, too; the URL then decides.
_VAGUE_TYPES = frozenset(
    {
        "application/octet-stream",
        "binary/octet-stream",
        "application/download",
        "application/x-download",
        "application/force-download",
    }
)
_SCRIPT_SUFFIXES = frozenset({"php", "asp", "aspx", "jsp", "cfm", "cgi", "pl", "py", "shtml"})
# Python's own table, so that the result does not depend on the machine's /etc/mime.types.
_TYPES_BY_SUFFIX = mimetypes.MimeTypes().types_map[True] | dict.fromkeys(
    [".gz", ".tgz", ".bz2", ".woff", ".woff2", ".ttf", ".otf", ".webp", ".docx", ".pptx", ".xlsx"],
    "application/octet-stream",
)
_PARTIAL_OR_EMPTY = frozenset({204, 205, 206})


@dataclass(frozen=True, slots=True)
class LogEntry:
    """`status` is an HTTP status or a crawler's own code; `media_type` is None if not logged."""

    url: str
    status: int
    media_type: str | None = None
    truncated: bool = False

    @property
    def kind(self) -> Literal["html", "pdf"] | None:
        """By the logged type, or else by the URL."""
        if self.media_type is None:
            return _kind_by_suffix(self.url)
        if self.media_type in _VAGUE_TYPES:
            return "pdf" if _kind_by_suffix(self.url) == "pdf" else None
        return _kind_by_type(self.media_type)

    @property
    def reason_to_skip(self) -> str:
        """Empty if a page or PDF was fetched over HTTP, successfully and completely."""
        if not is_web_url(self.url):
            return "not-http"
        if not 200 <= self.status < 300:
            return "not-fetched"
        if self.kind is None:
            return "other-type"
        return "incomplete" if self.truncated or self.status in _PARTIAL_OR_EMPTY else ""


def logged_type(value: object) -> str | None:
    """A media type without its parameters; None for the words that logs use for "unknown"."""
    media_type = str(value).partition(";")[0].strip().lower()
    return media_type if "/" in media_type else None


def _kind_by_type(media_type: str) -> Literal["html", "pdf"] | None:
    if media_type in HTML_TYPES:
        return "html"
    return "pdf" if media_type in PDF_TYPES else None


def _kind_by_suffix(url: str) -> Literal["html", "pdf"] | None:
    path = url.partition("#")[0].partition("?")[0].partition("://")[2].partition("/")[2]
    _, dot, suffix = path.rpartition("/")[2].partition(";")[0].lower().rpartition(".")
    if not dot or suffix in _SCRIPT_SUFFIXES:
        return "html"
    return _kind_by_type(_TYPES_BY_SUFFIX.get(f".{suffix}", "text/html"))
