"""A server's answer, and what its headers mean to a crawl."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Headers, Response

from harvester.core.captures import Capture, Exchange, Provenance
from harvester.crawl.handler import PASSED_OVER
from harvester.crawl.robots import Directives, read_directives
from harvester.crawl.urls import normal_url

_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    time: datetime
    request: Request
    response: Response

    @property
    def status(self) -> int:
        return self.response.status

    @property
    def has_body(self) -> bool:
        return PASSED_OVER not in self.response.flags

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECTS and bool(self.header("Location"))

    @property
    def location(self) -> str:
        """Where a redirect leads; empty if that is no web address."""
        try:
            return normal_url(urljoin(self.url, self.header("Location")))
        except ValueError:
            return ""

    @property
    def robots_tags(self) -> list[str]:
        return [value.decode("latin-1") for value in self.response.headers.getlist("X-Robots-Tag")]

    @property
    def directives(self) -> Directives:
        return read_directives(self.robots_tags)

    @property
    def retry_after(self) -> float | None:
        value = self.header("Retry-After").strip()
        if value.isascii() and value.isdigit():
            return float(value)
        moment = _parse_date(value)
        now = _parse_date(self.header("Date")) or self.time
        return max(0, (moment - now).total_seconds()) if moment else None

    @property
    def etag(self) -> str:
        value = self.header("ETag")
        return value if value.isascii() and value.isprintable() else ""

    @property
    def last_modified(self) -> str:
        """Empty if the page could change again within the same second (RFC 9110, 8.8.2.2)."""
        value = self.header("Last-Modified")
        modified = _parse_date(value) if value.isascii() and value.isprintable() else None
        now = _parse_date(self.header("Date")) or self.time
        return value if modified and (now - modified).total_seconds() >= 1 else ""

    def header(self, name: str) -> str:
        return (self.response.headers.get(name) or b"").decode(errors="surrogateescape")

    def capture(self) -> Capture:
        content_type = self.header("Content-Type").encode(errors="replace").decode()
        return Capture(Provenance(self.url, self.time), content_type, self.response.body)

    def exchange(self) -> Exchange:
        address = self.response.ip_address
        return Exchange(
            self.url,
            self.time,
            self.status,
            _pairs(self.response.headers),
            self.response.body,
            _pairs(self.request.headers),
            str(address) if address else None,
        )


def _pairs(headers: Headers) -> list[tuple[str, str]]:
    return [
        (name.decode("latin-1"), value.decode(errors="replace"))
        for name, values in headers.items()
        for value in values
    ]


def _parse_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
