"""Noticing that a list or a file is no longer there, and that it is not just its host's fault."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy.http import Response

from harvester.core.captures import Provenance
from harvester.core.crawl_targets import ENTRY_LINKS, Kind
from harvester.core.items import Change, ChangeItem, DocumentItem, ListItem
from harvester.core.normal_urls import origin_of
from harvester.core.urls import url_key
from harvester.middlewares.base import CrawlComponent
from harvester.middlewares.redirects import LEADS_TO_KNOWN_PAGE
from harvester.middlewares.responses import time_of
from harvester.scheduler.visits import FetchError, Visit, request_for, visit_of

_MOVED_FOR_GOOD = (301, 308)
_LINKS_IN_A_NOTICE = 2
_NO_FILE = ("dead-link", "not-a-document", "noindex")


class RemovalsMiddleware(CrawlComponent):
    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        outputs = [output async for output in result]
        if (visit := visit_of(response.request)) and not visit.is_lost:
            has_file = any(isinstance(output, DocumentItem) for output in outputs)
            is_emptied = not has_file and self._has_lost_its_list(visit)
            if await self._host_is_down(visit, response, is_emptied):
                reason = "its host has lost its pages, or shows one notice in their place"
                visit.error = FetchError("unreachable", reason, passing=True)
                return
            if is_emptied:
                yield ListItem(
                    Provenance(visit.url, time_of(visit.request, response)), [], records=[]
                )
            for url, change in dict.fromkeys(self._changes(visit, response, has_file)):
                if change is not Change.LIST_GONE or self.scheduler.memory.had_list(url):
                    # Dated so, it spares a file that another link has reached tonight.
                    yield ChangeItem(Provenance(url, self.run.start_time), change)
        for output in outputs:
            yield output

    def _changes(
        self, visit: Visit, response: Response, has_file: bool
    ) -> Iterator[tuple[str, Change]]:
        first, last, error, reading = visit.target.url, visit.url, visit.error, visit.reading
        has_moved = url_key(first) != url_key(last) or LEADS_TO_KNOWN_PAGE in response.flags
        if response.status in (404, 410) or (error and error.status == "noindex"):
            yield from ((url, Change.LIST_GONE) for url in (first, last))
        # Any other redirect may lead to a notice that the site is down.
        is_for_good = bool(visit.hops) and visit.hops[0].status in _MOVED_FOR_GOOD
        if reading and has_moved and (is_for_good or reading.outlook.list_digest):
            yield first, Change.LIST_GONE
        if visit.target.kind not in ENTRY_LINKS or (error and error.status not in _NO_FILE):
            return
        if has_moved:
            yield first, Change.FILE_REPLACED
        if not (has_file or visit.is_unchanged):
            leads_on = reading and reading.outlook.full_text
            yield last, Change.FILE_REPLACED if leads_on else Change.FILE_WITHDRAWN
            if not leads_on:
                yield first, Change.FILE_WITHDRAWN

    def _has_lost_its_list(self, visit: Visit) -> bool:
        reading = visit.reading
        if not reading or reading.hits or reading.needs_rendering or visit.is_unchanged:
            return False
        was_read = bool(visit.validators or visit.rendered)
        return was_read and self.scheduler.memory.had_list(visit.url)

    async def _host_is_down(self, visit: Visit, response: Response, is_emptied: bool) -> bool:
        memory, home = self.scheduler.memory, f"{origin_of(visit.url)}/"
        if response.status == 404:
            # As on a broken server: a known page is missing together with its home page.
            is_known = visit.past or memory.had_list(visit.url) or memory.had_list(visit.target.url)
            if not (is_known and await memory.recall(home)):
                return False
            answer = await self._fetch(home)
            return answer is None or answer.status == 404 or answer.status >= 500
        # As during maintenance. A real home page, shown for what is missing, has more links.
        leads = visit.reading.outlook.leads if visit.reading else ()
        if not is_emptied or visit.url == home or len(leads) > _LINKS_IN_A_NOTICE:
            return False
        answer = await self._fetch(home)
        return answer is not None and answer.body == response.body

    async def _fetch(self, home: str) -> Response | None:
        try:
            return await self.crawler.engine.download_async(request_for(home, Kind.RESOURCE))
        except Exception:
            return None
