"""Scrapy's download handler for http and https, with the address guard and the limits.

Scrapy's own handlers have no place to refuse an address between resolving and connecting.
"""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from yarl import URL

from harvester.crawl.failures import FetchError, explain, too_large
from harvester.crawl.guard import PrivateAddressError, is_public, public_socket

TERMS = "harvester_terms"
"""The key in `Request.meta` for the request's Terms."""
PASSED_OVER = "passed-over"
"""The flag of a response whose body was not wanted."""

_MAX_HEADER_BYTES = 65_536
# Reading a small unwanted body is cheaper for both sides than a new connection.
_WORTH_DRAINING = 32_768


@dataclass(frozen=True, slots=True)
class Terms:
    """`wants` judges a media type before the body is read."""

    max_bytes: int
    max_seconds: float
    may_be_private: bool
    wants: Callable[[str], bool]


class _AddressedResponse(aiohttp.ClientResponse):
    """aiohttp has let go of the connection by the time it hands over a short response."""

    address: str | None = None

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        if peer := connection.transport and connection.transport.get_extra_info("peername"):
            self.address = peer[0]
        return await super().start(connection)


class GuardedDownloadHandler(BaseDownloadHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._silence = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._guarded = self._new_session(public_socket)
        self._unguarded = self._new_session(None)

    async def download_request(self, request: Request) -> Response:
        terms: Terms = request.meta[TERMS]
        try:
            async with asyncio.timeout(terms.max_seconds) as deadline:
                return await self._download(request, terms)
        except (aiohttp.ClientError, OSError) as error:
            if deadline.expired():
                reason = f"not finished after {terms.max_seconds:g} seconds"
                raise FetchError("timeout", reason) from None
            raise explain(error) from None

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
            timeout=aiohttp.ClientTimeout(connect=self._silence, sock_read=self._silence),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=["Accept-Encoding"],
            response_class=_AddressedResponse,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )

    async def _download(self, request: Request, terms: Terms) -> Response:
        url, proxy = URL(request.url, encoded=True), request.meta.get("proxy")
        if proxy and not terms.may_be_private:
            await _check_before_proxy(url)
        headers = {name.decode(): values[0].decode() for name, values in request.headers.items()}
        credentials = headers.pop("Proxy-Authorization", None)
        proxy_headers = {"Proxy-Authorization": credentials} if credentials else {}
        session = self._unguarded if proxy or terms.may_be_private else self._guarded
        started = asyncio.get_running_loop().time()
        async with session.get(
            url,
            # Inside a tunnel, a header would go to the site instead of the proxy.
            headers=headers | proxy_headers if url.scheme == "http" else headers,
            allow_redirects=False,
            proxy=proxy,
            proxy_headers=proxy_headers,
        ) as reply:
            request.meta["download_latency"] = asyncio.get_running_loop().time() - started
            return await _read(reply, request.url, terms)


async def _read(reply: aiohttp.ClientResponse, url: str, terms: Terms) -> Response:
    assert isinstance(reply, _AddressedResponse)
    address = ip_address(reply.address) if reply.address else None
    media_type = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if reply.status not in (200, 203) or not terms.wants(media_type):
        if 0 < (reply.content_length or 0) <= _WORTH_DRAINING:
            with suppress(aiohttp.ClientError):
                await reply.read()
        headers = [pair for pair in reply.raw_headers if pair[0].lower() != b"content-encoding"]
        return Response(url, reply.status, headers, flags=[PASSED_OVER], ip_address=address)
    if (reply.content_length or 0) > terms.max_bytes:
        raise too_large(terms.max_bytes)
    body = bytearray()
    async for chunk in reply.content.iter_any():
        body += chunk
        if len(body) > terms.max_bytes:
            raise too_large(terms.max_bytes)
    return Response(url, reply.status, reply.raw_headers, bytes(body), ip_address=address)


async def _check_before_proxy(url: URL) -> None:
    """The proxy opens the socket, so all we can do is look at the name's addresses first."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port)
    except socket.gaierror:
        return  # Behind some proxies, only the proxy can resolve outside names.
    if not all(is_public(str(address[0])) for *_, address in found):
        raise PrivateAddressError
