"""Writes an item's evidence to the WARC, after it is read and before it is stored."""

import asyncio
from dataclasses import replace

from scrapy.crawler import Crawler

from harvester.core.items import CaptureItem, DocumentItem, ListItem, PipelineItem
from harvester.pipelines.base import Pipeline
from harvester.sources.archives.writer import WarcWriter


class ArchivePipeline(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        info = {
            "operator": self.run.config.contact,
            "http-header-user-agent": crawler.settings["USER_AGENT"],
            "robots": "obey" if crawler.settings.getbool("ROBOTSTXT_OBEY") else "ignore",
        }
        self._warc = WarcWriter(self.run.config.warcs_folder, info)

    def close_spider(self) -> None:
        self._warc.close()

    async def process(self, item: PipelineItem) -> None:
        if isinstance(item, CaptureItem) and item.evidence:
            await asyncio.to_thread(self._write, item)
            item.evidence = ()

    def _write(self, item: CaptureItem) -> None:
        is_named = self.run.exclusions.is_named_in_page(item.evidence[-1].body)
        if is_named or self._names_forgotten_person(item):
            return
        pointers = [self._warc.write(exchange) for exchange in item.evidence]
        item.provenance = replace(item.provenance, warc=pointers[-1])
        if isinstance(item, DocumentItem) and item.entries:
            item.entries.provenance = item.provenance

    def _names_forgotten_person(self, item: CaptureItem | None) -> bool:
        exclusions = self.run.exclusions
        match item:
            case DocumentItem(document=document) if document:
                is_theirs = exclusions.excludes_document(item.provenance.url, document)
                return is_theirs or self._names_forgotten_person(item.entries)
            case ListItem(hits=hits, records=records, title=title):
                return exclusions.is_named_in(title) or any(
                    (record and exclusions.excludes_record(record, hit, title))
                    or exclusions.without_people(hit) != hit
                    for hit, record in zip(hits, records or (), strict=True)
                )
        return False
