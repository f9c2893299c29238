"""What the spiders that fetch from the network share."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler

from harvester.core.config.crawl import CrawlConfig
from harvester.core.items import DocumentItem, ListItem, PipelineItem
from harvester.crawl.plan import Plan, component_settings, scrapy_settings
from harvester.crawl.target import Kind
from harvester.spiders.base import HarvestSpider

if TYPE_CHECKING:
    from harvester.crawl.crawl import Crawl


class LiveSpider(HarvestSpider):
    """Takes `contact` and any key of the [crawl] table as arguments.

    The crawler is imported late, since Scrapy loads every spider for a replay too.
    """

    _crawl: "Crawl | None" = None

    @classmethod
    def argument_names(cls) -> set[str]:
        return super().argument_names() | {"contact", *CrawlConfig.model_fields}

    def configure(self, crawler: Crawler) -> None:
        from harvester.crawl.rendering import find_chromium

        self.config = self.config.with_crawl_options(**vars(self))
        find_chromium(self.config.crawl.render)
        crawler.settings.update(scrapy_settings(self.config), priority="spider")
        for name, components in component_settings().items():
            crawler.settings[name].update(components, priority="spider")

    def plan(self) -> Plan:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[PipelineItem]:
        from harvester.crawl.crawl import Crawl

        self._crawl = Crawl(self, self.plan())
        async for item in self._crawl.items():
            yield item

    def request_full_text(self, url: str, referrer: str) -> None:
        if self._crawl:
            self._crawl.request(url, Kind.DOCUMENT, referrer)

    def request_landing_page(self, url: str, referrer: str) -> None:
        if self._crawl:
            self._crawl.request(url, Kind.LANDING_PAGE, referrer)

    async def record(self, item: ListItem | DocumentItem) -> None:
        if self._crawl:
            await self._crawl.recorder.record(item)

    async def closed(self, reason: str) -> None:
        if self._crawl:
            await self._crawl.close()
