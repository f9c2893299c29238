"""One replay, from the locations that the user named to the items for the pipelines."""

import asyncio
import hashlib
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import ExitStack, aclosing, closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.store.replay_journal import ReplayJournal, pages_with_lists
from harvester.catalogue.store.runs import recent_runs
from harvester.core.captures import Failure
from harvester.core.errors import HarvesterError
from harvester.core.items import DocumentItem, ListItem, PipelineItem, RedirectItem
from harvester.run import Run
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.finding import ArchiveFile, find_archives
from harvester.sources.archives.locations import is_url
from harvester.sources.archives.selection import Selection
from harvester.sources.archives.stream import Position
from harvester.sources.replay import tasks
from harvester.sources.replay.cluster import Cluster
from harvester.sources.replay.engines import Engine, in_order, run_or_give_up
from harvester.sources.replay.outcome import Outcome
from harvester.sources.replay.reading import FirstPass

_BATCH_ITEMS = 200
_ENTRIES_PER_MERGE = 1500
_RUNS_REMEMBERED = 1000


@dataclass(frozen=True, slots=True)
class Order:
    """What to replay, and how. `restart` ignores an interrupted run."""

    locations: tuple[str, ...]
    domains: tuple[str, ...] = ()
    scheduler: str | None = None
    restart: bool = False


