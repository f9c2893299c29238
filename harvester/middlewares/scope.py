"""Keeping a crawl within its sites, patterns and depth, and away from what was forgotten."""

import math

from scrapy import Request, signals
from scrapy.crawler import Crawler

from harvester.core.crawl_targets import PAGES, Kind
from harvester.core.normal_urls import normal_url, origin_of
from harvester.core.sites import parse_sites
from harvester.middlewares.base import CrawlComponent
from harvester.scheduler.visits import FetchError, kind_of, visit_of


class ScopeMiddleware(CrawlComponent):
    """Like Scrapy's OffsiteMiddleware, it judges a request as it is queued and as it leaves."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._max_depth = max(0, crawler.settings.getint("DEPTH_LIMIT") or math.inf)
        self._script_hosts = parse_sites(self.run.config.crawl.script_hosts)
        self._offsite_documents: set[str] = set()
        self.run.summary.details["offsite_pdfs"] = 0
        crawler.signals.connect(self._on_scheduled, signals.request_scheduled)

    def process_request(self, request: Request) -> None:
        url, visit = normal_url(request.url), visit_of(request)
        if visit and url != visit.target.url:
            if not self._may_fetch(url, kind_of(request)):
                raise FetchError("off-site", f"it redirects to {request.url}, outside the crawl")
        elif "site" in request.meta:
            if self.run.exclusions.excludes_url(url):
                raise FetchError("excluded", "'harvester forget' excludes it")
        elif not request.meta.get("allow_offsite"):
            self._check(request)

    def _on_scheduled(self, request: Request) -> None:
        # A start page or a redirect is judged as it leaves, so that its errback hears of it.
        if not ("site" in request.meta or visit_of(request) or request.meta.get("allow_offsite")):
            self._check(request)

    def _check(self, request: Request) -> None:
        url, kind = normal_url(request.url), kind_of(request)
        is_deep = kind in (*PAGES, Kind.SITEMAP) and request.meta.get("depth", 0) > self._max_depth
        is_left_out = kind in PAGES and not self.scope.includes(url)
        if is_deep or is_left_out or not self._may_fetch(url, kind):
            raise FetchError("out-of-scope", "it is outside the crawl")

    def _may_fetch(self, url: str, kind: Kind) -> bool:
        if not url or self.scope.excludes(url) or self.run.exclusions.excludes_url(url):
            return False
        if self.scope.covers(origin := origin_of(url)):
            return True
        if kind is not Kind.DOCUMENT:
            return kind is Kind.RESOURCE and any(s.covers(origin) for s in self._script_hosts)
        if not self.run.config.crawl.offsite_pdfs:
            self._offsite_documents.add(url)
            self.run.summary.details["offsite_pdfs"] = len(self._offsite_documents)
        return self.run.config.crawl.offsite_pdfs
