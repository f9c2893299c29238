"""What the parts of a live crawl share."""

from typing import Any, cast

from scrapy.crawler import Crawler

from harvester.extensions.run import RunComponent
from harvester.scheduler.scheduler import FocusedScheduler
from harvester.sources.sites.plan import Plan


class CrawlComponent(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.plan: Plan = cast(Any, crawler.spider).plan

    @property
    def scheduler(self) -> FocusedScheduler:
        return cast(FocusedScheduler, self.crawler.engine.scheduler)
