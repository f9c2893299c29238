"""Writing what lies behind the hits to the WARC."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from harvester.catalogue.store.exclusions import Exclusions
from harvester.core.captures import WarcPointer
from harvester.core.items import DocumentItem, ListItem, PipelineItem
from harvester.crawl.reply import Reply
from harvester.sources.archives.writer import WarcWriter


class Recorder:
    """An item is recorded only once it is read: before, nobody knows whom it names.

    `replies` are the redirects by which a replay will find a capture, and then the capture.
    """

    def __init__(self, warc: WarcWriter, exclusions: Exclusions) -> None:
        self._warc = warc
        self._exclusions = exclusions
        self._expected: dict[int, Sequence[Reply]] = {}

    async def write(self, replies: Sequence[Reply]) -> WarcPointer:
        for reply in replies:
            pointer = await asyncio.to_thread(self._warc.write, reply.exchange())
        return pointer

    @contextmanager
    def expecting(self, item: PipelineItem, replies: Sequence[Reply]) -> Iterator[None]:
        self._expected[id(item)] = replies
        try:
            yield
        finally:
            del self._expected[id(item)]

    async def record(self, item: ListItem | DocumentItem) -> None:
        """Write the replies that were expected with this item, and point it to them."""
        replies = self._expected.get(id(item))
        if not replies or self._names_forgotten_person(item):
            return
        if not self._exclusions.is_named_in_page(replies[-1].capture().body):
            item.provenance = replace(item.provenance, warc=await self.write(replies))
            if isinstance(item, DocumentItem) and item.entries:
                item.entries.provenance = item.provenance

    def close(self) -> None:
        self._warc.close()

    def _names_forgotten_person(self, item: ListItem | DocumentItem | None) -> bool:
        exclusions = self._exclusions
        match item:
            case DocumentItem(document=document) if document:
                is_theirs = exclusions.excludes_document(item.provenance.url, document)
                return is_theirs or self._names_forgotten_person(item.entries)
            case ListItem():
                return (
                    exclusions.is_named_in(item.title)
                    or any(map(exclusions.excludes_record, filter(None, item.records or ())))
                    or any(exclusions.without_people(hit) != hit for hit in item.hits)
                )
        return False
