"""One harvest in progress: what its spider and pipelines share."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import count_new_works, count_works
from harvester.catalogue.store import runs
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.core.config.model import Config
from harvester.core.stages import StageOptions
from harvester.core.summary import Summary
from harvester.core.workers.pool import WorkerPool

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Run:
    """Keeps CPU work and SQL off the reactor. Holds the catalogue's harvest lock until closed."""

    def __init__(self, config: Config, name: str) -> None:
        self.config = config
        self.name = name
        self.options = StageOptions.from_config(config)
        self.summary = Summary()
        self.sites_stored: set[str] = set()
        self._started, self._start_time = time.monotonic(), datetime.now(UTC)
        with ExitStack() as resources:
            self.catalogue = resources.enter_context(Catalogue.open(config.db, create=True))
            resources.enter_context(self.catalogue.harvest_lock())
            self.exclusions = load_exclusions(self.catalogue)
            self._id = runs.start_run(self.catalogue, name)
            # One thread, so that what is asked for first is committed first.
            self._sql_thread = resources.enter_context(ThreadPoolExecutor(1))
            self.pool = resources.enter_context(
                WorkerPool(config.worker_count, config.papers.timeout, config.papers.memory_mb)
            )
            self._resources = resources.pop_all()

    async def in_worker(
        self, function: Callable[..., Result], *arguments: Any, timeout: float | None = None
    ) -> Result:
        """The result of `function(*arguments)` from a worker process. Raises WorkerError."""
        return await asyncio.wrap_future(self.pool.submit(function, *arguments, timeout=timeout))

    async def in_catalogue(
        self,
        function: Callable[Concatenate[Catalogue, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        """The result of `function(catalogue, ...)`. Calls run one at a time, in order."""
        call = partial(function, self.catalogue, *arguments, **keywords)
        return await asyncio.wrap_future(self._sql_thread.submit(call))

    def finish(self) -> None:
        """Turn the stored sightings into works, and record the summary."""
        self.pool.close()
        self._sql_thread.shutdown()
        merge_pending(self.catalogue)
        self.summary.works = count_works(self.catalogue)
        self.summary.new = count_new_works(self.catalogue, self._start_time, self.sites_stored)
        self.summary.seconds = time.monotonic() - self._started
        runs.finish_run(self.catalogue, self._id, self.summary.to_json())

    def close(self) -> None:
        self._resources.close()
