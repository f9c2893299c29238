"""Fetching one URL politely: robots.txt, the host's pace, and further attempts."""

import asyncio
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from extractor.pages.document import MAX_BYTES as MAX_PAGE_BYTES
from harvester.crawl import robots
from harvester.crawl.failures import FetchError, too_large
from harvester.crawl.handler import TERMS, Terms
from harvester.crawl.host import Host, Hosts
from harvester.crawl.reply import Reply
from harvester.crawl.robots import RobotsRules
from harvester.crawl.scope import Scope
from harvester.crawl.urls import Origin, origin_of

_OVERLOADED = (429, 502, 503, 504)
_WORTH_REPEATING = (408, 500, *_OVERLOADED)
_ROBOTS_REDIRECTS = 5
_MIN_BACKOFF_SECONDS = 0.25
_BACKOUT_SECONDS = 0.05
# How many times the timeout, which is for silence, a whole download may take.
_PAGE_TIMEOUTS, _FILE_TIMEOUTS = 2, 10


class Wish(NamedTuple):
    """What a request is for: the media types worth reading, and whether a file's limits apply."""

    wants: Callable[[str], bool] = lambda media_type: True
    is_file: bool = False


ANYTHING = Wish()


class Fetcher:
    """All requests of a crawl pass through here, and on through Scrapy's downloader."""

    def __init__(
        self,
        crawler: Crawler,
        hosts: Hosts,
        scope: Scope,
        on_rules: Callable[[Origin, RobotsRules], None],
    ) -> None:
        self.skipped: dict[Origin, str] = {}
        self.requests = self.bytes = 0
        self._crawler = crawler
        self._hosts = hosts
        self._scope = scope
        self._on_rules = on_rules
        self._rules: dict[Origin, tuple[float, RobotsRules | FetchError]] = {}
        self._asking: dict[Origin, asyncio.Lock] = {}
        settings = crawler.settings
        self._obey = settings.getbool("ROBOTSTXT_OBEY")
        self._token = settings["ROBOTSTXT_USER_AGENT"] or robots.PRODUCT_TOKEN
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_file_bytes = settings.getint("DOWNLOAD_MAXSIZE") or 1 << 62
        self.max_redirects = settings.getint("REDIRECT_MAX_TIMES")

    async def get(
        self, url: str, wish: Wish = ANYTHING, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """One request for a normal URL; redirects are not followed. Raises FetchError."""
        if self._obey and not (await self._rules_of(origin_of(url))).allows(url):
            raise FetchError("disallowed", "robots.txt does not allow it")
        return await self._insist(url, wish, headers)

    async def _rules_of(self, origin: Origin) -> RobotsRules:
        async with self._asking.setdefault(origin, asyncio.Lock()):
            expiry, rules = self._rules.get(origin, (0, None))
            if rules is None or expiry < time.monotonic():
                rules = await self._ask_for_rules(origin)
                self._rules[origin] = (time.monotonic() + robots.MAX_AGE_SECONDS, rules)
        if isinstance(rules, FetchError):
            raise FetchError(rules.status, rules.reason, passing=True)
        return rules

    async def _ask_for_rules(self, origin: Origin) -> RobotsRules | FetchError:
        try:
            rules = await self._download_rules(f"{origin}/robots.txt")
        except FetchError as error:
            # RFC 9309, 2.3.1.4: while the rules are unreachable, everything is disallowed.
            if error.status == "server-error":
                error = FetchError("host-skipped", f"robots.txt: {error.reason}")
            self.skipped[origin] = error.reason
            return error
        self._hosts[origin.authority].slow_down(rules.crawl_delay)
        self._on_rules(origin, rules)
        return rules

    async def _download_rules(self, url: str) -> RobotsRules:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            reply = await self._insist(url, ANYTHING, None)
            if not (reply.is_redirect and reply.location):
                return RobotsRules(url, reply.response.body, self._token)
            url = reply.location
        return RobotsRules()

    async def _insist(self, url: str, wish: Wish, headers: Mapping[str, str] | None) -> Reply:
        host = self._hosts.of(url)
        for attempt in range(self._retries + 1):
            reply = None
            async with host.turn():
                if host.given_up:
                    break
                try:
                    reply = await self._download(url, wish, headers)
                except FetchError as failure:
                    if not failure.passing:
                        raise
                    error = failure
                if reply:
                    if reply.status not in _WORTH_REPEATING and reply.status < 500:
                        host.note_success()
                        return reply
                    error = FetchError("server-error", f"HTTP status {reply.status}", passing=True)
                _back_off(host, reply, attempt)
        else:
            # One broken script says nothing about the rest of its host.
            if reply is None or reply.status in _OVERLOADED:
                host.note_failure(error.reason)
            if not host.given_up:
                raise error
        self.skipped[origin_of(url)] = host.given_up
        raise FetchError("host-skipped", host.given_up, passing=True)

    async def _download(self, url: str, wish: Wish, headers: Mapping[str, str] | None) -> Reply:
        origin = origin_of(url)
        max_bytes = self._max_file_bytes
        terms = Terms(
            max_bytes=max_bytes if wish.is_file else min(max_bytes, MAX_PAGE_BYTES),
            max_seconds=self._timeout * (_FILE_TIMEOUTS if wish.is_file else _PAGE_TIMEOUTS),
            may_be_private=self._scope.may_be_private(origin),
            wants=wish.wants,
        )
        meta = {
            TERMS: terms,
            "download_maxsize": terms.max_bytes,
            "download_slot": origin.authority,
            "verbatim_url": True,
        }
        request = Request(url, headers=headers, meta=meta)
        # A closing engine takes no more requests; the visit is cancelled meanwhile.
        while self._crawler.engine.needs_backout():
            await asyncio.sleep(_BACKOUT_SECONDS)
        self.requests += 1
        try:
            response = await self._crawler.engine.download_async(request)
        except FetchError:
            raise
        except IgnoreRequest:
            raise too_large(terms.max_bytes) from None
        except Exception as error:
            # Each of Scrapy's decompressors has an error class of its own.
            raise FetchError("broken", f"the answer cannot be decoded: {error}") from None
        self.bytes += len(response.body)
        return Reply(url, datetime.now(UTC), request, response)


def _back_off(host: Host, reply: Reply | None, attempt: int) -> None:
    asked = reply.retry_after if reply else None
    if asked is not None:
        host.pause(asked)
    else:
        host.pause(min(max(host.delay, _MIN_BACKOFF_SECONDS) * 2**attempt, 60))
