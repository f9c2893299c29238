"""Asking only for what has changed since an earlier night."""

import hashlib
from datetime import timedelta

from scrapy import Request
from scrapy.http import Response

from harvester.catalogue.store.crawl_state import drop_visit
from harvester.middlewares.base import CrawlComponent
from harvester.middlewares.responses import date_header, has_body, header, robots_tags, server_time
from harvester.scheduler.visits import visit_of
from harvester.sources.sites.directives import read_directives

_CONDITIONS = ("If-None-Match", "If-Modified-Since")


class RevalidationMiddleware(CrawlComponent):
    """If a server ignores the conditions, the digest of the body still spares the reading."""

    async def process_request(self, request: Request) -> None:
        if not (visit := visit_of(request)):
            return
        past = visit.past = await self.scheduler.memory.recall(visit.url)
        # Scrapy's cache would keep a 304, and serve it to a catalogue that has never seen the page.
        is_cached = self.crawler.settings.getbool("HTTPCACHE_ENABLED")
        may_ask = not (is_cached or request.meta.get("unconditional"))
        values = (past.etag, past.last_modified) if past and may_ask else ("", "")
        for name, value in zip(_CONDITIONS, values, strict=True):
            request.headers.pop(name, None)  # A redirect has those of the address before.
            if value:
                request.headers[name] = value

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not (visit := visit_of(request)):
            return response
        directives = read_directives(robots_tags(response))
        if response.status == 304 and visit.past:
            if any(directives) and not request.meta.get("unconditional"):
                # Had they been there last time, we would have kept no validators.
                return request.replace(meta=request.meta | {"unconditional": True})
            visit.is_unchanged = True
        elif has_body(response):
            digest = hashlib.sha256(response.body)
            digest.update(bytes(directives))
            # A 304 does not tell that a header such as noindex has been taken back.
            etag, modified = ("", "") if any(directives) else _validators(response)
            visit.validators = (digest.hexdigest(), etag, modified)
            if visit.past and visit.past.digest == digest.hexdigest():
                visit.is_unchanged = True
            elif visit.past:
                # Or a crash could leave validators that vouch for entries no longer stored.
                await self.run.in_catalogue(drop_visit, visit.url)
        return response


def _validators(response: Response) -> tuple[str, str]:
    etag, modified = (
        value if (value := header(response, name)).isascii() and value.isprintable() else ""
        for name in ("ETag", "Last-Modified")
    )
    # The page could change again within the same second (RFC 9110, 8.8.2.2).
    moment = date_header(response, "Last-Modified")
    is_settled = moment and server_time(response) - moment >= timedelta(seconds=1)
    return etag, modified if is_settled else ""
