"""`scrapy crawl warc -a path=... -a domain=...`: a harvest from web archives, offline."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from scrapy.crawler import Crawler
from scrapy.utils.job import job_dir

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.store.availability import document_urls
from harvester.catalogue.store.crawl_state import known_lists
from harvester.catalogue.store.replay_journal import ReplayJournal
from harvester.catalogue.store.runs import recent_runs
from harvester.core.captures import Failure
from harvester.core.errors import HarvesterError
from harvester.core.items import DocumentItem, PipelineItem
from harvester.core.sites import parse_sites
from harvester.core.stages import rules_digest
from harvester.sources.archives.discovery import ArchiveFile, find_archives
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.locations import is_url
from harvester.sources.archives.selection import Selection
from harvester.sources.archives.stream import Position
from harvester.sources.replay import tasks
from harvester.sources.replay.cluster import Cluster
from harvester.sources.replay.engines import Engine, in_order, run_or_give_up
from harvester.sources.replay.first_pass import FirstPass
from harvester.sources.replay.noted_items import items_from_notes
from harvester.spiders.arguments import flag, split_paths
from harvester.spiders.base import HarvestSpider

_BATCH_ITEMS = 200
_ENTRIES_PER_MERGE = 4000
_RUNS_REMEMBERED = 1000
_FIRST_PAUSE, _LONGEST_PAUSE = 0.002, 0.05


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

    def configure(self, crawler: Crawler) -> None:
        self._locations = self._locations or (str(self.config.warcs_folder),)
        self._scheduler = self._scheduler or self.config.replay.scheduler
        # No request is ever made, so nothing that could make one is loaded.
        for setting in ("DOWNLOAD_HANDLERS", "DOWNLOADER_MIDDLEWARES"):
            crawler.settings[setting].clear()
            crawler.settings[f"{setting}_BASE"].clear()

    async def start(self) -> AsyncIterator[PipelineItem]:
        self.run.summary.details |= {"revisits": 0, "resumed": False, "skipped": {}}
        selection = Selection(self._domains, int(self.config.replay.max_file_mb * 1e6))
        self._options = tasks.TaskOptions(selection, self.run.options)
        files = []
        try:
            for found in await asyncio.to_thread(list, find_archives(self._locations)):
                if isinstance(found, Failure):
                    self.run.summary.add_failure(found)
                else:
                    files.append(found)
            if not files:
                return
            async with AsyncExitStack() as resources:
                engine = await asyncio.to_thread(self._open_engine, resources)
                journal = resources.enter_context(closing(await self._open_journal()))
                for phase in (self._read(files, engine, journal), self._follow_up(engine, journal)):
                    async for batch in await resources.enter_async_context(aclosing(phase)):
                        for item in batch:
                            yield item
                        # A batch counts as done once the next is asked for.
                        await self._pipelines_emptied()
                        if not self.run.summary.complete:
                            return
                journal.delete()
        except (HarvesterError, OSError) as error:
            self.run.abort(error)

    async def _pipelines_emptied(self) -> None:
        """Signals cannot tell: there is none for an item that a spider middleware has dropped."""
        pause = _FIRST_PAUSE
        while (slot := self.crawler.engine.scraper.slot) and slot.itemproc_size:
            await asyncio.sleep(pause)
            # Each look interrupts the thread that stores.
            pause = min(1.5 * pause, _LONGEST_PAUSE)

    def _open_engine(self, resources: AsyncExitStack) -> Engine:
        if not self._scheduler:
            return self.run.pool
        papers, wait = self.config.papers, self.config.replay.scheduler_timeout
        cluster = Cluster(self._scheduler, papers.timeout, papers.memory_mb, wait)
        return resources.enter_context(closing(cluster))

    async def _open_journal(self) -> ReplayJournal:
        locations = [x if is_url(x) else str(Path(x).absolute()) for x in self._locations]
        identity = repr((self.run.catalogue.name, sorted(locations), sorted(self._domains)))
        name = f".replay-{hashlib.sha256(identity.encode()).hexdigest()[:16]}.db"
        # A catalogue that was deleted or restored meanwhile lacks the run that the journal knows.
        runs = await self.run.in_catalogue(recent_runs, 1 if self._restart else _RUNS_REMEMBERED)
        journal = ReplayJournal(Path(job_dir(self.settings) or self.config.data_folder, name))
        rules = rules_digest(
            self.config,
            self.config.papers.model_dump(exclude={"timeout", "memory_mb"}),
            self.config.replay.max_file_mb,
        )
        journal.bind([f"{rules} {run.started.isoformat()}" for run in runs])
        return journal

    async def _read(
        self, files: list[ArchiveFile], engine: Engine, journal: ReplayJournal
    ) -> AsyncGenerator[Sequence[PipelineItem]]:
        noted = await asyncio.to_thread(journal.positions, {file.path: file.size for file in files})
        positions = {path: Position(*position) for path, position in noted.items()}
        summary, merged = self.run.summary, 0
        total, done = sum(file.size for file in files), sum(p.offset for p in positions.values())
        summary.details |= {"archives": len(files), "bytes": total, "bytes_read": done}
        if done:
            summary.details["resumed"] = True
            summary.warnings.append(
                f"An interrupted run had read {done / total:.0%}; the counts are of the rest."
            )
        for failure in journal.failures():
            summary.add_failure(failure)
        range_bytes = max(1, int(self.config.replay.range_mb * 1e6))
        first_pass = FirstPass(engine, self._options, positions, range_bytes)
        async with aclosing(first_pass.steps(files)) as steps:
            async for step in steps:
                if isinstance(step, ArchiveError):
                    journal.discard_notes()
                    self.run.summary.add_failure(step.failure)
                    continue
                if items := self._account_for(step.outcome):
                    yield items
                journal.note(step.path, step.outcome)
                if step.reached:
                    journal.advance(step.path, step.reached)
                    summary.details["bytes_read"] += step.reached[0] - positions[step.path][0]
                    positions[step.path] = step.reached
                # Merging needs one core. Done only at the end, it would leave the others idle.
                if summary.entries >= merged + _ENTRIES_PER_MERGE:
                    merged = summary.entries
                    await self.run.in_catalogue(merge_pending, more_to_come=True)
        if self._scheduler and first_pass.ranges_read_here:
            self.run.summary.warnings.append(
                f"{first_pass.ranges_read_here:,} ranges were read here and not by the workers. "
                "If that is most of them, check that the workers can reach the archives."
            )

    async def _follow_up(
        self, engine: Engine, journal: ReplayJournal
    ) -> AsyncGenerator[Sequence[PipelineItem]]:
        """What refers to records that may have come earlier, later or in another file."""
        await asyncio.to_thread(journal.match_revisits)
        self.run.summary.details["revisits"] = journal.resolved_revisit_count()
        for url in journal.unresolved_revisits():
            reason = "its content is in an archive that is not part of this replay"
            self.run.summary.add_problem(Failure(url, "unresolved-revisit", reason))

        for task, rereads in (
            (tasks.harvest_again, chain(journal.revisited(), journal.bibliographies())),
            (tasks.follow_landing_page, journal.landing_pages()),
        ):
            read_again = partial(run_or_give_up, engine, task, self._options)
            async with aclosing(in_order(read_again, rereads, engine)) as outcomes:
                async for reread, outcome in outcomes:
                    yield self._account_for(outcome)
                    journal.note(reread.pointer.path, outcome)

        lists = [known.url for known in await self.run.in_catalogue(known_lists, bool)]
        rest = items_from_notes(journal, lists, await self.run.in_catalogue(document_urls))
        while batch := await asyncio.to_thread(list, islice(rest, _BATCH_ITEMS)):
            yield batch

    def _account_for(self, outcome: tasks.Outcome) -> list[PipelineItem]:
        summary = self.run.summary
        summary.details["skipped"] = dict(outcome.skipped + Counter(summary.details["skipped"]))
        summary.pages += outcome.counts["pages"]
        summary.pdfs += outcome.counts["pdfs"]
        summary.other_documents += outcome.counts["other_documents"]
        for failure in outcome.failures:
            summary.add_failure(failure)
        for problem in outcome.problems:
            summary.add_problem(problem)
        if self._scheduler:
            self._check_file_store_is_shared(outcome.items)
        return outcome.items

    def _check_file_store_is_shared(self, items: list[PipelineItem]) -> None:
        store = self.run.options.files
        names = (
            item.document.name
            for item in items
            if isinstance(item, DocumentItem)
            and item.document
            # The pipelines delete these again.
            and not self.run.exclusions.excludes_document(item.provenance.url, item.document)
        )
        if not is_url(store.location) and not all(map(store.exists, names)):
            raise HarvesterError(
                f"{store.location}: the workers do not share this folder; "
                "set `files` to a URL such as s3://bucket/files"
            )
