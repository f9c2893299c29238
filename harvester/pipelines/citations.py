"""Parses the hits of a list."""

from scrapy.exceptions import DropItem

from harvester.core import stages
from harvester.core.captures import Failure
from harvester.core.items import ListItem, PipelineItem
from harvester.core.workers.pool import WorkerError
from harvester.pipelines.base import Pipeline


class CitationsPipeline(Pipeline):
    async def process(self, item: PipelineItem) -> None:
        if not isinstance(item, ListItem) or item.records is not None:
            return
        try:
            item.records = await self.run.in_worker(stages.read_hits, item.hits, self.run.options)
        except WorkerError as error:
            self.run.summary.add_problem(Failure(item.provenance.url, error.status, error.reason))
            raise DropItem(error.reason) from None
