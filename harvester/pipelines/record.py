"""Lets a live crawl archive an item's capture, after it is read and before it is stored."""

from scrapy.exceptions import DropItem

from harvester.core.errors import HarvesterError
from harvester.core.items import DocumentItem, ListItem, PipelineItem
from harvester.pipelines.base import Pipeline


class RecordPipeline(Pipeline):
    async def process_item(self, item: PipelineItem) -> PipelineItem:
        if isinstance(item, ListItem | DocumentItem):
            try:
                await self.spider.record(item)
            except HarvesterError as error:
                self.spider.abort(error)
                raise DropItem(str(error)) from None
        return item
