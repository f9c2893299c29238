"""What the spiders that fetch from the network share: a response becomes items and requests."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure as TwistedFailure

from extractor.papers import sniff_document
from harvester.core.captures import Capture, Failure, Provenance
from harvester.core.config.crawl import CrawlConfig
from harvester.core.crawl_targets import ENTRY_LINKS, Kind, Outlook
from harvester.core.errors import HarvesterError
from harvester.core.http_client import user_agent
from harvester.core.items import (
    CaptureItem,
    Change,
    ChangeItem,
    DocumentItem,
    ListItem,
    RedirectItem,
)
from harvester.core.normal_urls import origin_of
from harvester.core.summary import MAX_LISTED
from harvester.core.urls import url_key
from harvester.core.workers.pool import WorkerError
from harvester.middlewares.redirects import LEADS_TO_KNOWN_PAGE
from harvester.middlewares.rendering import find_chromium
from harvester.middlewares.responses import capture_of, has_body, is_passing_error
from harvester.scheduler.scheduler import FocusedScheduler
from harvester.scheduler.visits import FetchError, Visit, request_for
from harvester.settings import live_spiders
from harvester.sources.archives.selection import PDF_TYPES
from harvester.sources.sites.addresses import kind_by_extension
from harvester.sources.sites.directives import read_directives
from harvester.sources.sites.reading import Reading, read_response
from harvester.sources.sites.scope import Scope
from harvester.sources.sites.scoring import FULL_TEXT, SECOND_LOOK
from harvester.spiders.base import HarvestSpider
from harvester.spiders.scrapy_settings import BELOW_PROJECT


class LiveSpider(HarvestSpider):
    """Takes `contact` and any key of the [crawl] table as arguments."""

    scope: Scope
    job: str
    """A crawl resumes the unfinished one with the same."""
    follows_links = True
    own_settings = live_spiders
    fixed_settings: ClassVar = {
        **HarvestSpider.fixed_settings,
        "the focused scheduler orders the requests, and knows each address once": (
            *("SCHEDULER", "DUPEFILTER_", "DEPTH_PRIORITY", "DEPTH_STATS_"),
            *("REDIRECT_PRIORITY_", "RETRY_PRIORITY_", "CONCURRENT_REQUESTS_PER_IP"),
            "REQUEST_FINGERPRINTER_CLASS",
        ),
        "the download handler that guards private addresses has no such option": (
            *("DOWNLOAD_HANDLERS", "DOWNLOAD_BIND_", "DOWNLOAD_TLS_", "DOWNLOADER_CLIENT"),
            *("DOWNLOAD_FAIL_", "DOWNLOAD_WARNSIZE", "DNS", "TWISTED_DNS_", "PLAYWRIGHT_"),
            *("HTTP2_", "HTTPX_", "RETRY_EXCEPTIONS"),
        ),
        "robots.txt is read by RFC 9309": ("ROBOTSTXT_PARSER",),
        "the spider has to see which pages are gone or unchanged": ("HTTPERROR_",),
    }

    @classmethod
    def argument_names(cls) -> set[str]:
        return super().argument_names() | {"contact", *CrawlConfig.model_fields}

    def configure(self, crawler: Crawler) -> None:
        self.config = self.config.with_crawl_options(**vars(self))
        crawl, settings = self.config.crawl, crawler.settings
        self._can_render = bool(find_chromium(crawl.render))
        self._unrendered: list[str] = []
        accept = {"Accept": "text/html,application/pdf,*/*;q=0.8"}
        settings.set("DEFAULT_REQUEST_HEADERS", accept, BELOW_PROJECT)
        for key, name, value in (
            ("contact", "USER_AGENT", user_agent(self.config.contact)),
            ("delay", "DOWNLOAD_DELAY", crawl.delay),
            ("timeout", "DOWNLOAD_TIMEOUT", crawl.timeout),
            ("max_file_mb", "DOWNLOAD_MAXSIZE", round(crawl.max_file_mb * 1e6)),
            ("max_depth", "DEPTH_LIMIT", crawl.max_depth or -1),  # To Scrapy, 0 is no limit.
        ):
            settings.set(name, value, "spider" if key in vars(self) else BELOW_PROJECT)

    @property
    def scheduler(self) -> FocusedScheduler:
        return cast(FocusedScheduler, self.crawler.engine.scheduler)

    async def parse(self, response: Response) -> AsyncIterator[Any]:
        """Yields the response's unparsed hits or its document, and a request for each link."""
        visit: Visit = response.meta["visit"]
        try:
            item = await self._read(visit, response)
        except OSError as error:
            self.run.abort(error)
            visit.is_lost = True
            return
        except FetchError as error:
            for request in self.give_up(visit, error):
                yield request
            return
        assert visit.reading
        outlook = visit.reading.outlook
        if item:
            if self.follows_links and not outlook.nofollow:
                item.link_depth, item.unfollowed = visit.target.depth + 1, outlook.unfollowed
            yield item
        for output in self._go_on(visit, outlook):
            yield output

    def failed(self, failure: TwistedFailure) -> Iterator[Any]:
        """The errback of every request that has none."""
        visit: Visit = cast(Any, failure).request.meta["visit"]
        assert failure.value
        yield from self.give_up(visit, failure.value)
        if visit.target.kind in ENTRY_LINKS and visit.error and visit.error.status == "off-site":
            # As to a login or a publisher. No response reaches the removals middleware.
            yield ChangeItem(
                Provenance(visit.target.url, self.run.start_time), Change.FILE_WITHDRAWN
            )

    def give_up(self, visit: Visit, error: BaseException) -> Iterator[Request]:
        if isinstance(error, HarvesterError):
            self.run.abort(error)
            visit.is_lost = True
        else:
            visit.error = FetchError.of(error)
        yield from ()

    def closed(self, reason: str) -> None:
        summary, urls = self.run.summary, self._unrendered
        summary.details["needs_rendering"] = urls[:MAX_LISTED]
        if urls:
            advice = (
                "if the scripts come from other domains, list those in crawl.script_hosts"
                if self._can_render
                else "--render reads them, with the 'render' extra and Chromium"
            )
            summary.warnings.append(
                f"scripts seem to build the lists of {len(urls):,} pages, "
                f"such as {urls[0]}; {advice}"
            )

    async def _read(self, visit: Visit, response: Response) -> CaptureItem | None:
        kind, capture = visit.target.kind, capture_of(visit.url, visit.request, response)
        if visit.is_unchanged and visit.past:
            self.run.summary.unchanged += kind is not Kind.SITEMAP
            visit.reading = Reading(visit.past.outlook)
            is_stored = kind in ENTRY_LINKS or visit.past.outlook.list_digest
            return ChangeItem(capture.provenance, Change.NONE) if is_stored else None
        if is_passing_error(response):
            raise FetchError("server-error", f"HTTP status {response.status}", passing=True)
        if response.status >= 300 and LEADS_TO_KNOWN_PAGE not in response.flags:
            raise FetchError("dead-link", f"HTTP status {response.status}")
        if not has_body(response):
            visit.reading = Reading()
            return None
        if _should_be_document(visit, capture):
            return self._read_document(visit, capture)
        self.run.summary.pages += kind is not Kind.SITEMAP
        reading = visit.reading = await self._read_page(visit, response, capture)
        if reading.warning:
            self.run.summary.warnings.append(f"{visit.url}: {reading.warning}")
        hits = list(reading.hits)
        return (
            ListItem(capture.provenance, hits, reading.title, text=reading.text) if hits else None
        )

    def _read_document(self, visit: Visit, capture: Capture) -> DocumentItem:
        noindex, nofollow = read_directives(capture.robots_tags)
        if noindex:
            raise FetchError("noindex", "the server asks robots not to keep it")
        if (document_format := sniff_document(capture.body)) is None:
            raise FetchError("not-a-document", "its bytes are not those of a document")
        self.run.summary.pdfs += document_format.media_type in PDF_TYPES
        self.run.summary.other_documents += document_format.media_type not in PDF_TYPES
        visit.reading = Reading(Outlook(nofollow=nofollow))
        return DocumentItem(capture.provenance, capture)

    async def _read_page(self, visit: Visit, response: Response, capture: Capture) -> Reading:
        reading = await self._read_in_worker(visit, capture)
        if not self.scope.covers(origin_of(visit.url)):
            # It came in place of a PDF. Its lists and links are not ours.
            if not reading.outlook.full_text:
                raise FetchError("not-a-document", "it is a page on another domain")
            return Reading(Outlook(full_text=reading.outlook.full_text))
        if reading.needs_rendering:
            visit.validators = None
            if self._can_render:
                reading = await self._read_rendered(visit, response) or reading
        if reading.needs_rendering:
            self._unrendered.append(visit.url)
        return reading

    async def _read_rendered(self, visit: Visit, response: Response) -> Reading | None:
        request = request_for(response.url, Kind.PAGE, render=response, dont_cache=True)
        try:
            visit.rendered = await self.crawler.engine.download_async(request)
        except FetchError as error:
            self.run.summary.add_problem(Failure(visit.url, error.status, error.reason))
            return None
        return await self._read_in_worker(visit, capture_of(visit.url, request, visit.rendered))

    async def _read_in_worker(self, visit: Visit, capture: Capture) -> Reading:
        arguments = (capture, visit.target.kind, self.run.options)
        try:
            reading = await self.run.in_worker(read_response, *arguments)
        except WorkerError as error:
            raise FetchError(error.status, error.reason) from None
        if isinstance(reading, Failure):
            raise FetchError(reading.status, reading.reason)
        return reading

    def _go_on(self, visit: Visit, outlook: Outlook) -> Iterator[Request | RedirectItem]:
        target, url = visit.target, visit.url
        if target.kind in ENTRY_LINKS and url_key(target.url) != url_key(url):
            yield RedirectItem(target.url, url)
        if outlook.nofollow or not self.follows_links:
            return
        if target.kind in ENTRY_LINKS:
            self.scheduler.frontier.take(url, Kind.PAGE)
            visit.also_taken.append(url)
            if full_text := outlook.full_text:
                yield RedirectItem(url, full_text)
                score = SECOND_LOOK if visit.is_unchanged else FULL_TEXT
                trail = (target.url, *target.trail[:1])
                yield request_for(
                    full_text, Kind.DOCUMENT, score, depth=target.depth + 1, trail=trail
                )
        for lead in outlook.leads:
            yield request_for(*lead)


def _should_be_document(visit: Visit, capture: Capture) -> bool:
    if visit.target.kind is not Kind.DOCUMENT:
        return capture.media_type in PDF_TYPES
    # A link labelled as the full text often leads to a repository's landing page.
    return (
        capture.media_type != "text/html"
        or kind_by_extension(visit.target.url) is not Kind.PAGE
        or capture.body.startswith(b"%PDF")
    )
