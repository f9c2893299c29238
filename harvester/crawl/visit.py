"""One target, from the request to the moment when all that it held is in the catalogue."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from extractor.papers import sniff_document
from harvester.catalogue.store.crawl_state import PastVisit
from harvester.catalogue.store.sightings import mark_gone, records_at
from harvester.core.captures import Capture, Failure
from harvester.core.items import DocumentItem, ListItem, PipelineItem, RedirectItem
from harvester.core.urls import url_key
from harvester.core.workers.pool import WorkerError
from harvester.crawl.failures import FetchError
from harvester.crawl.fetcher import ANYTHING, Wish
from harvester.crawl.frontier import LISTS_DUE, OTHER_PAGES_DUE
from harvester.crawl.links import kind_by_extension
from harvester.crawl.reading import Reading, read_response
from harvester.crawl.reply import Reply
from harvester.crawl.target import Kind, Lead, Outlook, Target
from harvester.crawl.urls import canonical_url, origin_of

if TYPE_CHECKING:
    from harvester.crawl.crawl import Crawl

_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_PDF_TYPES = ("application/pdf", "application/x-pdf")
_PAGE = Wish(_HTML_TYPES.__contains__)
_WISHES = {
    Kind.PAGE: _PAGE,
    Kind.CONTINUATION: _PAGE,
    Kind.LANDING_PAGE: Wish((_HTML_TYPES + _PDF_TYPES).__contains__, is_file=True),
    # Servers give documents any type at all; their bytes decide.
    Kind.DOCUMENT: Wish(is_file=True),
    Kind.BIBLIOGRAPHY: ANYTHING,
    Kind.SITEMAP: Wish(lambda media_type: media_type != "text/html", is_file=True),
}
_PAGES = (Kind.PAGE, Kind.CONTINUATION)
_FOR_AN_ENTRY = (Kind.DOCUMENT, Kind.LANDING_PAGE)
_MOVED_FOR_GOOD = (301, 308)
_LINKS_IN_A_NOTICE = 2


class NotStoredError(Exception):
    """The pipelines dropped an item, and have counted why."""


class Visit:
    def __init__(self, crawl: "Crawl", target: Target) -> None:
        self.target = target
        self._crawl = crawl
        self._run = crawl.run
        self._url = target.url
        self._hops: list[Reply] = []
        self._also_taken: list[Target] = []
        self._past: PastVisit | None = None
        self._outlook = Outlook()

    async def fetch(self) -> Reply | None:
        """The response behind any redirects; None if they lead to a page that is seen to anyway."""
        crawl, kind = self._crawl, self.target.kind
        address = self._url
        while True:
            self._past = await crawl.memory.recall(self._url)
            reply = await crawl.fetcher.get(address, _WISHES[kind], _conditions(self._past))
            if reply.status == 304 and any(reply.directives):
                # Had they been there last time, we would have kept no validators.
                reply = await crawl.fetcher.get(address, _WISHES[kind])
            if not reply.is_redirect:
                return reply
            self._hops.append(reply)
            if len(self._hops) > crawl.fetcher.max_redirects:
                raise FetchError("redirect-loop", "too many redirects")
            address = reply.location
            if not address or not crawl.focus.may_fetch(address, kind):
                where = address or "something that is no web address"
                raise FetchError("off-site", f"it redirects to {where}, outside the crawl")
            previous, self._url = self._url, canonical_url(address) if kind in _PAGES else address
            if url_key(previous) != url_key(self._url) and not self._take(self._url):
                return None

    async def settle(self, reply: Reply | None) -> None:
        """Store what the reply holds, and follow its links. Raises FetchError."""
        if reply is None:
            pass
        elif reply.status == 304 and self._past:
            await self._carry_on(self._past)
        elif reply.status >= 300:
            if reply.status == 410 or (reply.status == 404 and not await self._host_is_down()):
                await self._mark_gone(self.target.url, self._url)
            raise FetchError("dead-link", f"HTTP status {reply.status}")
        elif reply.has_body:
            await self._read(reply)
        await self._settle_redirects()

    def finish(self) -> None:
        due = LISTS_DUE if self._outlook.list_digest or not self.target.depth else OTHER_PAGES_DUE
        for target in (self.target, *self._also_taken):
            self._crawl.frontier.finish(target, due)

    def _take(self, url: str) -> bool:
        if self.target.kind not in _PAGES or any(hop.url == url for hop in self._hops):
            return True
        if taken := self._crawl.frontier.take(url, Kind.PAGE):
            self._also_taken.append(replace(self.target, url=url))
        return taken

    async def _read(self, reply: Reply) -> None:
        reply = replace(reply, url=self._url)
        capture = reply.capture()
        digest = _digest(reply)
        # A 304 does not tell that a header such as noindex has been taken back.
        etag, modified = ("", "") if any(reply.directives) else (reply.etag, reply.last_modified)
        if self._past and self._past.digest == digest:
            renewed = self._past._replace(etag=etag, last_modified=modified)
            self._crawl.memory.remember(renewed)
            await self._carry_on(renewed)
            return
        if self._past:
            await self._crawl.memory.invalidate(self._url)
        repeatable = True
        if self._should_be_document(capture):
            await self._read_document(reply, capture)
        else:
            repeatable = await self._read_page(reply, capture)
        if repeatable:
            memory = self._crawl.memory
            validators = (digest, etag, modified)
            memory.remember(
                PastVisit(self._url, self.target.depth, memory.reader, *validators, self._outlook)
            )

    def _should_be_document(self, capture: Capture) -> bool:
        if self.target.kind is not Kind.DOCUMENT:
            return capture.media_type in _PDF_TYPES
        # A link labelled as the full text often leads to a repository's landing page.
        return (
            capture.media_type != "text/html"
            or kind_by_extension(self.target.url) is not Kind.PAGE
            or capture.body.startswith(b"%PDF")
        )

    async def _read_document(self, reply: Reply, capture: Capture) -> None:
        if reply.directives.noindex:
            raise FetchError("noindex", "the server asks robots not to keep it")
        if (document_format := sniff_document(capture.body)) is None:
            raise FetchError("not-a-document", "its bytes are not those of a document")
        if document_format.media_type in _PDF_TYPES:
            self._run.summary.pdfs += 1
        else:
            self._run.summary.other_documents += 1
        item = DocumentItem(capture.provenance, capture)
        self._outlook = Outlook(nofollow=reply.directives.nofollow)
        await self._go_on(await self._store(item, [*self._hops, reply]), unchanged=False)

    async def _read_page(self, reply: Reply, capture: Capture) -> bool:
        """Returns whether the same bytes would give the same result."""
        crawl = self._crawl
        self._run.summary.pages += self.target.kind is not Kind.SITEMAP
        reading = await self._read_in_worker(reply, capture)
        if not crawl.plan.scope.covers(origin_of(self._url)):
            reading = _only_full_text(reading)
        scripted = reading.needs_rendering
        if scripted and (rendered := await crawl.render(reply)):
            reply = rendered
            reading = await self._read_in_worker(reply, reply.capture())
        self._outlook = reading.outlook
        for_entries = []
        if not reading.entries and self._is_evidence(reading.outlook):
            await crawl.recorder.write([*self._hops, reply])
        if reading.entries:
            for_entries = await self._store(reading.entries, [*self._hops, reply])
        elif reading.needs_rendering:
            crawl.unrendered.append(self._url)
        elif crawl.memory.had_list(self._url):
            if await self._is_notice_for_whole_host(reply):
                raise FetchError("unreachable", "the host shows one notice in place of its pages")
            await self._store(ListItem(capture.provenance, []))
        await self._go_on(for_entries, unchanged=False)
        return not scripted

    def _is_evidence(self, outlook: Outlook) -> bool:
        """Whether a page without entries is the only way to a full text or a bibliography."""
        if self.target.kind in _FOR_AN_ENTRY and outlook.full_text:
            return True
        return any(lead.kind is Kind.BIBLIOGRAPHY for lead in outlook.leads)

    async def _read_in_worker(self, reply: Reply, capture: Capture) -> Reading:
        arguments = (capture, self.target.kind, reply.robots_tags, self._run.options)
        try:
            reading = await self._run.in_worker(read_response, *arguments)
        except WorkerError as error:
            raise FetchError(error.status, error.reason) from None
        if isinstance(reading, Failure):
            raise FetchError(reading.status, reading.reason)
        return reading

    async def _carry_on(self, past: PastVisit) -> None:
        """Go on from an unchanged page or document as if it had been read."""
        crawl = self._crawl
        self._outlook = past.outlook
        self._run.summary.unchanged += self.target.kind is not Kind.SITEMAP
        for_entries: list[Lead] = []
        if crawl.memory.had_list(self._url):
            records = await self._run.in_catalogue(records_at, self._url)
            with crawl.collecting_leads(self._url) as for_entries:
                crawl.route(records, self._url)
        if self.target.kind is not Kind.PAGE or past.outlook.list_digest:
            crawl.memory.note_unchanged(self._url)
        await self._go_on(for_entries, unchanged=True)

    async def _go_on(self, for_entries: list[Lead], unchanged: bool) -> None:
        crawl, outlook = self._crawl, self._outlook
        if outlook.nofollow or not crawl.plan.explores:
            return
        for_entries = [lead for lead in for_entries if lead.url not in outlook.unfollowed]
        if self.target.kind in _FOR_AN_ENTRY:
            crawl.frontier.take(self._url, Kind.PAGE)
            self._also_taken.append(replace(self.target, url=self._url, kind=Kind.PAGE))
            if outlook.full_text:
                await self._store(RedirectItem(self._url, outlook.full_text))
                for_entries = [Lead(outlook.full_text, Kind.DOCUMENT, 0)]
        crawl.focus.add_for_entries(self.target, for_entries, unchanged)
        crawl.focus.follow(self.target, self._url, outlook)

    async def _settle_redirects(self) -> None:
        if not self._hops or url_key(self.target.url) == url_key(self._url):
            return
        if self.target.kind in _FOR_AN_ENTRY:
            await self._store(RedirectItem(self.target.url, self._url))
        elif self._hops[0].status in _MOVED_FOR_GOOD or self._outlook.list_digest:
            # Any other redirect may lead to a notice that the site is down.
            await self._mark_gone(self.target.url)

    async def _host_is_down(self) -> bool:
        """Whether a known page is missing together with its home page, as on a broken server."""
        memory, home = self._crawl.memory, f"{origin_of(self._url)}/"
        is_known = self._past or memory.had_list(self._url) or memory.had_list(self.target.url)
        if not (is_known and (past := await memory.recall(home))):
            return False
        return (await self._crawl.fetcher.get(home, _PAGE, _conditions(past))).status == 404

    async def _is_notice_for_whole_host(self, reply: Reply) -> bool:
        """As during maintenance. A real home page, shown for what is missing, has more links."""
        home = f"{origin_of(self._url)}/"
        if self._url == home or len(self._outlook.leads) > _LINKS_IN_A_NOTICE:
            return False
        if not self._crawl.focus.may_fetch(home, Kind.PAGE):
            return False
        try:
            return (await self._crawl.fetcher.get(home, _PAGE)).response.body == reply.response.body
        except FetchError:
            return False

    async def _mark_gone(self, *urls: str) -> None:
        memory = self._crawl.memory
        for url in dict.fromkeys(urls):
            if self.target.kind is Kind.DOCUMENT or memory.had_list(url):
                await memory.invalidate(url)
                if await self._run.in_catalogue(mark_gone, url, datetime.now(UTC)):
                    self._run.summary.warnings.append(f"{url}: the list is no longer there")

    async def _store(self, item: PipelineItem, evidence: Sequence[Reply] = ()) -> list[Lead]:
        """Returns the full texts and landing pages that the pipelines asked for."""
        crawl = self._crawl
        with crawl.collecting_leads(self._url) as leads, crawl.recorder.expecting(item, evidence):
            if not await crawl.outbox.send(item):
                raise NotStoredError
        return leads


def _digest(reply: Reply) -> str:
    """Of all in the reply that decides what is read from it."""
    digest = hashlib.sha256(reply.response.body)
    digest.update(bytes(reply.directives))
    return digest.hexdigest()


def _only_full_text(reading: Reading) -> Reading:
    """A page on another domain came in place of a PDF. Its lists and links are not ours."""
    if not reading.outlook.full_text:
        raise FetchError("not-a-document", "it is a page on another domain")
    return Reading(Outlook(full_text=reading.outlook.full_text))


def _conditions(past: PastVisit | None) -> dict[str, str]:
    if past is None:
        return {}
    headers = {"If-None-Match": past.etag, "If-Modified-Since": past.last_modified}
    return {name: value for name, value in headers.items() if value}
