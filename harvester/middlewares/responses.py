"""What a response and its headers mean to a crawl."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.http import Headers, Response

from harvester.core.captures import Capture, Exchange, Provenance

PASSED_OVER = "passed-over"
"""The flag of a response whose body was not wanted."""


def has_body(response: Response) -> bool:
    return response.status in (200, 203) and PASSED_OVER not in response.flags


def is_passing_error(response: Response) -> bool:
    return response.status >= 500 or response.status in (408, 429)


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode(errors="surrogateescape")


def date_header(response: Response, name: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(header(response, name))
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def server_time(response: Response) -> datetime:
    return date_header(response, "Date") or datetime.now(UTC)


def robots_tags(response: Response) -> tuple[str, ...]:
    return tuple(value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag"))


def time_of(request: Request, response: Response) -> datetime:
    """When the server answered, which for Scrapy's HTTP cache may be long ago."""
    if "cached" in response.flags and (stored := request.meta.get("cache_timestamp")):
        return datetime.fromtimestamp(stored, UTC)
    time: datetime = request.meta.setdefault("answer_time", datetime.now(UTC))
    return time


def capture_of(url: str, request: Request, response: Response) -> Capture:
    content_type = header(response, "Content-Type").encode(errors="replace").decode()
    provenance = Provenance(url, time_of(request, response))
    return Capture(provenance, content_type, response.body, robots_tags(response))


def exchange_of(url: str, request: Request, response: Response) -> Exchange:
    headers, asked = _pairs(response.headers), _pairs(request.headers)
    address = str(response.ip_address) if response.ip_address else None
    time = time_of(request, response)
    return Exchange(url, time, response.status, headers, response.body, asked, address)


def _pairs(headers: Headers) -> list[tuple[str, str]]:
    return [
        (name.decode("latin-1"), value.decode(errors="replace"))
        for name, values in headers.items()
        for value in values
    ]
