"""Choosing what goes into the WARC: all that a replay needs to come to the same works."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy.http import Response

from harvester.core.captures import Provenance
from harvester.core.crawl_targets import ENTRY_LINKS, Kind
from harvester.core.items import CaptureItem, ChangeItem, DocumentItem, ListItem
from harvester.middlewares.responses import exchange_of
from harvester.scheduler.visits import Visit, visit_of


class RecordingMiddleware:
    """The archive pipeline writes it: until an item is read, nobody knows whom it names."""

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        outputs = [output async for output in result]
        visit = visit_of(response.request)
        if visit and not visit.is_unchanged and not (visit.reading and visit.reading.noindex):
            item = next((x for x in outputs if isinstance(x, ListItem | DocumentItem)), None)
            has_changes = any(isinstance(output, ChangeItem) for output in outputs)
            is_removal = has_changes and visit.past and response.status in (404, 410)
            if item or is_removal or _leads_to_evidence(visit):
                exchange = exchange_of(visit.url, visit.request, visit.rendered or response)
                carrier = item or CaptureItem(Provenance(exchange.url, exchange.time))
                carrier.evidence = [*visit.hops, exchange]
                if not item:
                    yield carrier
        for output in outputs:
            yield output


def _leads_to_evidence(visit: Visit) -> bool:
    """Whether a page without entries is the only way to a full text or a bibliography."""
    if not visit.reading or visit.error:
        return False
    outlook = visit.reading.outlook
    is_landing_page = visit.target.kind in ENTRY_LINKS and bool(outlook.full_text)
    return is_landing_page or any(lead.kind is Kind.BIBLIOGRAPHY for lead in outlook.leads)
