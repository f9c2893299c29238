"""robots.txt, by RFC 9309. Scrapy's own middleware allows all where the file is unreachable."""

import asyncio
import re
import time
from collections import defaultdict
from typing import Self

from protego import Protego
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.robotstxt import RobotParser
from scrapy.utils.python import to_unicode

from citation_styles.text.decoding import decode_text
from harvester.core.crawl_targets import Kind
from harvester.core.normal_urls import Origin, origin_of
from harvester.middlewares.base import CrawlComponent
from harvester.middlewares.responses import is_passing_error, time_of
from harvester.scheduler.visits import FetchError, request_for
from harvester.sources.sites.directives import PRODUCT_TOKEN

_MAX_AGE_SECONDS = 24 * 3600
_MAX_BYTES = 512 * 1024
_AGENT = re.compile(r"user[- ]?agent[ \t:]+(\*|[\w-]*)", re.IGNORECASE)
_RULE = re.compile(r"(?:allow|di[as]+l+[oa]w)\b", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"allow\b.*/index\.html", re.IGNORECASE)


class RobotsRules(RobotParser):
    """The rules for one robot. Protego matches them, but finds their group by rules of its own."""

    def __init__(self, body: bytes, user_agent: str = PRODUCT_TOKEN) -> None:
        if len(body) > _MAX_BYTES:
            body = body[:_MAX_BYTES].rpartition(b"\n")[0]
        text = decode_text(body)
        token = re.split(r"[^\w-]", user_agent)[0].lower() or PRODUCT_TOKEN
        lines = ["User-agent: *", *_lines_for((token, PRODUCT_TOKEN, "*"), text)]
        self._rules = Protego.parse("\n".join(lines))
        # Protego takes "Allow: /x/index.html" to open /x/ too.
        for_folders = (line for line in lines if not _INDEX_PAGE.fullmatch(line))
        self._folder_rules = Protego.parse("\n".join(for_folders))
        self.sitemaps: list[str] = list(Protego.parse(text).sitemaps)

    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> Self:
        settings = crawler.settings
        return cls(robotstxt_body, settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or "")

    def allowed(self, url: str | bytes, user_agent: str | bytes = "") -> bool:
        url = to_unicode(url)
        rules = self._folder_rules if url.endswith("/") else self._rules
        return bool(rules.can_fetch(url, PRODUCT_TOKEN))

    def crawl_delay(self, user_agent: str | bytes = "") -> float:
        return float(self._rules.crawl_delay(PRODUCT_TOKEN) or 0)


def _lines_for(tokens: tuple[str, ...], text: str) -> list[str]:
    """Those of the first token that has a group.

    Only a rule ends a group's list of agents. Other lines are for the agents right above.
    """
    lines: dict[str, list[str]] = {}
    group: set[str] = set()
    above: set[str] = set()
    has_rules = is_listing = False
    for line in filter(None, (raw.partition("#")[0].strip() for raw in text.splitlines())):
        if agent := _AGENT.match(line):
            name = agent[1].lower()
            group = {name} if has_rules else (group & {*tokens}) | {name}
            above = (above & group) | {name} if is_listing else {name}
            lines.setdefault(name, [])
            has_rules, is_listing = False, True
        else:
            is_rule = bool(_RULE.match(line))
            has_rules |= is_rule
            is_listing &= not (is_rule or line.lower().startswith("crawl"))
            for name in (group if is_rule else above) & {*tokens}:
                lines[name].append(line)
    return next((lines[token] for token in tokens if token in lines), [])


class RobotsMiddleware(CrawlComponent):
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._rules: dict[Origin, tuple[float, RobotsRules | FetchError]] = {}
        self._asking: dict[Origin, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        async with self._asking[origin := origin_of(request.url)]:
            expiry, rules = self._rules.get(origin, (0, None))
            if rules is None or expiry < time.monotonic():
                rules = await self._ask(origin, request)
                self._rules[origin] = (time.monotonic() + _MAX_AGE_SECONDS, rules)
        if isinstance(rules, FetchError):
            raise FetchError(rules.status, rules.reason, rules.passing)
        if not rules.allowed(request.url):
            raise FetchError("disallowed", "robots.txt does not allow it")

    async def _ask(self, origin: Origin, request: Request) -> RobotsRules | FetchError:
        try:
            rules = RobotsRules.from_crawler(self.crawler, await self._download(origin))
        except FetchError as error:
            # RFC 9309, 2.3.1.4: while the rules are unreachable, everything is disallowed.
            if not self.run.stop_reason:
                self.scheduler.hosts.skipped[str(origin)] = error.reason
            return error
        await self.crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=request
        )
        return rules

    async def _download(self, origin: Origin, dont_cache: bool = False) -> bytes:
        exempt = {"dont_obey_robotstxt": True, "allow_offsite": True, "dont_cache": dont_cache}
        request = request_for(f"{origin}/robots.txt", Kind.RESOURCE, 0, **exempt)
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as cause:
            if (error := FetchError.of(cause)).status in ("redirect-loop", "off-site"):
                return b""
            raise error from None
        age = time.time() - time_of(response.request or request, response).timestamp()
        is_offline = self.crawler.settings.getbool("HTTPCACHE_IGNORE_MISSING")
        if age > _MAX_AGE_SECONDS and not (is_offline or dont_cache):
            return await self._download(origin, dont_cache=True)
        is_unfollowed = response.status // 100 == 3 and "Location" in response.headers
        if is_passing_error(response) or is_unfollowed:
            reason = f"robots.txt: HTTP status {response.status}"
            raise FetchError("host-skipped", reason, passing=True)
        return response.body if response.status < 300 else b""
