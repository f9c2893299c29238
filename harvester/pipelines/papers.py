"""Stores a downloaded document and extracts its paper."""

from scrapy.exceptions import DropItem

from extractor.papers import Paper, Status
from harvester.catalogue.store.documents import known_paper
from harvester.core import stages
from harvester.core.captures import Capture, Failure
from harvester.core.items import DocumentItem, PipelineItem
from harvester.core.workers.pool import WorkerError
from harvester.pipelines.base import Pipeline


class PapersPipeline(Pipeline):
    async def process(self, item: PipelineItem) -> None:
        if not isinstance(item, DocumentItem):
            return
        if item.capture:
            result = await self._read(item.capture)
            if isinstance(result, Failure):
                self.run.summary.add_problem(result)
                raise DropItem(result.reason)
            item.capture, item.document, item.entries = None, result.document, result.entries
        if item.document and (paper := item.document.paper).status is not Status.OK:
            self.run.summary.add_problem(
                Failure(item.provenance.url, paper.status, paper.error or "")
            )

    async def _read(self, capture: Capture) -> DocumentItem | Failure:
        run = self.run
        paper = await run.in_catalogue(known_paper, stages.digest(capture))
        try:
            return await run.in_worker(stages.read_document, capture, run.options, paper)
        except WorkerError as error:
            # The file is still its entry's full text, even though we cannot read it.
            unread = Paper(status=Status.ABORTED, error=error.reason)
            return await run.in_worker(stages.read_document, capture, run.options, unread)
