"""A target as a Scrapy request, and what becomes of it."""

from dataclasses import dataclass, field
from typing import Any

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from harvester.catalogue.store.crawl_state import PastVisit
from harvester.core.captures import Exchange
from harvester.core.crawl_targets import PAGES, Kind, Target
from harvester.core.normal_urls import normal_url
from harvester.sources.sites.addresses import canonical_url
from harvester.sources.sites.reading import Reading

PRIORITY_PER_SCORE = 1000


def request_for(url: str, kind: Kind, score: float = 0, **meta: Any) -> Request:
    """`url` must be normal. `meta` may hold the `depth` and `trail` of a Target."""
    priority = round(score * PRIORITY_PER_SCORE)
    return Request(url, priority=priority, meta={"kind": kind, "verbatim_url": True, **meta})


def kind_of(request: Request) -> Kind:
    return Kind(request.meta.get("kind", Kind.PAGE))


def target_of(request: Request) -> Target:
    """Any request has one, also one that somebody else's middleware has made."""
    score, meta = request.priority / PRIORITY_PER_SCORE, request.meta
    way = (meta.get("depth", 0), meta.get("trail", ()))
    return Target(normal_url(request.url), kind_of(request), score, *way, request)


class FetchError(IgnoreRequest):
    """`status` is a word to count by. A `passing` error may be gone on another night."""

    def __init__(self, status: str, reason: str, passing: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.passing = passing

    @staticmethod
    def of(error: BaseException) -> "FetchError":
        """Whatever came out of the downloader, in our words."""
        if isinstance(error, FetchError):
            return error
        if not isinstance(error, IgnoreRequest):
            return FetchError("broken", f"the answer cannot be used: {error!r}")
        if "DOWNLOAD_MAXSIZE" in str(error):
            return FetchError("too-large", "too large once it is decompressed")
        return FetchError("ignored", str(error) or "a middleware has ignored the request")


def stopped() -> FetchError:
    return FetchError("stopped", "the crawl ended first", passing=True)


@dataclass(eq=False)
class Visit:
    """One target, through its redirects and retries, as `meta["visit"]` of each request.

    Middlewares and the spider fill it in; the scheduler reads it when Scrapy is through with it.
    """

    target: Target
    request: Request
    hops: list[Exchange] = field(default_factory=list)
    also_taken: list[str] = field(default_factory=list)
    """The pages that need no visit of their own after this one."""
    past: PastVisit | None = None
    is_unchanged: bool = False
    validators: tuple[str, str, str] | None = None
    """The digest, ETag and Last-Modified, if the same bytes would give the same result."""
    rendered: Response | None = None
    reading: Reading | None = None
    error: FetchError | None = None
    is_lost: bool = False
    """Something of it did not reach the catalogue, so it is not done."""

    @property
    def url(self) -> str:
        """Where it has got to."""
        if (url := self.request.url) == self.target.url:
            return url
        return canonical_url(url) if self.target.kind in PAGES else normal_url(url)


def visit_of(request: Request | None) -> Visit | None:
    """None for a request beside the scheduler, such as that for robots.txt."""
    return request.meta.get("visit") if request else None
