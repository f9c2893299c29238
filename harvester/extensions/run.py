"""One harvest, from the lock on the catalogue to the merged works."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.python.failure import Failure as TwistedFailure

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import count_new_works, count_works
from harvester.catalogue.review.list_decisions import follow_never_rules
from harvester.catalogue.store import runs
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.errors import HarvesterError, UsageError
from harvester.core.stages import StageOptions
from harvester.core.summary import Summary
from harvester.core.workers.pool import WorkerPool

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

run_stopping = object()
"""A signal: whatever waits for the network should give up."""


class Run:
    """What the parts of a harvest share. It keeps CPU work and SQL off the reactor."""

    def __init__(self, crawler: Crawler, config: Config, name: str) -> None:
        self.config = config
        self.options = StageOptions.from_config(config)
        self.summary = Summary()
        self.sites_stored: set[str] = set()
        self.start_time = datetime.now(UTC)
        self.stop_reason = ""
        self.error: HarvesterError | None = None
        """Stands for the summary, if the usage was wrong or nothing could be merged."""
        self._crawler = crawler
        self._started = time.monotonic()
        self._cause: HarvesterError | None = None
        with ExitStack() as resources:
            self.catalogue = resources.enter_context(Catalogue.open(config.db, create=True))
            resources.enter_context(self.catalogue.harvest_lock())
            self.exclusions = load_exclusions(self.catalogue)
            follow_never_rules(self.catalogue, self.options.pages)
            self._id = runs.start_run(self.catalogue, name)
            # One thread, so that what is asked for first is committed first.
            self._sql_thread = resources.enter_context(ThreadPoolExecutor(1))
            self.pool = resources.enter_context(
                WorkerPool(config.worker_count, config.papers.timeout, config.papers.memory_mb)
            )
            self._resources = resources.pop_all()
        for handler, signal in (
            (self._on_error, signals.item_error),
            (self._on_error, signals.spider_error),
            (self._on_idle, signals.spider_idle),
            (self._on_closed, signals.spider_closed),
            (self._end, signals.engine_stopped),
        ):
            crawler.signals.connect(handler, signal)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = cast(Any, crawler.spider)
        spider.check_settings()  # Again, since add-ons have their say after the spider.
        run = spider.run = cls(crawler, spider.config, spider.name)
        return run

    async def in_worker(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """The result of `function(*arguments)` from a worker process. Raises WorkerError."""
        return await asyncio.wrap_future(self.pool.submit(function, *arguments))

    async def in_catalogue(
        self,
        function: Callable[Concatenate[Catalogue, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        """The result of `function(catalogue, ...)`. Calls run one at a time, in order."""
        call = partial(function, self.catalogue, *arguments, **keywords)
        return await asyncio.wrap_future(self._sql_thread.submit(call))

    def stop(self, reason: str) -> None:
        """Begin nothing new. The spider closes when what has arrived is stored."""
        if not self.stop_reason:
            self.stop_reason, self.summary.complete = reason, False
            self._crawler.signals.send_catch_log(run_stopping)

    def abort(self, error: HarvesterError | OSError) -> HarvesterError:
        """Stop because nothing more can be stored, as on a full disk. Returns the first cause."""
        if not self._cause:
            if isinstance(error, OSError):
                place = error.filename or self.options.files.location
                error = HarvesterError(f"{place}: {error.strerror or error}")
            self._cause = error
            self.error = error if isinstance(error, UsageError) else None
            self.summary.add_failure(Failure("", "aborted", str(error)))
            self.stop("aborted")
        return self._cause

    def _on_closed(self, reason: str) -> None:
        self.summary.complete &= reason == "finished"
        if reason == "shutdown":
            message = "interrupted; the same command resumes"
            self.summary.add_failure(Failure("", "interrupted", message))

    async def _end(self) -> None:
        """Turn the stored sightings into works, and record the summary."""
        with self._resources:
            try:
                await asyncio.to_thread(self._merge)
            except (HarvesterError, OSError) as error:
                self.error = self.abort(error)
        for name, value in vars(self.summary).items():
            if isinstance(value, int):
                self._crawler.stats.set_value(f"harvester/{name}", value)

    def _merge(self) -> None:
        self.pool.close()
        self._sql_thread.shutdown()
        merge_pending(self.catalogue)
        self.summary.works = count_works(self.catalogue)
        self.summary.new = count_new_works(self.catalogue, self.start_time, self.sites_stored)
        self.summary.seconds = time.monotonic() - self._started
        runs.finish_run(self.catalogue, self._id, self.summary.to_json())

    def _on_idle(self) -> None:
        if self.stop_reason:
            raise CloseSpider(self.stop_reason)

    def _on_error(self, failure: TwistedFailure, response: Any) -> None:
        """A fault of ours on one page must not cost the rest of the night."""
        source = getattr(response, "url", "")
        self.summary.add_failure(Failure(source, "error", repr(failure.value)))


class RunComponent:
    """A scheduler, middleware or pipeline that takes part in a run."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run: Run = cast(Any, crawler.spider).run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
