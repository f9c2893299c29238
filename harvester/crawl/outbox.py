"""Handing items to Scrapy's pipelines, and learning what became of them."""

import asyncio
from collections.abc import AsyncIterator

from scrapy import signals
from scrapy.crawler import Crawler

from harvester.core.items import PipelineItem


class Outbox:
    def __init__(self, crawler: Crawler) -> None:
        self._queue: asyncio.Queue[PipelineItem | None] = asyncio.Queue()
        self._outcomes: dict[int, asyncio.Future[bool]] = {}
        crawler.signals.connect(self._on_stored, signals.item_scraped)
        crawler.signals.connect(self._on_lost, signals.item_dropped)
        crawler.signals.connect(self._on_lost, signals.item_error)

    async def send(self, item: PipelineItem) -> bool:
        """Waits until the item has passed the pipelines. Returns whether it is stored."""
        outcome = self._outcomes[id(item)] = asyncio.Future[bool]()
        self._queue.put_nowait(item)
        return await outcome

    def close(self) -> None:
        self._queue.put_nowait(None)

    async def items(self) -> AsyncIterator[PipelineItem]:
        while item := await self._queue.get():
            yield item

    def _on_stored(self, item: PipelineItem) -> None:
        self._resolve(item, stored=True)

    def _on_lost(self, item: PipelineItem) -> None:
        self._resolve(item, stored=False)

    def _resolve(self, item: PipelineItem, stored: bool) -> None:
        outcome = self._outcomes.pop(id(item), None)
        if outcome and not outcome.done():
            outcome.set_result(stored)
