"""Parses the hits of a list."""

from scrapy.exceptions import DropItem

from harvester.core import stages
from harvester.core.captures import Failure
from harvester.core.items import ListItem, PipelineItem
from harvester.core.workers.pool import WorkerError
from harvester.pipelines.base import Pipeline


class CitationsPipeline(Pipeline):
    async def process_item(self, item: PipelineItem) -> PipelineItem:
        if not isinstance(item, ListItem) or item.records is not None:
            return item
        if not item.hits:
            item.records = []
            return item
        try:
            parsed = await self.run.in_worker(stages.parse_list, item, self.run.options)
        except WorkerError as error:
            self.run.summary.add_problem(Failure(item.provenance.url, error.status, error.reason))
            raise DropItem(error.reason) from None
        item.records = parsed.records
        return item
