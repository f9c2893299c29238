"""Scrapy's download handler for http and https, with the address guard and the limits.

Scrapy's own handlers have no place to refuse an address between resolving and connecting.
"""

import asyncio
import errno
import os
import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import ip_address
from typing import Any

import aiohttp
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from yarl import URL

from extractor.pages.dom.document import MAX_BYTES as MAX_PAGE_BYTES
from harvester.core.crawl_targets import ENTRY_LINKS, PAGES, Kind
from harvester.core.normal_urls import origin_of
from harvester.extensions.run import run_stopping
from harvester.middlewares.address_guard import PrivateAddressError, check_name, public_socket
from harvester.middlewares.base import CrawlComponent
from harvester.middlewares.responses import PASSED_OVER
from harvester.scheduler.visits import FetchError, kind_of, stopped
from harvester.sources.archives.selection import HTML_TYPES, PDF_TYPES

_MAX_HEADER_BYTES = 65_536
# Reading a small unwanted body is cheaper for both sides than a new connection.
_WORTH_DRAINING = 32_768
# How many times the timeout, which is for silence, a whole download may take.
_PAGE_TIMEOUTS, _FILE_TIMEOUTS = 2, 10


class NoAnswerError(FetchError):
    """Worth another attempt."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(status, reason, passing=True)


class _AddressedResponse(aiohttp.ClientResponse):
    """aiohttp has let go of the connection by the time it hands over a short response."""

    address: str | None = None

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        if peer := connection.transport and connection.transport.get_extra_info("peername"):
            self.address = peer[0]
        return await super().start(connection)


class GuardedDownloadHandler(CrawlComponent):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._guarded = self._new_session(public_socket)
        self._unguarded = self._new_session(None)
        self._max_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE") or 1 << 62
        self._deadlines: set[asyncio.Timeout] = set()
        crawler.signals.connect(self._break_off, run_stopping)

    async def download_request(self, request: Request) -> Response:
        if self.run.stop_reason:
            raise stopped()
        is_file = kind_of(request) in (*ENTRY_LINKS, Kind.SITEMAP)
        # Scrapy's decompression reads the limit from here.
        limit = self._max_bytes if is_file else min(self._max_bytes, MAX_PAGE_BYTES)
        request.meta.setdefault("download_maxsize", limit)
        silence = request.meta.get("download_timeout") or None
        seconds = silence and silence * (_FILE_TIMEOUTS if is_file else _PAGE_TIMEOUTS)
        try:
            async with asyncio.timeout(seconds) as deadline:
                self._deadlines.add(deadline)
                return await self._download(request, silence)
        except (aiohttp.ClientError, OSError) as error:
            if self.run.stop_reason:
                raise stopped() from None
            if deadline.expired():
                reason = f"not finished after {seconds:g} seconds"
                raise FetchError("timeout", reason, passing=True) from None
            raise _explain(error) from None
        finally:
            self._deadlines.discard(deadline)

    async def close(self) -> None:
        await self._guarded.close()
        await self._unguarded.close()

    def _new_session(self, socket_factory: Any) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0,
            resolver=aiohttp.ThreadedResolver(),
            ttl_dns_cache=600,
            ssl=self.crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            socket_factory=socket_factory,
        )
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=["Accept-Encoding"],
            response_class=_AddressedResponse,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )

    def _break_off(self) -> None:
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(0)

    async def _download(self, request: Request, silence: float | None) -> Response:
        url, proxy = URL(request.url, encoded=True), request.meta.get("proxy")
        may_be_private = self.scope.may_be_private(origin_of(request.url))
        if proxy and not may_be_private:
            await check_name(url.raw_host, url.port)
        headers = {name.decode(): values[0].decode() for name, values in request.headers.items()}
        credentials = headers.pop("Proxy-Authorization", None)
        proxy_headers = {"Proxy-Authorization": credentials} if credentials else {}
        session = self._unguarded if proxy or may_be_private else self._guarded
        started = asyncio.get_running_loop().time()
        async with session.request(
            request.method,
            url,
            data=request.body or None,
            # Inside a tunnel, a header would go to the site instead of the proxy.
            headers=headers | proxy_headers if url.scheme == "http" else headers,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers=proxy_headers,
            timeout=aiohttp.ClientTimeout(connect=silence, sock_read=silence),
        ) as reply:
            request.meta["download_latency"] = asyncio.get_running_loop().time() - started
            request.meta["answer_time"] = datetime.now(UTC)
            return await _read(reply, request)


async def _read(reply: aiohttp.ClientResponse, request: Request) -> Response:
    assert isinstance(reply, _AddressedResponse)
    url, headers = request.url, Headers(reply.raw_headers)
    address = ip_address(reply.address) if reply.address else None
    media_type = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if reply.status not in (200, 203) or not _wants(kind_of(request), media_type):
        if 0 < (reply.content_length or 0) <= _WORTH_DRAINING:
            with suppress(aiohttp.ClientError):
                await reply.read()
        if reply.status < 300:
            request.meta["dont_cache"] = True  # It would come back as an empty page.
        headers.pop("Content-Encoding", None)
        return Response(url, reply.status, headers, flags=[PASSED_OVER], ip_address=address)
    body, limit = bytearray(), request.meta["download_maxsize"]
    while max(len(body), reply.content_length or 0) <= limit:
        if not (chunk := await reply.content.readany()):
            response_class = responsetypes.from_mimetype(media_type)
            return response_class(url, reply.status, headers, bytes(body), ip_address=address)
        body += chunk
    raise FetchError("too-large", f"larger than {limit / 1e6:g} MB")


def _wants(kind: Kind, media_type: str) -> bool:
    """Servers give documents any type at all; their bytes decide."""
    if kind is Kind.SITEMAP:
        return media_type != "text/html"
    if kind is Kind.LANDING_PAGE and media_type in PDF_TYPES:
        return True
    return kind not in (*PAGES, Kind.LANDING_PAGE) or media_type in HTML_TYPES or not media_type


def _explain(error: aiohttp.ClientError | OSError) -> FetchError:
    match error:
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            detail = getattr(cause, "verify_message", None) or cause
            return FetchError("certificate", f"its certificate is not valid: {detail}")
        case aiohttp.ClientConnectorDNSError(os_error=cause):
            kind = FetchError if cause.errno == socket.EAI_NONAME else NoAnswerError
            return kind("unreachable", "the host name cannot be resolved")
        case aiohttp.ClientConnectorError(os_error=cause):
            return _explain(cause)
        case PrivateAddressError():
            return FetchError("private-address", str(error))
        case ssl.SSLError():
            return FetchError("unreachable", f"no secure connection: {error.reason}")
        case TimeoutError():
            return NoAnswerError("timeout", "the server did not answer in time")
        case aiohttp.InvalidURL():
            return FetchError("unreachable", "not a valid address")
        case OSError(errno=int(number)) if number in errno.errorcode:
            return NoAnswerError("unreachable", os.strerror(number).lower())
        case OSError():
            return NoAnswerError("unreachable", "no connection could be made")
    return NoAnswerError("broken", "the answer broke off or was not HTTP")
