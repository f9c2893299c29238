"""Sends each parsed entry on to its full text, which will pass the pipelines as a document."""

from harvester.catalogue.store.sightings import records_at
from harvester.core.crawl_targets import Kind
from harvester.core.items import CaptureItem, ChangeItem, DocumentItem, ListItem, PipelineItem
from harvester.core.normal_urls import normal_url
from harvester.pipelines.base import Pipeline
from harvester.scheduler.visits import request_for
from harvester.sources.sites.scoring import FULL_TEXT, LANDING_PAGE, SECOND_LOOK


class RoutePipeline(Pipeline):
    """The PDF waits in the scheduler, behind the lists, and meets its entry in the catalogue."""

    async def process(self, item: PipelineItem) -> None:
        if not isinstance(item, CaptureItem) or item.link_depth is None:
            return
        page, entries = (
            item.provenance.url,
            item.entries if isinstance(item, DocumentItem) else item,
        )
        records = entries.records if isinstance(entries, ListItem) else None
        if is_unchanged := isinstance(item, ChangeItem):
            records = list(await self.run.in_catalogue(records_at, page))
        for record in filter(None, records or ()):
            url, kind, score = normal_url(record.pdf), Kind.DOCUMENT, FULL_TEXT
            if not url:
                url, kind, score = normal_url(record.url), Kind.LANDING_PAGE, LANDING_PAGE
            if url in ("", page, *item.unfollowed) or self.run.exclusions.excludes_record(record):
                continue
            score = SECOND_LOOK if is_unchanged else score
            self.crawler.engine.crawl(request_for(url, kind, score, depth=item.link_depth))
