"""`scrapy crawl crawllog -a path=crawl.log`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harvester.core.errors import UsageError
from harvester.crawl.logged import plan_from_logs
from harvester.crawl.plan import Plan
from harvester.crawl.scope import parse_sites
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

    def plan(self) -> Plan:
        plan, failures = plan_from_logs(self._paths, self._domains, self.config)
        for failure in failures:
            self.run.summary.add_failure(failure)
        return plan
