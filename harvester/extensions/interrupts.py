"""Letting a spider close promptly, on Ctrl-C or at a CLOSESPIDER limit."""

import asyncio

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from harvester.extensions.run import RunComponent

_INTERVAL_SECONDS = 0.2


class Interrupts(RunComponent):
    """Scrapy sends no signal as it begins to close, so this looks now and then."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._watch = create_looping_call(self._check)
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def _start(self) -> None:
        self._watch.start(_INTERVAL_SECONDS, now=False)

    def _stop(self) -> None:
        if self._watch.running:
            self._watch.stop()

    def _check(self) -> None:
        engine = self.crawler.engine
        if not engine.running:
            self.run.stop("shutdown")
        elif not self.crawler.crawling:
            # Scrapy overlooks an interrupt that comes while the spider is being opened.
            self._stopping = asyncio.create_task(engine.stop_async())
        # Scrapy 2.19 waits for the items of `start()`, but looks again only after a response.
        slot = engine.scraper.slot
        if slot and slot.closing and not slot.closing.called and slot.is_idle():
            assert self.crawler.spider
            slot.closing.callback(self.crawler.spider)