class Replay:
    def __init__(self, run: Run, order: Order) -> None:
        self._run = run
        self._order = order
        self._summary = run.summary
        self._entries_merged = 0
        self._summary.details |= {"revisits": 0, "resumed": False}
        selection = Selection(order.domains, int(run.config.replay.max_file_mb * 1e6))
        self._options = tasks.TaskOptions(selection, run.options)

    async def batches(self) -> AsyncGenerator[Sequence[PipelineItem]]:
        """Ask for the next batch only when the last is in the catalogue: it then counts as done."""
        if not (files := await asyncio.to_thread(self._find_files)):
            return
        with ExitStack() as resources:
            engine = await asyncio.to_thread(self._open_engine, resources)
            journal = resources.enter_context(closing(await self._open_journal()))
            for phase in (
                self._read_files(files, engine, journal),
                self._follow_up(engine, journal),
            ):
                async with aclosing(phase):
                    async for batch in phase:
                        yield batch
            journal.delete()

    def _find_files(self) -> list[ArchiveFile]:
        files = []
        for found in find_archives(self._order.locations):
            if isinstance(found, Failure):
                self._summary.add_failure(found)
            else:
                files.append(found)
        return files

    def _open_engine(self, resources: ExitStack) -> Engine:
        if not self._order.scheduler:
            return self._run.pool
        papers, wait = self._run.config.papers, self._run.config.replay.scheduler_timeout
        cluster = Cluster(self._order.scheduler, papers.timeout, papers.memory_mb, wait)
        return resources.enter_context(closing(cluster))

    async def _open_journal(self) -> ReplayJournal:
        order, config = self._order, self._run.config
        locations = [x if is_url(x) else str(Path(x).absolute()) for x in order.locations]
        identity = repr((self._run.catalogue.name, sorted(locations), sorted(order.domains)))
        name = f".replay-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.db"
        # A catalogue that was deleted or restored meanwhile lacks the run that the journal knows.
        runs = await self._run.in_catalogue(recent_runs, 1 if order.restart else _RUNS_REMEMBERED)
        journal = ReplayJournal(config.data_folder / name)
        journal.bind([run.started.isoformat() for run in runs])
        return journal

    async def _read_files(
        self, files: list[ArchiveFile], engine: Engine, journal: ReplayJournal
    ) -> AsyncGenerator[Sequence[PipelineItem]]:
        positions = await asyncio.to_thread(journal.positions, files)
        self._take_over(files, positions, journal)
        range_bytes = max(1, int(self._run.config.replay.range_mb * 1e6))
        first_pass = FirstPass(engine, self._options, positions, range_bytes)
        async with aclosing(first_pass.steps(files)) as steps:
            async for step in steps:
                if isinstance(step, ArchiveError):
                    journal.discard_notes()
                    self._summary.add_failure(step.failure)
                    continue
                if items := self._account_for(step.outcome):
                    yield items
                journal.note(step.path, step.outcome)
                if step.reached:
                    journal.advance(step.path, step.reached)
                    self._summary.details["bytes_read"] += (
                        step.reached.offset - positions[step.path].offset
                    )
                    positions[step.path] = step.reached
                await self._merge_now_and_then()
        if self._order.scheduler and first_pass.ranges_read_here:
            self._summary.warnings.append(
                f"{first_pass.ranges_read_here:,} ranges were read here and not by the workers. "
                "If that is most of them, check that the workers can reach the archives."
            )

    async def _merge_now_and_then(self) -> None:
        """Merging needs one core. Done only at the end, it would leave the others idle."""
        if self._summary.entries >= self._entries_merged + _ENTRIES_PER_MERGE:
            self._entries_merged = self._summary.entries
            await self._run.in_catalogue(merge_pending)

    def _take_over(
        self, files: list[ArchiveFile], positions: dict[str, Position], journal: ReplayJournal
    ) -> None:
        """Begin the summary where an interrupted run left off."""
        total, done = sum(file.size for file in files), sum(p.offset for p in positions.values())
        self._summary.details |= {"archives": len(files), "bytes": total, "bytes_read": done}
        if done:
            self._summary.details["resumed"] = True
            self._summary.warnings.append(
                f"An interrupted run had read {done / total:.0%}; the counts are of the rest."
            )
        for failure in journal.failures():
            self._summary.add_failure(failure)

    async def _follow_up(
        self, engine: Engine, journal: ReplayJournal
    ) -> AsyncGenerator[Sequence[PipelineItem]]:
        """What refers to records that may have come earlier, later or in another file."""
        await asyncio.to_thread(journal.match_revisits)
        self._summary.details["revisits"] = journal.resolved_revisit_count()
        for url in journal.unresolved_revisits():
            reason = "its content is in an archive that is not part of this replay"
            self._summary.add_problem(Failure(url, "unresolved-revisit", reason))

        for task, rereads in (
            (tasks.harvest_again, chain(journal.revisited(), journal.bibliographies())),
            (tasks.follow_landing_page, journal.landing_pages()),
        ):
            read_again = partial(run_or_give_up, engine, task, self._options)
            async with aclosing(in_order(read_again, rereads, engine)) as outcomes:
                async for reread, outcome in outcomes:
                    yield self._account_for(outcome)
                    journal.note(reread.pointer.path, outcome)

        lists = await self._run.in_catalogue(pages_with_lists)
        rest: Iterable[PipelineItem] = chain(
            (RedirectItem(hop.url, hop.target) for hop in journal.redirects_to_documents()),
            (ListItem(provenance, [], records=[]) for provenance in journal.without_list(lists)),
        )
        while batch := await asyncio.to_thread(_next_batch, rest):
            yield batch

    def _account_for(self, outcome: Outcome) -> list[PipelineItem]:
        summary = self._summary
        summary.pages += outcome.counts["pages"]
        summary.pdfs += outcome.counts["pdfs"]
        summary.other_documents += outcome.counts["other_documents"]
        for failure in outcome.failures:
            summary.add_failure(failure)
        for problem in outcome.problems:
            summary.add_problem(problem)
        if self._order.scheduler:
            self._check_file_store_is_shared(outcome.items)
        return outcome.items

    def _check_file_store_is_shared(self, items: list[PipelineItem]) -> None:
        store = self._run.options.files
        names = (
            item.document.name
            for item in items
            if isinstance(item, DocumentItem)
            and item.document
            # The pipelines delete these again.
            and not self._run.exclusions.excludes_document(item.provenance.url, item.document)
        )
        if not is_url(store.location) and not all(map(store.exists, names)):
            raise HarvesterError(
                f"{store.location}: the workers do not share this folder; "
                "set `files` to a URL such as s3://bucket/files"
            )


def _next_batch(items: Iterable[PipelineItem]) -> list[PipelineItem]:
    return list(islice(items, _BATCH_ITEMS))
