"""`scrapy crawl crawllog -a path=crawl.log`."""

from collections.abc import Sequence
from pathlib import Path

from scrapy.crawler import Crawler

from harvester.crawl.logged import plan_from_logs
from harvester.crawl.plan import Plan
from harvester.crawl.scope import parse_sites
from harvester.errors import UsageError
from harvester.spiders.base import split_paths
from harvester.spiders.live import LiveSpider


class CrawlLogSpider(LiveSpider):
    """Fetches again the pages and PDFs in the logs at `path`, optionally those of `domain`."""

    name = "crawllog"
    path: str | Sequence[str | Path] = ()
    domain: str | Sequence[str] = ()

    def configure(self, crawler: Crawler) -> None:
        self._paths = [Path(path).expanduser() for path in split_paths(self.path)]
        if not self._paths:
            raise UsageError("name a crawl log: -a path=FILE")
        self._domains = parse_sites(self.domain)
        super().configure(crawler)

    def plan(self) -> Plan:
        plan, failures = plan_from_logs(self._paths, self._domains, self.config)
        for failure in failures:
            self.run.summary.add_failure(failure)
        return plan
