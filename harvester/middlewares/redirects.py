"""Scrapy's redirects, remembered as evidence, and ending at a page that has its own visit."""

from typing import cast
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.downloadermiddlewares import redirect
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from harvester.core.crawl_targets import PAGES, Kind
from harvester.core.normal_urls import normal_url
from harvester.core.urls import url_key
from harvester.middlewares.responses import exchange_of, header
from harvester.scheduler.scheduler import FocusedScheduler
from harvester.scheduler.visits import FetchError, visit_of
from harvester.sources.sites.addresses import canonical_url

LEADS_TO_KNOWN_PAGE = "leads-to-known-page"
"""The flag of a redirect that need not be followed."""
_REDIRECTS = (301, 302, 303, 307, 308)


class RedirectMiddleware(redirect.RedirectMiddleware):
    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        if response.status not in _REDIRECTS or not header(response, "Location"):
            return response
        try:
            location = normal_url(urljoin(request.url, header(response, "Location")))
            result = super().process_response(request, response)
        except IgnoreRequest:
            raise FetchError("redirect-loop", "too many redirects") from None
        except ValueError:
            location = ""
        if not location:
            raise FetchError("off-site", "it redirects to something that is no web address")
        if isinstance(result, Response):
            return result
        if visit := visit_of(request):
            visit.hops.append(exchange_of(request.url, request, response))
            page, passed = canonical_url(location), {hop.url for hop in visit.hops}
            is_other_page = page not in passed and url_key(page) != url_key(visit.url)
            if visit.target.kind in PAGES and is_other_page:
                scheduler = cast(FocusedScheduler, self.crawler.engine.scheduler)
                if not scheduler.frontier.take(page, Kind.PAGE):
                    return response.replace(flags=[*response.flags, LEADS_TO_KNOWN_PAGE])
                visit.also_taken.append(page)
        result.meta.pop("retry_times", None)
        return result.replace(url=location)
