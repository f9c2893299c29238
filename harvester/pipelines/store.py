"""Commits each item to the catalogue. When `item_scraped` is sent, the item is safe."""

import asyncio

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from harvester.catalogue.store import availability
from harvester.catalogue.store.documents import discard_file, store_document, store_redirect
from harvester.catalogue.store.sightings import NewList, mark_gone, mark_unchanged, store_lists
from harvester.core.errors import HarvesterError
from harvester.core.items import (
    Change,
    ChangeItem,
    DocumentItem,
    ListItem,
    PipelineItem,
    RedirectItem,
)
from harvester.core.urls import site_of
from harvester.pipelines.base import Pipeline


class StorePipeline(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._gathered: list[NewList] = []
        self._next_commit: asyncio.Task[list[int]] | None = None
        self._turn = asyncio.Lock()

    async def process(self, item: PipelineItem) -> None:
        match item:
            case ListItem():
                await self._store_list(item)
            case DocumentItem():
                await self._store_document(item)
            case ChangeItem():
                await self._store_change(item)
            case RedirectItem():
                await self.run.in_catalogue(store_redirect, item.url, item.target)

    async def _store_change(self, item: ChangeItem) -> None:
        url, time, store = item.provenance.url, item.provenance.time, self.run.in_catalogue
        match item.change:
            case Change.NONE:
                await store(mark_unchanged, [url], time)
            case Change.LIST_GONE:
                if await store(mark_gone, url, time):
                    self.run.summary.warnings.append(f"{url}: the list is no longer there")
            case Change.PAGE_REMOVED:
                await store(availability.withhold_removed_page, url, time)
            case Change.FILE_REPLACED | Change.FILE_WITHDRAWN:
                follow = item.change is Change.FILE_WITHDRAWN
                await store(availability.withdraw_file, url, time, follow)
            case Change.FILE_UNAVAILABLE if not self.run.exclusions.excludes_url(url):
                await store(availability.note_unavailable, {url: "archived as failing"}, time)

    async def _store_document(self, item: DocumentItem) -> None:
        assert item.document
        if self.run.exclusions.excludes_document(item.provenance.url, item.document):
            await self.run.in_catalogue(discard_file, self.run.options.files, item.document)
            raise DropItem("excluded")
        await self.run.in_catalogue(store_document, item.provenance, item.document, item.noindex)
        self.run.sites_stored.add(site_of(item.provenance.url))
        if item.entries:
            await self._store_list(item.entries)

    async def _store_list(self, item: ListItem) -> None:
        assert item.records is not None
        exclusions, summary = self.run.exclusions, self.run.summary
        if exclusions.excludes_url(item.provenance.url):
            raise DropItem("excluded")
        item.records = [
            None if not record or exclusions.excludes_record(record, hit, item.title) else record
            for hit, record in zip(item.hits, item.records, strict=True)
        ]
        entries = [
            (exclusions.without_people(hit), record)
            for hit, record in zip(item.hits, item.records, strict=True)
            if record
        ]
        title = "" if exclusions.is_named_in(item.title) else item.title
        vanished = await self._commit(
            NewList(item.provenance, title, entries, item.noindex, item.text)
        )
        self.run.sites_stored.add(site_of(item.provenance.url))
        summary.lists += bool(entries)
        summary.entries += len(entries)
        summary.unstructured += sum(not record.title for _, record in entries)
        if vanished and not entries:
            summary.warnings.append(f"{item.provenance.url}: the list went empty")

    async def _commit(self, new_list: NewList) -> int:
        """Lists that arrive during one transaction share the next, since commits are dear."""
        position = len(self._gathered)
        self._gathered.append(new_list)
        self._next_commit = self._next_commit or asyncio.create_task(self._commit_gathered())
        try:
            return (await asyncio.shield(self._next_commit))[position]
        except HarvesterError:
            raise
        except Exception:
            # Again alone, so that only the list at fault is lost.
            return (await self.run.in_catalogue(store_lists, [new_list]))[0]

    async def _commit_gathered(self) -> list[int]:
        async with self._turn:
            lists, self._gathered, self._next_commit = self._gathered, [], None
            return await self.run.in_catalogue(store_lists, lists)
