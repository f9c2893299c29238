"""Running spiders from Python. Twisted's reactor starts once per process, and so do these."""

import asyncio
import signal
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, cast

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from harvester.core.config.model import Config
from harvester.core.errors import HarvesterError
from harvester.core.summary import Summary
from harvester.spiders.base import HarvestSpider

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM)
_STARTING_POLL_SECONDS = 0.01


class Job(NamedTuple):
    """A spider's name, and what `scrapy crawl` would pass as `-a`."""

    spider: str
    arguments: Mapping[str, Any]


def run_spiders(
    config: Config,
    jobs: Sequence[Job],
    on_start: Callable[[Summary], None] = lambda summary: None,
) -> list[Summary | HarvesterError]:
    """Run the jobs in turn. One that cannot start gives its error; an interrupt ends them all.

    `on_start` receives each summary while it is still being filled in.
    """
    settings = Settings()
    settings.setmodule("harvester.settings", priority="project")
    settings.set("LOG_LEVEL", "ERROR", priority="project")
    # Scrapy would otherwise import all of its extensions and our spiders, and all that they need.
    settings["EXTENSIONS_BASE"] = {}
    settings["SPIDER_MODULES"] = sorted({f"harvester.spiders.{job.spider}" for job in jobs})
    process = AsyncCrawlerProcess(settings)
    crawlers = [
        (process.create_crawler(job.spider), {**job.arguments, "config": config}) for job in jobs
    ]
    return drive(process, crawlers, on_start)


def drive(
    process: AsyncCrawlerProcess,
    crawlers: Sequence[tuple[Crawler, Mapping[str, Any]]],
    on_start: Callable[[Summary], None],
) -> list[Summary | HarvesterError]:
    """Run crawlers, each with its spider's arguments, one after the other.

    The first interrupt lets the running spider store what it has; the second ends the process.
    """
    from twisted.internet import reactor

    results: list[Summary | HarvesterError] = []
    loop = asyncio.get_event_loop()
    interrupts: list[asyncio.Task[None]] = []

    async def stop() -> None:
        # Scrapy forgets a stop that comes before its engine runs.
        while not all(crawler.crawling and crawler.engine.running for crawler in process.crawlers):
            await asyncio.sleep(_STARTING_POLL_SECONDS)
        await process.stop()

    def interrupt() -> None:
        for number in _INTERRUPTS:
            signal.signal(number, signal.SIG_DFL)
        interrupts.append(loop.create_task(stop()))

    def announce(spider: HarvestSpider) -> None:
        on_start(spider.run.summary)

    async def run_all() -> None:
        for number in _INTERRUPTS:
            loop.add_signal_handler(number, interrupt)
        for crawler, arguments in takewhile(lambda _: not interrupts, crawlers):
            crawler.signals.connect(announce, signals.spider_opened)
            try:
                await process.crawl(crawler, **arguments)
                run = cast(HarvestSpider, crawler.spider).run
                results.append(run.error or run.summary)
            except HarvesterError as error:
                results.append(error)
        await asyncio.gather(*interrupts)
        for number in _INTERRUPTS:
            loop.remove_signal_handler(number)

    task = loop.create_task(run_all())
    task.add_done_callback(lambda _: cast(Any, reactor).stop())
    process.start(stop_after_crawl=False, install_signal_handlers=False)
    task.result()
    return results
