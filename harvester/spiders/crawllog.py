"""`scrapy crawl crawllog -a path=crawl.log`."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler

from harvester.core.captures import Failure
from harvester.core.crawl_targets import Kind
from harvester.core.errors import UsageError
from harvester.core.normal_urls import normal_url
from harvester.core.sites import parse_sites
from harvester.scheduler.visits import request_for
from harvester.sources.crawl_logs.refetching import logged_documents, scope_of_log
from harvester.sources.sites.scoring import START
from harvester.spiders.arguments import split_paths
from harvester.spiders.live import LiveSpider


class CrawlLogSpider(LiveSpider):
    """Fetches again the pages and PDFs in the logs at `path`, optionally those of `domain`."""

    name = "crawllog"
    follows_links = False

    def __init__(
        self,
        path: str | Sequence[str | Path] = (),
        domain: str | Sequence[str] = (),
        **arguments: Any,
    ) -> None:
        super().__init__(**arguments)
        self._paths = [Path(location).expanduser() for location in split_paths(path)]
        if not self._paths:
            raise UsageError("name a crawl log: -a path=FILE")
        self._domains = parse_sites(domain)
        self._skipped: Counter[str] = Counter()

    def configure(self, crawler: Crawler) -> None:
        super().configure(crawler)
        crawl = self.config.crawl
        self._logged = list(logged_documents(self._paths, self._domains, crawl, self._skipped))
        urls = [normal_url(each.url) for each in self._logged if not isinstance(each, Failure)]
        self.scope = scope_of_log(urls, self._domains, crawl)
        self.job = " ".join([self.name, *sorted(str(path.absolute()) for path in self._paths)])

    async def start(self) -> AsyncIterator[Request]:
        self.run.summary.details["skipped"] = dict(self._skipped)
        for logged in self._logged:
            if isinstance(logged, Failure):
                self.run.summary.add_failure(logged)
            else:
                kind = Kind.DOCUMENT if logged.kind == "pdf" else Kind.PAGE
                yield request_for(normal_url(logged.url), kind, START)
