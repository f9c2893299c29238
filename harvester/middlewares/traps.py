"""Recognising links into spaces without end, and second views of the same page."""

import re
from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from citation_styles.text.folding import fold
from harvester.core.crawl_targets import PAGES
from harvester.scheduler.visits import kind_of
from harvester.sources.sites.addresses import parameters_of, path_of
from harvester.sources.sites.link_words import PARAMETERS, WORDS

_MAX_SEGMENTS = 16
_MAX_PARAMETERS = 10
_DATE = re.compile(r"(?<![0-9a-z])((?:19|2\d)\d\d)[-/_]?(?:0?[1-9]|1[0-2])(?:[-/_]?\d\d?)?(?=/|$)")
_YEAR = re.compile(r"(?:19|2\d)\d\d")

Parameters = list[tuple[str, str]]


class TrapsMiddleware(BaseSpiderMiddleware):
    def get_processed_request(self, request: Request, response: Response | None) -> Request | None:
        if response is None or request.dont_filter or kind_of(request) not in PAGES:
            return request
        url = request.url
        if trap := "variation" if "?" in url and is_variation(url, response.url) else trap_in(url):
            self.crawler.stats.inc_value(f"harvester/traps/{trap}")
        return None if trap else request


def trap_in(url: str) -> str:
    """The kind of trap that a link leads into, or "" if none."""
    path, parameters = path_of(url).lower(), parameters_of(url)
    segments = path[1:].removesuffix("/").split("/")
    if _is_endless(segments) or len(parameters) > _MAX_PARAMETERS:
        return "endless path"
    if _is_calendar(path, parameters):
        return "calendar"
    if _is_print_view(segments[-1], parameters):
        return "print view"
    if any(name in ("action", "do") and value in PARAMETERS["verbs"] for name, value in parameters):
        return "action"
    return ""


def is_variation(url: str, page_url: str) -> bool:
    """Whether a link only sorts its own page anew, or narrows it by yet another facet."""
    if url.partition("?")[0] != page_url.partition("?")[0]:
        return False
    parameters, of_page = parameters_of(url), parameters_of(page_url)
    changed = [name for name, _ in set(parameters) - set(of_page)]
    if changed and all(name in PARAMETERS["view"] for name in changed):
        return True
    if all(name in PARAMETERS["paging"] or name in PARAMETERS["view"] for name in changed):
        return False
    facets = sum(name in PARAMETERS["facet"] for name, _ in parameters)
    return facets > 1 or (len(of_page) >= 2 and set(of_page) < set(parameters))


def _is_endless(segments: list[str]) -> bool:
    if len(segments) == len(set(segments)):
        return len(segments) > _MAX_SEGMENTS
    # Numbers and single letters repeat in dates and in hashed folders.
    words = [segment for segment in segments if len(segment) > 1 and not segment.isdigit()]
    return (
        len(segments) > _MAX_SEGMENTS
        or max(Counter(words).values(), default=0) > 2
        or max(Counter(pairwise(segments)).values()) > 2
    )


def _is_calendar(path: str, parameters: Parameters) -> bool:
    if any(name in PARAMETERS["date"] and value[:1].isdigit() for name, value in parameters):
        return True
    dated = _DATE.search(path) or any(
        _YEAR.fullmatch(value) or _DATE.match(value)
        for name, value in parameters
        if name not in ("id", "uid")
    )
    if not dated:
        return False
    years = [value for name, value in parameters if name in ("year", "jahr") and value.isdigit()]
    if any(int(year[:5]) > datetime.now(UTC).year + 2 for year in years):
        return True
    return WORDS["calendar"].any_of(fold(path).split())


def _is_print_view(last_segment: str, parameters: Parameters) -> bool:
    if last_segment.partition(".")[0] in WORDS["printing"]:
        return True
    return any(
        (name in PARAMETERS["printing"] and value not in ("0", "false", "no"))
        or value in PARAMETERS["printing"]
        for name, value in parameters
    )
