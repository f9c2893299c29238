"""Sends each parsed hit on to its full text, which comes back as an item of its own."""

from harvester.core.items import DocumentItem, ListItem, PipelineItem
from harvester.pipelines.base import Pipeline


class RoutePipeline(Pipeline):
    async def process_item(self, item: PipelineItem) -> PipelineItem:
        entries = item.entries if isinstance(item, DocumentItem) else item
        if isinstance(entries, ListItem):
            self.spider.route(entries.records or (), entries.provenance.url)
        return item
