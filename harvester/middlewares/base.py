"""What the parts of a live crawl share."""

from typing import Any, cast

from scrapy.crawler import Crawler

from harvester.extensions.run import RunComponent
from harvester.scheduler.scheduler import FocusedScheduler
from harvester.sources.sites.scope import Scope


class CrawlComponent(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.scope: Scope = cast(Any, crawler.spider).scope

    @property
    def scheduler(self) -> FocusedScheduler:
        return cast(FocusedScheduler, self.crawler.engine.scheduler)
