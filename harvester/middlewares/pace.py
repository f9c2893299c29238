"""Each host's pace: the delay, Crawl-delay, Retry-After, and backing off from trouble."""

import asyncio
import time

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from harvester.core.normal_urls import origin_of
from harvester.middlewares.base import CrawlComponent
from harvester.middlewares.download_handler import NoAnswerError
from harvester.middlewares.responses import date_header, header, is_passing_error, server_time
from harvester.scheduler.visits import FetchError, stopped

MAX_WAIT = 600
"""Seconds. A host that asks for a longer pause is left alone for the rest of the crawl."""
_FAILURES_TO_GIVE_UP = 10
_HOSTS_PER_MACHINE = 4
"""However many subdomains share an IP address, it gets the requests of this many."""
_OVERLOADED = (429, 502, 503, 504)
_MIN_BACKOFF_SECONDS, _MAX_BACKOFF_SECONDS = 0.25, 60
_MIN_NAP_SECONDS, _MAX_NAP_SECONDS = 0.01, 0.25


class PaceMiddleware(CrawlComponent):
    """The last before the network, so that redirects and retries keep the pace too.

    Scrapy's own delay counts from a request's start, and cannot be broken off.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._retries = settings.getint("RETRY_TIMES") * settings.getbool("RETRY_ENABLED")
        self._machine_delay = settings.getfloat("DOWNLOAD_DELAY") / _HOSTS_PER_MACHINE
        self._machine_free_at: dict[str, float] = {}
        self.run.summary.details |= {"requests": 0, "bytes": 0}
        crawler.signals.connect(self._on_rules, signals.robots_parsed)
        crawler.signals.connect(self._on_sent, signals.request_reached_downloader)
        crawler.signals.connect(self._on_answered, signals.request_left_downloader)
        crawler.signals.connect(self._on_received, signals.response_received)

    async def process_request(self, request: Request) -> None:
        host = self.scheduler.hosts.of(request.url)
        while not (self.run.stop_reason or host.given_up):
            now = time.monotonic()
            wait = max(host.seconds_to_wait, self._machine_free_at.get(host.address, now) - now)
            if wait <= 0 and host.downloads < host.connections:
                if host.address:
                    self._machine_free_at[host.address] = now + self._machine_delay
                return
            await asyncio.sleep(max(_MIN_NAP_SECONDS, min(wait, _MAX_NAP_SECONDS)))
        if self.run.stop_reason:
            raise stopped()
        self._give_up(request, host.given_up)
        raise FetchError("host-skipped", host.given_up, passing=True)

    def process_response(self, request: Request, response: Response) -> Response:
        host = self.scheduler.hosts.of(request.url)
        if response.ip_address and not request.meta.get("proxy"):
            host.address = str(response.ip_address)
        if not is_passing_error(response):
            host.failures_in_a_row = 0
        elif "cached" not in response.flags:
            # One broken script says nothing about the rest of its host.
            trouble = f"HTTP status {response.status}" if response.status in _OVERLOADED else ""
            self._back_off(request, trouble, _retry_after(response))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, NoAnswerError):
            self._back_off(request, exception.reason, None)

    def _back_off(self, request: Request, trouble: str, seconds: float | None) -> None:
        host, attempt = self.scheduler.hosts.of(request.url), request.meta.get("retry_times", 0)
        if seconds is None:
            seconds = min(max(host.delay, _MIN_BACKOFF_SECONDS) * 2**attempt, _MAX_BACKOFF_SECONDS)
        host.paused_until = max(host.paused_until, time.monotonic() + seconds)
        host.failures_in_a_row += bool(trouble) and attempt >= self._retries
        if seconds > MAX_WAIT:
            self._give_up(request, f"it asks us to come back in {seconds:.0f} seconds")
        elif trouble and host.failures_in_a_row >= _FAILURES_TO_GIVE_UP:
            reason = f"{_FAILURES_TO_GIVE_UP} addresses in a row failed, the last: {trouble}"
            self._give_up(request, reason)

    def _give_up(self, request: Request, reason: str) -> None:
        hosts = self.scheduler.hosts
        hosts.of(request.url).given_up = hosts.skipped[str(origin_of(request.url))] = reason

    def _on_rules(self, robotparser: RobotParser, request: Request) -> None:
        host, asked = self.scheduler.hosts.of(request.url), robotparser.crawl_delay("") or 0
        host.delay = max(host.delay, asked)
        if asked > MAX_WAIT:
            self._give_up(request, f"its Crawl-delay is {asked:g} seconds")

    def _on_sent(self, request: Request) -> None:
        self.scheduler.hosts.of(request.url).downloads += 1
        self.run.summary.details["requests"] += 1

    def _on_answered(self, request: Request) -> None:
        host = self.scheduler.hosts.of(request.url)
        host.downloads -= 1
        host.last_answer = time.monotonic()

    def _on_received(self, response: Response) -> None:
        self.run.summary.details["bytes"] += len(response.body)


def _retry_after(response: Response) -> float | None:
    value = header(response, "Retry-After").strip()
    if value.isascii() and value.isdigit():
        return float(value)
    moment = date_header(response, "Retry-After")
    return max(0, (moment - server_time(response)).total_seconds()) if moment else None
