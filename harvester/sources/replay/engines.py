"""Where a replay's tasks run."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from harvester.catalogue.store.replay_notes import Reread
from harvester.core.captures import Failure
from harvester.core.workers.pool import WorkerError
from harvester.sources.archives.reading import Payload
from harvester.sources.replay.tasks import Outcome, TaskOptions

Result = TypeVar("Result")
Argument = TypeVar("Argument")
Subject = TypeVar("Subject", Payload, Reread)


class Engine(Protocol):
    """A WorkerPool or a Cluster. A task that hangs or crashes fails with WorkerError."""

    @property
    def count(self) -> int: ...

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]: ...


async def run_on(engine: Engine, function: Callable[..., Result], *arguments: Any) -> Result:
    return await asyncio.wrap_future(engine.submit(function, *arguments))


async def run_or_give_up(
    engine: Engine,
    task: Callable[[Subject, TaskOptions, str], Outcome],
    options: TaskOptions,
    subject: Subject,
) -> Outcome:
    """Run a task on one capture. A document that cannot be read is still its entry's full text."""
    try:
        return await run_on(engine, task, subject, options, "")
    except WorkerError as error:
        problem = Failure(subject.source, error.status, error.reason)
    try:
        outcome = await run_on(engine, task, subject, options, problem.reason)
    except WorkerError:
        outcome = Outcome()
    if not outcome.items:  # Otherwise the pipelines report it.
        outcome.problems.append(problem)
    return outcome


async def in_order(
    work: Callable[[Argument], Awaitable[Result]], inputs: Iterable[Argument], engine: Engine
) -> AsyncGenerator[tuple[Argument, Result]]:
    """Each input with its result. Only enough run ahead to keep the engine busy."""
    ahead: deque[tuple[Argument, asyncio.Future[Result]]] = deque()
    try:
        for argument in inputs:
            ahead.append((argument, asyncio.ensure_future(work(argument))))
            while len(ahead) > 3 * engine.count:
                earliest, result = ahead.popleft()
                yield earliest, await result
        while ahead:
            earliest, result = ahead.popleft()
            yield earliest, await result
    finally:
        for _, result in ahead:
            if not result.cancel():
                result.exception()  # Or asyncio would log it as never retrieved.
