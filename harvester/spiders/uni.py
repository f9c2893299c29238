"""`scrapy crawl uni -a domain=example.edu`."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, signals
from scrapy.crawler import Crawler

from harvester.core.captures import Failure
from harvester.core.crawl_targets import Kind
from harvester.core.errors import UsageError
from harvester.core.normal_urls import normal_url, origin_of
from harvester.core.sites import Site, parse_sites
from harvester.middlewares.robots import RobotsRules
from harvester.scheduler.visits import FetchError, Visit, request_for
from harvester.sources.sites.addresses import canonical_url, kind_by_extension
from harvester.sources.sites.scope import Scope
from harvester.sources.sites.scoring import KNOWN_LIST, SECOND_LOOK, SITEMAP, START
from harvester.spiders.live import LiveSpider

_REFUSALS = ("disallowed", "host-skipped", "excluded")


class UniSpider(LiveSpider):
    """Explores `domain`: one or several domains, hosts with a port, or start URLs."""

    name = "uni"

    def __init__(self, domain: str | Sequence[str] = (), **arguments: Any) -> None:
        super().__init__(**arguments)
        self._domain = domain
        self._errors: dict[Site, list[FetchError]] = {}

    def configure(self, crawler: Crawler) -> None:
        super().configure(crawler)
        self._sites = parse_sites(self._domain or self.config.crawl.sites)
        if not self._sites:
            raise UsageError("name a domain to crawl, or set crawl.sites in harvester.toml")
        self.scope = Scope(self.config.crawl, self._sites, named=self._sites)
        self.job = " ".join([self.name, *sorted(site.start_urls[0] for site in self._sites)])

    async def start(self) -> AsyncIterator[Request]:
        self.crawler.signals.connect(self._ask_for_sitemaps, signals.robots_parsed)
        for site in self._sites:
            yield _entrance(site, 0)
        for known in self.scheduler.memory.lists:
            url = normal_url(known.url)
            score = KNOWN_LIST if known.entries > 1 else SECOND_LOOK
            depth = 1 if known.depth is None else known.depth
            yield request_for(url, kind_by_extension(url) or Kind.BIBLIOGRAPHY, score, depth=depth)

    def give_up(self, visit: Visit, error: BaseException) -> Iterator[Request]:
        """A site is entered at the first of its start addresses that answers."""
        yield from super().give_up(visit, error)
        site: Site | None = visit.request.meta.get("site")
        if not site or not visit.error or self.run.stop_reason:
            return
        visit.is_lost = True
        errors = self._errors.setdefault(site, [])
        errors.append(visit.error)
        if len(errors) < len(site.start_urls) and visit.error.status not in _REFUSALS:
            # That this address does not answer is no news, unless none does.
            self.scheduler.hosts.skipped.pop(str(origin_of(visit.target.url)), None)
            yield _entrance(site, len(errors))
        else:
            telling = min(errors, key=lambda error: error.status in ("unreachable", "timeout"))
            self.run.summary.add_failure(Failure(site.name, telling.status, telling.reason))
            self.run.summary.complete = False

    def _ask_for_sitemaps(self, robotparser: RobotsRules, request: Request) -> None:
        if not self.scope.covers(origin := origin_of(request.url)):
            return
        named = []
        for sitemap in robotparser.sitemaps:
            with suppress(ValueError):
                url = canonical_url(urljoin(f"{origin}/", sitemap))
                named += [url] if url and self.scope.admits(url) else []
        for url in named or [f"{origin}/sitemap.xml"]:
            self.crawler.engine.crawl(request_for(url, Kind.SITEMAP, SITEMAP, depth=1))


def _entrance(site: Site, number: int) -> Request:
    url = canonical_url(site.start_urls[number])
    request = request_for(url, kind_by_extension(url) or Kind.PAGE, START, depth=0, site=site)
    return request.replace(dont_filter=True)
