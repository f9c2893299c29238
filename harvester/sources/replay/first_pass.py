"""The first pass of a replay: all files, range by range, in the order of their records."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing
from typing import NamedTuple

from harvester.core.workers.pool import WorkerError
from harvester.sources.archives.discovery import ArchiveFile
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.reading import Finding, Payload, Range, RangeReader
from harvester.sources.archives.stream import Position
from harvester.sources.replay import tasks
from harvester.sources.replay.engines import Engine, in_order, run_on, run_or_give_up
from harvester.sources.replay.tasks import Outcome, RangeOutcome

_BATCH_BYTES = 1 << 24
_BATCH_FINDINGS = 256


class Step(NamedTuple):
    """With `reached`, all of the file before that position has been given."""

    path: str
    outcome: Outcome
    reached: Position | None = None


class FirstPass:
    """Gives what reading each file from start to end would give, whatever the size of the ranges.

    A worker has to guess where its range's first record is. The guess is checked against where
    the range before it stopped, and the range is read again in the rare case that they differ.
    """

    def __init__(
        self,
        engine: Engine,
        options: tasks.TaskOptions,
        positions: dict[str, Position],
        range_bytes: int,
    ) -> None:
        self._engine = engine
        self._options = options
        self._positions = dict(positions)
        self._range_bytes = range_bytes
        self.ranges_read_here = 0

    async def steps(self, files: Iterable[ArchiveFile]) -> AsyncGenerator[Step | ArchiveError]:
        """An error ends its file, and voids the steps since the last that `reached` a position."""
        plan = (part for file in files for part in self._plan(file))
        async with aclosing(in_order(self._try, plan, self._engine)) as results:
            async for part, guess in results:
                try:
                    async for step in self._confirm(part, guess):
                        if step.reached:
                            self._positions[part.path] = step.reached
                        yield step
                except ArchiveError as error:
                    self._positions[part.path] = Position(sys.maxsize)
                    yield error

    def _plan(self, file: ArchiveFile) -> Iterator[Range]:
        start, exact = self._positions[file.path], True
        while start.offset < file.size:
            end = min(start.offset + self._range_bytes, file.size) if file.splittable else file.size
            yield Range(file.path, start, end, exact)
            # A long record may meanwhile have carried the reading past the next ranges.
            start, exact = Position(max(end, self._positions[file.path].offset)), False

    async def _try(self, part: Range) -> RangeOutcome | None:
        """None if the range cannot be done as one task."""
        if part.end - part.start.offset > self._range_bytes:
            return None
        try:
            return await run_on(self._engine, tasks.harvest_range, part, self._options)
        except WorkerError:
            return None

    async def _confirm(self, part: Range, guess: RangeOutcome | None) -> AsyncGenerator[Step]:
        position = self._positions[part.path]
        if position.offset >= part.end:
            return
        known = Range(part.path, position, part.end)
        result = await self._try(known) if guess and guess.first != position else guess
        if result:
            yield Step(part.path, result.outcome, result.stop)
        else:
            async for step in self._record_by_record(known):
                yield step

    async def _record_by_record(self, part: Range) -> AsyncGenerator[Step]:
        """Read here, with a task for each capture: one that hangs or crashes costs only itself."""
        self.ranges_read_here += 1
        reader = RangeReader(part, self._options.selection)
        findings = iter(reader)
        while batch := await asyncio.to_thread(_next_batch, findings):
            async with aclosing(in_order(self._harvest_alone, batch, self._engine)) as outcomes:
                async for _, outcome in outcomes:
                    yield Step(part.path, outcome)
        yield Step(part.path, Outcome(skipped=reader.skipped), reader.stop)

    async def _harvest_alone(self, finding: Finding) -> Outcome:
        if not (isinstance(finding, Payload) and finding.capture):
            return tasks.harvest_finding(finding, self._options)
        return await run_or_give_up(self._engine, tasks.harvest_finding, self._options, finding)


def _next_batch(findings: Iterator[Finding]) -> list[Finding]:
    batch: list[Finding] = []
    size = 0
    for finding in findings:
        batch.append(finding)
        if isinstance(finding, Payload) and finding.capture:
            size += len(finding.capture.body)
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_FINDINGS:
            break
    return batch
