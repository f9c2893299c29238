"""Chromium, through scrapy-playwright, without a network of its own.

The browser can resolve no host at all. What a page asks for, the crawl fetches and hands in, so
that scope, robots.txt, pace, limits and the address guard hold for scripts too.
"""

import asyncio
import copy
import os
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Route
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from harvester.core.crawl_targets import Kind
from harvester.core.normal_urls import normal_url
from harvester.middlewares.responses import header, is_passing_error, robots_tags
from harvester.scheduler.visits import FetchError, request_for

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


class Browser:
    def __init__(self, crawler: Crawler, program: str | None) -> None:
        self._crawler = crawler
        self._seconds = _TIMEOUTS_PER_PAGE * crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        # The handler starts Playwright on `engine_started`, which most crawls should not pay for.
        # So it is not registered with Scrapy, and hears that signal from us.
        stand_in = copy.copy(crawler)
        stand_in.signals = self._signals = SignalManager(stand_in)
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(stand_in)
        self._started = False
        self._handler.config.navigation_timeout_ms = 0
        self._handler.config.launch_options = {
            "executable_path": program,
            "args": _ARGUMENTS,
            # Chromium refuses to start its sandbox as root.
            "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
            "handle_sigint": False,
        }

    async def close(self) -> None:
        await self._handler.close()

    async def render(self, response: Response) -> Response:
        """The page as its scripts leave it. Raises FetchError."""
        supplier = _Supplier(self._crawler, response)
        meta = {
            "playwright": True,
            "playwright_context_kwargs": {
                "user_agent": self._crawler.settings["USER_AGENT"],
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": supplier.attach,
            "playwright_page_methods": [PageMethod("wait_for_load_state", "networkidle")],
        }
        try:
            if not self._started:
                await self._signals.send_catch_log_async(signals.engine_started)
                self._started = True
            async with asyncio.timeout(self._seconds):
                rendered = await self._handler.download_request(Request(response.url, meta=meta))
        except TimeoutError:
            raise FetchError("not-rendered", f"not finished after {self._seconds:g} s") from None
        except PlaywrightError as error:
            raise FetchError("not-rendered", error.message.partition("\n")[0]) from None
        finally:
            await supplier.detach()
        if supplier.failure:
            raise FetchError("not-rendered", f"a script or its data: {supplier.failure}")
        headers = {
            "Content-Type": ["text/html; charset=utf-8"],
            "X-Harvester-Rendered": ["chromium"],
            "X-Robots-Tag": list(robots_tags(response)),
        }
        return Response(response.url, headers=headers, body=rendered.text.encode(errors="replace"))


class _Supplier:
    """Answers the requests of one page. `failure` is a passing one, which would leave gaps."""

    def __init__(self, crawler: Crawler, response: Response) -> None:
        self.failure = ""
        self._engine = crawler.engine
        self._unsent: Response | None = response
        self._page: Page | None = None
        self._loading: list[asyncio.Future[Response]] = []

    async def attach(self, page: Page, request: Request) -> None:
        self._page = page
        await page.route("**", self._answer)

    async def detach(self) -> None:
        if self._page:
            with suppress(PlaywrightError):
                await self._page.context.close()
        # The engine must not close while it still downloads for us.
        await asyncio.gather(*self._loading, return_exceptions=True)

    async def _answer(self, route: Route) -> None:
        response, self._unsent = self._unsent, None
        request, url = route.request, normal_url(route.request.url)
        wanted = url and request.method == "GET" and request.resource_type in _NEEDED
        if response is None and wanted and len(self._loading) < _MAX_REQUESTS:
            response = await self._fetch(url)
        with suppress(PlaywrightError):
            if response is None:
                # Unlike the other error codes, this one leaves the page in place.
                await route.abort("aborted")
            else:
                names = ("Content-Type", "Access-Control-Allow-Origin")
                headers = {name: value for name in names if (value := header(response, name))}
                await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _fetch(self, url: str) -> Response | None:
        loading = asyncio.create_task(self._engine.download_async(request_for(url, Kind.RESOURCE)))
        self._loading.append(loading)
        await asyncio.wait([loading])
        if cause := loading.exception():
            error = FetchError.of(cause)
            self.failure = error.reason if error.passing else self.failure
            return None
        if is_passing_error(response := loading.result()):
            self.failure = f"HTTP status {response.status}"
        return response
