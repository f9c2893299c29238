"""`scrapy crawl crawllog -a path=crawl.log`."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler

from harvester.core.captures import Failure
from harvester.core.errors import UsageError
from harvester.core.normal_urls import normal_url
from harvester.core.sites import parse_sites
from harvester.core.targets import Kind
from harvester.scheduler.visits import request_for
from harvester.sources.sites.plan import logged_documents, plan_for_logs
from harvester.sources.sites.scoring import START
from harvester.spiders.arguments import split_paths
from harvester.spiders.live import LiveSpider


class CrawlLogSpider(LiveSpider):
    """Fetches again the pages and PDFs in the logs at `path`, optionally those of `domain`."""

    name = "crawllog"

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
        self._logged = list(
            logged_documents(self._paths, self._domains, self.config, self._skipped)
        )
        urls = [normal_url(each.url) for each in self._logged if not isinstance(each, Failure)]
        self.plan = plan_for_logs(self._paths, urls, self._domains, self.config)

    async def start(self) -> AsyncIterator[Request]:
        self.run.summary.details["skipped"] = dict(self._skipped)
        for logged in self._logged:
            if isinstance(logged, Failure):
                self.run.summary.add_failure(logged)
            else:
                kind = Kind.DOCUMENT if logged.kind == "pdf" else Kind.PAGE
                yield request_for(normal_url(logged.url), kind, START)
