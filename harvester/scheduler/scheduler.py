"""Scrapy's scheduler for a live crawl: best first, within the budgets, and resumable."""

import asyncio
import math
import secrets
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.job import job_dir
from twisted.internet.defer import Deferred

from harvester.catalogue.store.availability import note_unavailable
from harvester.catalogue.store.crawl_state import PastVisit
from harvester.core.captures import Failure
from harvester.core.crawl_targets import ENTRY_LINKS, Kind, Outlook, Target
from harvester.core.errors import HarvesterError
from harvester.extensions.run import RunComponent
from harvester.scheduler.frontier import LISTS_DUE, MAX_WAITING, OTHER_PAGES_DUE, Frontier
from harvester.scheduler.hosts import Host, Hosts
from harvester.scheduler.memory import Memory
from harvester.scheduler.visits import Visit, request_for, stopped, target_of, visit_of

_CHECKPOINT_SECONDS = 1
_ENGINE_HEARTBEAT_SECONDS = 5
_MAX_HOST_WARNINGS = 10
_UNCOUNTED = (Kind.DOCUMENT, Kind.SITEMAP)
_NOT_ASKED = ("disallowed", "host-skipped", "out-of-scope", "ignored")
_OUT_OF_TIME = "time_budget"


class FocusedScheduler(RunComponent, BaseScheduler):
    """A page is done only when it has passed the pipelines.

    A host with a delay gets its next request only then, so that the page can change what that is.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = cast(Any, crawler.spider)
        config = self.run.config.crawl
        self.hosts = Hosts(crawler.settings)
        self.frontier = Frontier(self.hosts, frugal=config.max_pages is not None)
        self.memory = Memory(self.run, self._spider.job + _job_mark(crawler))
        self._visits: list[Visit] = []
        self._urgent: list[Visit] = []
        self._unavailable: dict[str, str] = {}
        self._answered: set[str] = set()
        self._max_visits = crawler.settings.getint("CONCURRENT_REQUESTS") or math.inf
        self._pages_left = config.max_pages or math.inf
        self._deadline = time.monotonic() + config.max_hours * 3600
        for signal in (signals.item_dropped, signals.item_error, signals.spider_error):
            crawler.signals.connect(self._on_loss, signal)

    def open(self, spider: Spider) -> Deferred[None]:
        return deferred_from_coro(self._open())

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close(reason))

    def __len__(self) -> int:
        return len(self.frontier) + len(self._urgent)

    def has_pending_requests(self) -> bool:
        return not self.run.stop_reason and (bool(self._urgent) or self.frontier.has_choices())

    def enqueue_request(self, request: Request) -> bool:
        if (visit := visit_of(request)) and visit in self._visits and not visit.reading:
            # A redirect or a retry.
            self._visits.remove(visit)
            visit.request = request
        elif request.dont_filter:
            visit = self._begin(target_of(request))
            self.frontier.take(visit.target.url, visit.target.kind)
        else:
            return self.frontier.add(target_of(request))
        self._urgent.append(visit)
        return True

    def next_request(self) -> Request | None:
        self._settle_visits()
        if self.run.stop_reason or len(self._visits) >= self._max_visits:
            return None
        downloading = self.crawler.engine.downloader.active
        claims = Counter(
            host
            for visit in self._visits
            if (host := self.hosts.of(visit.request.url)).delay or visit.request in downloading
        )

        def is_free(host: Host) -> bool:
            # The engine may not ask again before its next heartbeat. The pace is kept downstream.
            is_due = host.seconds_to_wait <= _ENGINE_HEARTBEAT_SECONDS
            return is_due and claims[host] < host.connections

        if visit := next((v for v in self._urgent if is_free(self.hosts.of(v.request.url))), None):
            self._urgent.remove(visit)
        elif not self._awaits_last_pages() and (target := self.frontier.choose(is_free)):
            visit = self._begin(target)
        else:
            return None
        self._visits.append(visit)
        visit.request.meta["visit"] = visit
        visit.request.errback = visit.request.errback or self._spider.failed
        return visit.request

    def _begin(self, target: Target) -> Visit:
        self._pages_left -= target.kind not in _UNCOUNTED
        way = {"depth": target.depth, "trail": target.trail}
        request = target.request or request_for(target.url, target.kind, target.score, **way)
        target.request = None
        return Visit(target, request)

    def _awaits_last_pages(self) -> bool:
        """The budget is used up only when its last pages were really asked for."""
        if self._pages_left > 0 or self.frontier.only_documents:
            return False
        if self._visits or self._urgent:
            return True
        self.frontier.stop_pages()
        return False

    def _on_loss(self, response: Any) -> None:
        if visit := visit_of(getattr(response, "request", None)):
            visit.is_lost = True

    def _settle_visits(self) -> None:
        """Those that Scrapy is through with: their links are queued, and their items stored."""
        engine = self.crawler.engine
        assert engine.scraper.slot
        in_progress = engine.downloader.active | engine.scraper.slot.active
        for visit in [visit for visit in self._visits if visit.request not in in_progress]:
            self._visits.remove(visit)
            self._settle(visit)
            visit.request.meta.pop("visit", None)  # A cycle would keep its hits in memory.

    def _settle(self, visit: Visit) -> None:
        target, error = visit.target, visit.error
        if error and (error.status in _NOT_ASKED or visit.is_lost):
            self._pages_left += target.kind not in _UNCOUNTED
        if visit.is_lost or not (error or visit.reading):
            return
        if error and _is_worth_telling(target, error.status):
            self.run.summary.add_problem(Failure(target.url, error.status, error.reason))
        if error and error.passing:
            self.frontier.postpone(target)
            self._unavailable |= dict.fromkeys(_entry_links(target), error.reason)
            return
        self._answered.update(_entry_links(target))
        outlook = visit.reading.outlook if visit.reading else Outlook()
        due = LISTS_DUE if outlook.list_digest or not target.depth else OTHER_PAGES_DUE
        for page in visit.also_taken:
            self.frontier.finish(replace(target, url=page, kind=Kind.PAGE), due)
        self.frontier.finish(target, due)
        if visit.validators and not error:
            read_as = (visit.url, target.depth, self.memory.reader)
            self.memory.visits.append(PastVisit(*read_as, *visit.validators, outlook))

    async def _open(self) -> None:
        try:
            self.frontier.restore(await self.memory.load(self._spider.scope))
        except HarvesterError as error:
            self.run.abort(error)
        self._checkpoints = asyncio.create_task(self._keep_checkpoints())

    async def _keep_checkpoints(self) -> None:
        while not self.run.stop_reason:
            await asyncio.sleep(_CHECKPOINT_SECONDS)
            if time.monotonic() > self._deadline:
                self.run.stop(_OUT_OF_TIME)
            self._settle_visits()
            try:
                # Shielded, since what it has taken from the frontier exists nowhere else.
                await asyncio.shield(self.memory.save(self.frontier.changes))
            except HarvesterError as error:
                self.run.abort(error)

    async def _close(self, reason: str) -> None:
        self._checkpoints.cancel()
        self._settle_visits()
        for target in (*self.frontier, *(visit.target for visit in self._urgent)):
            self._unavailable |= dict.fromkeys(_entry_links(target), stopped().reason)
        night_is_over = reason in ("finished", _OUT_OF_TIME)
        finished = reason == "finished" and not self.frontier
        try:
            await self.memory.save(self.frontier.changes)
            await self.run.in_catalogue(
                note_unavailable, self._unavailable, self.run.start_time, self._answered
            )
            if night_is_over:
                await self.memory.end_night(finished)
        except HarvesterError as error:
            self.run.abort(error)
        if night_is_over and not finished:
            self.run.summary.complete = False
            self.run.summary.warnings.append(
                f"the {'time' if reason == _OUT_OF_TIME else 'page'} budget is used up with "
                f"{len(self):,} addresses waiting; the same command goes on from there"
            )
        self._report()

    def _report(self) -> None:
        summary, frontier, skipped = self.run.summary, self.frontier, self.hosts.skipped
        summary.details |= {
            "waiting": len(self),
            "given_up": frontier.given_up + frontier.turned_away,
            "hosts_skipped": skipped,
        }
        lines = [f"{host} was skipped: {reason}" for host, reason in skipped.items()]
        if len(lines) > _MAX_HOST_WARNINGS:
            lines[_MAX_HOST_WARNINGS:] = [f"in all, {len(skipped):,} hosts were skipped"]
        if frontier.turned_away:
            lines.append(f"{frontier.turned_away:,} links were left, as {MAX_WAITING:,} waited")
        summary.warnings += lines


def _is_worth_telling(target: Target, status: str) -> bool:
    if target.kind is Kind.SITEMAP:  # Most are only guessed.
        return status in ("too-large", "timeout", "memory", "crashed")
    return status not in ("stopped", "out-of-scope")


def _entry_links(target: Target) -> tuple[str, ...]:
    return (target.url, *target.trail) if target.kind in ENTRY_LINKS else ()


def _job_mark(crawler: Crawler) -> str:
    """Progress stays in the catalogue, to be committed with it. A JOBDIR holds only its name."""
    if not (folder := job_dir(crawler.settings)):
        return ""
    path = Path(folder, "harvester-job")
    if not path.exists():
        path.write_text(f" {secrets.token_hex(8)}")
    return path.read_text()
