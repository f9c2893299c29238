"""What all pipelines share."""

from typing import Self, cast

from scrapy.crawler import Crawler

from harvester.spiders.base import HarvestSpider


class Pipeline:
    def __init__(self, spider: HarvestSpider) -> None:
        self.spider = spider
        self.run = spider.run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(HarvestSpider, crawler.spider))
