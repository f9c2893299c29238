"""`scrapy crawl warc -a path=... -a domain=...`: a harvest from web archives, offline."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from harvester.core.errors import HarvesterError
from harvester.core.items import PipelineItem
from harvester.crawl.scope import parse_sites
from harvester.sources.replay.replay import Order, Replay
from harvester.spiders.arguments import flag, split_paths
from harvester.spiders.base import HarvestSpider


class WarcSpider(HarvestSpider):
    """Replays the archives at `path`, optionally only the captures of `domain`."""

    name = "warc"

    def __init__(
        self,
        path: str | Sequence[str] = (),
        domain: str | Sequence[str] = (),
        scheduler: str | None = None,
        restart: bool | str = False,
        **arguments: Any,
    ) -> None:
        super().__init__(**arguments)
        self._locations = split_paths(path)
        self._domains = tuple(
            f"{site.domain}:{site.port}" if site.port else site.domain
            for site in parse_sites(domain)
        )
        self._scheduler = scheduler
        self._restart = flag("restart", restart)
        self._settled = asyncio.Semaphore(0)

    def configure(self, crawler: Crawler) -> None:
        # No request is ever made, so nothing that could make one is loaded.
        for setting in ("DOWNLOAD_HANDLERS", "DOWNLOADER_MIDDLEWARES"):
            crawler.settings[setting].clear()
            crawler.settings[f"{setting}_BASE"].clear()
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(self._on_item_settled, signal)

    async def start(self) -> AsyncIterator[PipelineItem]:
        order = Order(
            self._locations or (str(self.config.warcs_folder),),
            self._domains,
            self._scheduler or self.config.replay.scheduler,
            self._restart,
        )
        try:
            async with aclosing(Replay(self.run, order).batches()) as batches:
                async for batch in batches:
                    for item in batch:
                        yield item
                    # Scrapy takes items as fast as they come; waiting keeps memory level.
                    for _ in batch:
                        await self._settled.acquire()
                    if not self.run.summary.complete:
                        return
        except (HarvesterError, OSError) as error:
            self.abort(error)

    def _on_item_settled(self) -> None:
        self._settled.release()
