"""How urgent a link is: by its own promise, and that of the way to its page."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from harvester.core.crawl_targets import ENTRY_LINKS, Kind, Outlook, Target, key_of
from harvester.middlewares.base import CrawlComponent
from harvester.scheduler.visits import PRIORITY_PER_SCORE, kind_of, visit_of
from harvester.sources.sites.scoring import CONTINUATION, START

_INHERITED = 0.4
_PER_LEVEL = 0.01
# A sitemap names everything, and gives neither a text nor a path that led there.
_FROM_SITEMAP = -0.1


class FocusMiddleware(CrawlComponent):
    """Takes the place of Scrapy's DepthMiddleware: it places each request without a `depth`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._lists_seen: set[str] = set()

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        links = []
        async for output in result:
            if isinstance(output, Request) and "depth" not in output.meta:
                links.append(output)
            else:
                yield output
        if (visit := visit_of(response.request)) and visit.reading:
            links = self._place(links, visit.target, visit.url, visit.reading.outlook)
        # The best first, since another connection may take one before the rest is queued.
        for link in sorted(links, key=lambda link: -link.priority):
            yield link

    def _place(
        self, links: list[Request], source: Target, url: str, outlook: Outlook
    ) -> list[Request]:
        frontier, placed = self.scheduler.frontier, []
        has_new_list = bool(outlook.list_digest) and outlook.list_digest not in self._lists_seen
        if has_new_list:
            self._lists_seen.add(outlook.list_digest)
            frontier.reward([url, *source.trail])
        trail = () if source.kind is Kind.SITEMAP else (url, *source.trail[:1])
        inherited = _inheritance(source, outlook)
        for link in links:
            kind, own = kind_of(link), link.priority / PRIORITY_PER_SCORE
            score, depth = own + inherited, source.depth + 1
            if kind is Kind.SITEMAP:
                score, depth = own + source.score - 0.2, source.depth
            elif kind is Kind.CONTINUATION and has_new_list:
                score, depth = CONTINUATION, source.depth
            elif kind is Kind.CONTINUATION:
                if outlook.list_digest:
                    continue  # A pager that repeats its last page would never end.
                kind, score = Kind.PAGE, max(score, min(source.score, 1) - 0.1)
            # Most links are menus, which the scheduler would refuse at greater cost.
            if link.dont_filter or frontier.would_take(key_of(link.url, kind), score):
                link.priority = round(score * PRIORITY_PER_SCORE)
                link.meta.update(kind=kind, depth=depth, trail=() if kind in ENTRY_LINKS else trail)
                placed.append(link)
        return placed


def _inheritance(source: Target, outlook: Outlook) -> float:
    if source.kind is Kind.SITEMAP:
        return _FROM_SITEMAP
    # A list has kept the promise of the path to it; its other links start afresh.
    promise = min(source.score, START if outlook.list_digest else 1)
    return _INHERITED * promise - _PER_LEVEL * source.depth
