"""Running the scripts of a page that builds its list. The browser is loaded when first needed."""

import asyncio
import shutil
from importlib.util import find_spec
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from harvester.core.errors import MissingExtraError, UsageError
from harvester.extensions.run import RunComponent
from harvester.scheduler.visits import stopped

if TYPE_CHECKING:
    from harvester.middlewares.browser import Browser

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


class RenderingMiddleware(RunComponent):
    """Answers a request that has a response as `meta["render"]`, one page at a time."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._browser: Browser | None = None
        self._turn = asyncio.Lock()
        crawler.signals.connect(self._close, signals.spider_closed)

    async def process_request(self, request: Request) -> Response | None:
        if "render" not in request.meta:
            return None
        from harvester.middlewares.browser import Browser

        async with self._turn:
            if self.run.stop_reason:
                raise stopped()
            self._browser = self._browser or Browser(self.crawler, find_chromium(True))
            return await self._browser.render(request.meta["render"])

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()
