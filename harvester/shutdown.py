"""A Scrapy extension that lets a spider close while items from `start()` are in the pipelines.

Scrapy 2.19 waits for those items, but looks again only when a response has been dealt with. Our
spiders have no callbacks, so Ctrl-C or a CLOSESPIDER limit would then wait for ever.
"""

from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

_INTERVAL_SECONDS = 0.2


class CloseWhenDrained:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._watch = create_looping_call(self._check)
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        self._watch.start(_INTERVAL_SECONDS, now=False)

    def _stop(self) -> None:
        if self._watch.running:
            self._watch.stop()

    def _check(self) -> None:
        slot = self._crawler.engine.scraper.slot
        if slot and slot.closing and not slot.closing.called and slot.is_idle():
            assert self._crawler.spider
            slot.closing.callback(self._crawler.spider)
