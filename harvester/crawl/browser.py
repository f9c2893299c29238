"""Chromium, through scrapy-playwright, without a network of its own.

The browser can resolve no host at all. What a page asks for, the crawl fetches and hands in, so
that scope, robots.txt, pace, limits and the address guard hold for scripts too.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from harvester.crawl.failures import FetchError
from harvester.crawl.reply import Reply
from harvester.crawl.urls import normal_url

Loader = Callable[[str], Awaitable[Reply | None]]

_ARGUMENTS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]
_NEEDED = ("script", "xhr", "fetch")
_MAX_REQUESTS = 50
_TIMEOUTS_PER_PAGE = 4


class Browser(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Is not registered with Scrapy, which would start Playwright in every crawl."""

    def __init__(self, crawler: Crawler, program: str) -> None:
        super().__init__(crawler)
        self._seconds = _TIMEOUTS_PER_PAGE * crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._user_agent = crawler.settings["USER_AGENT"]
        self._started = False
        self.config.navigation_timeout_ms = 0
        self.config.launch_options = {
            "executable_path": program,
            "args": _ARGUMENTS,
            # Chromium refuses to start its sandbox as root.
            "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
            "handle_sigint": False,
        }

    async def render(self, reply: Reply, load: Loader) -> Reply:
        """The reply with the page as its scripts leave it. Raises FetchError."""
        supplier = _Supplier(reply, load)
        meta = {
            "playwright": True,
            "playwright_context_kwargs": {
                "user_agent": self._user_agent,
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": supplier.attach,
            "playwright_page_methods": [PageMethod("wait_for_load_state", "networkidle")],
        }
        try:
            if not self._started:
                await self._launch()
                self._started = True
            async with asyncio.timeout(self._seconds):
                rendered = await self.download_request(Request(reply.url, meta=meta))
        except TimeoutError:
            raise FetchError("not-rendered", f"not finished after {self._seconds:g} s") from None
        except PlaywrightError as error:
            raise FetchError("not-rendered", error.message.partition("\n")[0]) from None
        finally:
            await supplier.detach()
        if supplier.failure and supplier.failure.passing:
            raise FetchError("not-rendered", f"a script or its data: {supplier.failure.reason}")
        headers = {
            "Content-Type": ["text/html; charset=utf-8"],
            "X-Harvester-Rendered": ["chromium"],
            "X-Robots-Tag": reply.robots_tags,
        }
        response = Response(reply.url, headers=headers, body=rendered.text.encode(errors="replace"))
        return replace(reply, response=response)


class _Supplier:
    """Answers the requests of one page."""

    def __init__(self, reply: Reply, load: Loader) -> None:
        self.failure: FetchError | None = None
        self._unsent: Reply | None = reply
        self._load = load
        self._page: Page | None = None
        self._loading: list[asyncio.Future[Reply | None]] = []

    async def attach(self, page: Page, request: Request) -> None:
        self._page = page
        await page.route("**", self._answer)

    async def detach(self) -> None:
        for loading in self._loading:
            loading.cancel()
        if self._page:
            with suppress(PlaywrightError):
                await self._page.context.close()

    async def _answer(self, route: Route) -> None:
        reply, self._unsent = self._unsent, None
        request = route.request
        wanted = request.method == "GET" and request.resource_type in _NEEDED
        if reply is None and wanted and len(self._loading) < _MAX_REQUESTS:
            reply = await self._fetch(normal_url(request.url))
        with suppress(PlaywrightError):
            if reply is None:
                # Unlike the other error codes, this one leaves the page in place.
                await route.abort("aborted")
            else:
                names = ("Content-Type", "Access-Control-Allow-Origin")
                headers = {name: value for name in names if (value := reply.header(name))}
                await route.fulfill(status=reply.status, headers=headers, body=reply.response.body)

    async def _fetch(self, url: str) -> Reply | None:
        loading = asyncio.ensure_future(self._load(url))
        self._loading.append(loading)
        await asyncio.wait([loading])
        try:
            return None if loading.cancelled() else loading.result()
        except FetchError as error:
            self.failure = error
            return None
