"""One live crawl: starting visits as hosts become ready, within the budgets."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from harvester.core.captures import Failure
from harvester.core.errors import HarvesterError
from harvester.core.items import PipelineItem
from harvester.core.summary import MAX_LISTED
from harvester.crawl import warnings
from harvester.crawl.failures import FetchError
from harvester.crawl.fetcher import Fetcher
from harvester.crawl.focus import START, Focus
from harvester.crawl.frontier import Frontier
from harvester.crawl.host import Hosts
from harvester.crawl.links import kind_by_extension
from harvester.crawl.memory import Memory
from harvester.crawl.outbox import Outbox
from harvester.crawl.plan import Plan
from harvester.crawl.recording import Recorder
from harvester.crawl.rendering import Renderer
from harvester.crawl.reply import Reply
from harvester.crawl.robots import RobotsRules
from harvester.crawl.scope import Site
from harvester.crawl.target import Kind, Lead, Target
from harvester.crawl.urls import Origin, normal_url, origin_of
from harvester.crawl.visit import NotStoredError, Visit
from harvester.sources.archives.writer import WarcWriter
from harvester.spiders.base import HarvestSpider

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 1
_POLL_SECONDS = 0.25
_UNCOUNTED = (Kind.DOCUMENT, Kind.SITEMAP)
_NOT_ASKED = ("disallowed", "host-skipped")


class Crawl:
    """Scrapy's scheduler would hand requests to the downloader long before their host is free.

    Choosing at the last moment instead is what lets a page just read change what comes next.
    """

    def __init__(self, spider: HarvestSpider, plan: Plan) -> None:
        crawler, config = spider.crawler, spider.config.crawl
        settings = crawler.settings
        self.plan = plan
        self.run = spider.run
        self.route = spider.route
        self._spider = spider
        self._hosts = Hosts(
            settings.getfloat("DOWNLOAD_DELAY"), settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        )
        self.frontier = Frontier(self._hosts, frugal=config.max_pages is not None)
        self.focus = Focus(
            self.frontier,
            plan.scope,
            self.run.exclusions.excludes_url,
            settings.getint("DEPTH_LIMIT") or config.max_depth,
            config.offsite_pdfs,
        )
        self.fetcher = Fetcher(crawler, self._hosts, plan.scope, self._on_rules)
        self.memory = Memory(self.run, plan.name)
        self.outbox = Outbox(crawler)
        warc = WarcWriter(
            spider.config.warcs_folder,
            {
                "operator": spider.config.contact,
                "http-header-user-agent": settings["USER_AGENT"],
                "robots": "obey" if settings.getbool("ROBOTSTXT_OBEY") else "ignore",
            },
        )
        self.recorder = Recorder(warc, self.run.exclusions)
        self._renderer = Renderer.if_available(crawler, config, self.fetcher, self.focus)
        self.unrendered: list[str] = []
        self._max_visits = settings.getint("CONCURRENT_REQUESTS") or math.inf
        self._pages_left = (config.max_pages or math.inf) - len(plan.sites)
        self._deadline = time.monotonic() + config.max_hours * 3600
        self._visits: set[asyncio.Task[None]] = set()
        self._collected: list[tuple[str, list[Lead]]] = []
        self._changed = asyncio.Event()
        self._dispatcher: asyncio.Task[None] | None = None

    async def items(self) -> AsyncIterator[PipelineItem]:
        """Run the crawl. An item counts as stored when Scrapy says so, and no earlier."""
        self._dispatcher = asyncio.create_task(self._guarded(self._work(), self.plan.name))
        self._dispatcher.add_done_callback(lambda _: self.outbox.close())
        try:
            async for item in self.outbox.items():
                yield item
        finally:
            await self._stop()

    async def close(self) -> None:
        await self._stop()
        self.recorder.close()
        # A checkpoint that cannot be stored only means that its pages are fetched again.
        with suppress(HarvesterError):
            await self.memory.save(self.frontier.changes)
        if self._renderer:
            await self._renderer.close()
        self._report()

    def request(self, url: str, kind: Kind, referrer: str) -> None:
        """A pipeline asks for a link of the list at `referrer`."""
        if url := normal_url(url):
            for source, leads in self._collected:
                if source == referrer:
                    leads.append(Lead(url, kind, 0))

    @contextmanager
    def collecting_leads(self, referrer: str) -> Iterator[list[Lead]]:
        entry: tuple[str, list[Lead]] = (referrer, [])
        self._collected.append(entry)
        try:
            yield entry[1]
        finally:
            self._collected = [other for other in self._collected if other is not entry]

    async def render(self, reply: Reply) -> Reply | None:
        """The page as its scripts build it; None if we cannot render it."""
        if self._renderer:
            try:
                return await self._renderer.render(reply)
            except FetchError as error:
                self.run.summary.add_problem(error.at(reply.url))
        return None

    async def _work(self) -> None:
        lists = await self.memory.load_lists(self.plan.scope)
        self.frontier.restore(
            progress
            for progress in await self.memory.load_progress()
            if progress.done_until or self.focus.admits(progress.target)
        )
        for target in filter(self.focus.admits, self.plan.targets):
            self.frontier.add(target)
        if self.plan.explores:
            self.focus.add_known_lists(lists)
        for site in self.plan.sites:
            self._start(self._enter(site), site.name)
        await self._dispatch()
        await self._stop_visits()
        await self.memory.save(self.frontier.changes)
        finished = not (self.frontier or self._out_of_time)
        await self.memory.end_night(finished)
        if not finished:
            self.run.summary.complete = False
            self.run.summary.warnings.append(
                f"the {'time' if self._out_of_time else 'page'} budget is used up with "
                f"{len(self.frontier):,} addresses waiting; the same command goes on from there"
            )

    async def _dispatch(self) -> None:
        next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
        while not self._out_of_time:
            if time.monotonic() > next_checkpoint:
                await self.memory.save(self.frontier.changes)
                next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS
            busy = self._awaits_last_pages() or len(self._visits) >= self._max_visits
            backing_out = busy or self._spider.crawler.engine.needs_backout()
            choice = _POLL_SECONDS if backing_out else self.frontier.choose()
            if isinstance(choice, Target):
                self._pages_left -= choice.kind not in _UNCOUNTED
                self._hosts.of(choice.url).claims += 1
                self._start(self._visit(choice), choice.url)
            elif choice is None and not self._visits:
                return
            else:
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(choice or math.inf, _POLL_SECONDS)):
                        await self._changed.wait()

    def _awaits_last_pages(self) -> bool:
        """The budget is used up only when its last pages were really asked for."""
        if self._pages_left > 0 or self.frontier.only_documents:
            return False
        if any(host.claims for host in self._hosts.values()):
            return True
        self.frontier.stop_pages()
        return False

    @property
    def _out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def _start(self, visit: Coroutine[Any, Any, None], source: str) -> None:
        task = asyncio.create_task(self._guarded(visit, source))
        self._visits.add(task)

        def on_done(_: object) -> None:
            visit.close()  # It has never run if the task was cancelled at once.
            self._visits.discard(task)
            self._changed.set()

        task.add_done_callback(on_done)

    async def _visit(self, target: Target) -> None:
        visit = Visit(self, target)
        try:
            try:
                reply = await visit.fetch()
            finally:
                self._hosts.of(target.url).claims -= 1
                self._changed.set()
            await visit.settle(reply)
        except NotStoredError:
            return
        except FetchError as error:
            if error.status in _NOT_ASKED:
                self._pages_left += target.kind not in _UNCOUNTED
            # Most sitemaps are only guessed.
            if target.kind is not Kind.SITEMAP:
                self.run.summary.add_problem(error.at(target.url))
            if error.passing:
                self.frontier.postpone(target)
                return
        visit.finish()

    async def _enter(self, site: Site) -> None:
        """Visit the first of the site's start addresses that answers."""
        errors: dict[Origin, FetchError] = {}
        for url in site.start_urls:
            if self.run.exclusions.excludes_url(url):
                errors[origin_of(url)] = FetchError("excluded", "'harvester forget' excludes it")
                break
            visit = Visit(self, Target(url, kind_by_extension(url) or Kind.PAGE, START))
            self.frontier.take(url, visit.target.kind)
            try:
                with suppress(NotStoredError):
                    await visit.settle(await visit.fetch())
                    visit.finish()
            except FetchError as error:
                errors[origin_of(url)] = error
                if error.status in _NOT_ASKED:
                    break
            else:
                for origin in errors:
                    self.fetcher.skipped.pop(origin, None)
                return
        telling = min(errors.values(), key=lambda error: error.status in ("unreachable", "timeout"))
        self.run.summary.add_failure(telling.at(site.name))
        self.run.summary.complete = False

    async def _guarded(self, work: Coroutine[Any, Any, None], source: str) -> None:
        try:
            await work
        except (HarvesterError, OSError) as error:
            self._spider.abort(error)
            self._cancel()
        except Exception as error:
            # A fault of ours on one page must not cost the rest of the night.
            logger.exception("Unexpected error at %s", source)
            self.run.summary.add_failure(Failure(source, "error", repr(error)))

    def _on_rules(self, origin: Origin, rules: RobotsRules) -> None:
        if self.plan.explores:
            self.focus.add_sitemaps(origin, rules)

    def _cancel(self) -> None:
        if self._dispatcher:
            self._dispatcher.cancel()

    async def _stop(self) -> None:
        self._cancel()
        await self._stop_visits()

    async def _stop_visits(self) -> None:
        for task in self._visits:
            task.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)

    def _report(self) -> None:
        summary = self.run.summary
        skipped = {str(origin): reason for origin, reason in self.fetcher.skipped.items()}
        summary.details |= {
            "requests": self.fetcher.requests,
            "bytes": self.fetcher.bytes,
            "waiting": len(self.frontier),
            "given_up": self.frontier.given_up,
            "offsite_pdfs": len(self.focus.offsite_documents),
            "hosts_skipped": skipped,
            "needs_rendering": self.unrendered[:MAX_LISTED],
        }
        summary.warnings += warnings.about_hosts(skipped)
        summary.warnings += warnings.about_scripts(self.unrendered, bool(self._renderer))
