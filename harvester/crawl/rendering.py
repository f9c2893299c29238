"""Whether pages can be rendered. The browser itself is loaded only when a page needs it."""

import asyncio
import shutil
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from scrapy.crawler import Crawler

from harvester.core.config.crawl import CrawlConfig
from harvester.core.errors import MissingExtraError, UsageError
from harvester.crawl.fetcher import Fetcher
from harvester.crawl.focus import Focus
from harvester.crawl.reply import Reply
from harvester.crawl.scope import parse_sites
from harvester.crawl.target import Kind
from harvester.crawl.urls import origin_of

if TYPE_CHECKING:
    from harvester.crawl.browser import Browser

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


def find_chromium(render: bool | None) -> str | None:
    """The browser to render with, if any. Raises UsageError if one is demanded but missing."""
    if render is False:
        return None
    has_extra = find_spec("scrapy_playwright") is not None
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if render and not has_extra:
        raise MissingExtraError("Rendering", "render")
    if render and not program:
        raise UsageError(f"Rendering needs one of these on PATH: {', '.join(_PROGRAMS)}")
    return program if has_extra else None


class Renderer:
    """Renders one page at a time."""

    def __init__(
        self, crawler: Crawler, program: str, config: CrawlConfig, fetcher: Fetcher, focus: Focus
    ) -> None:
        self._crawler = crawler
        self._program = program
        self._script_hosts = parse_sites(config.script_hosts)
        self._fetcher = fetcher
        self._focus = focus
        self._browser: Browser | None = None
        self._turn = asyncio.Lock()

    @classmethod
    def if_available(
        cls, crawler: Crawler, config: CrawlConfig, fetcher: Fetcher, focus: Focus
    ) -> Self | None:
        program = find_chromium(config.render)
        return cls(crawler, program, config, fetcher, focus) if program else None

    async def render(self, reply: Reply) -> Reply:
        """Raises FetchError."""
        from harvester.crawl.browser import Browser

        async with self._turn:
            self._browser = self._browser or Browser(self._crawler, self._program)
            return await self._browser.render(reply, self._load)

    async def close(self) -> None:
        if self._browser:
            await self._browser.close()

    async def _load(self, url: str) -> Reply | None:
        """A script or its data, by the same rules as any page; None if they forbid it."""
        for _ in range(self._fetcher.max_redirects + 1):
            if not url or not self._may_load(url):
                break
            reply = await self._fetcher.get(url)
            if not reply.is_redirect:
                return reply
            url = reply.location
        return None

    def _may_load(self, url: str) -> bool:
        return self._focus.may_fetch(url, Kind.PAGE) or any(
            site.covers(origin_of(url)) for site in self._script_hosts
        )
