"""Asking Crossref's REST API, one request at a time and within its rate limits."""

import re
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

import requests

from citation_styles.record import Record
from harvester.core.http_client import ServiceError, describe_status

_CANDIDATES = 5
_QUERY_AUTHORS = 3
_QUERY_LENGTH = 500
# Seconds between requests in the public pool, until a reply names the limit that applies.
_LOOKUP_INTERVAL = 0.2
_SEARCH_INTERVAL = 1.0
_MAX_INTERVAL = 60.0
# Reference lists are most of a reply, and nothing reads them.
_UNUSED_FIELD = "reference"


@dataclass(frozen=True, slots=True)
class Question:
    """One request. `target` is its path and query."""

    target: str
    is_search: bool


def lookup(doi: str) -> Question:
    return Question(f"/works/{quote(doi.lower(), safe='')}", is_search=False)


def search(record: Record) -> Question:
    names = [name.family or name.literal for name in (record.authors or record.editors)]
    parts = [*names[:_QUERY_AUTHORS], str(record.year), record.title, record.container]
    citation = " ".join(filter(None, parts))[:_QUERY_LENGTH]
    query = urlencode({"query.bibliographic": citation, "rows": _CANDIDATES})
    return Question(f"/works?{query}", is_search=True)


class Crossref:
    def __init__(self, session: requests.Session, url: str) -> None:
        self._session = session
        self.url = url.rstrip("/")
        # Searches have a lower limit than lookups, so each kind keeps its own.
        self._intervals = {False: _LOOKUP_INTERVAL, True: _SEARCH_INTERVAL}
        self._last_reply = float("-inf")

    def ask(self, question: Question) -> list[dict[str, Any]]:
        """The works in Crossref's answer, as its JSON; none for an unknown DOI."""
        due = self._last_reply + self._intervals[question.is_search]
        time.sleep(max(0, due - time.monotonic()))
        try:
            response = self._session.get(self.url + question.target)
        finally:
            self._last_reply = time.monotonic()
        if (interval := _advertised_interval(response)) is not None:
            self._intervals[question.is_search] = interval
        if response.status_code == requests.codes.not_found and not question.is_search:
            return []
        if not response.ok:
            raise ServiceError(f"{self.url}: {describe_status(response)}")
        try:
            message = response.json()["message"]
            works = message["items"] if question.is_search else [message]
            return [{k: v for k, v in work.items() if k != _UNUSED_FIELD} for work in works]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ServiceError(f"{self.url}: the reply is not Crossref's JSON") from error


def _advertised_interval(response: requests.Response) -> float | None:
    count = re.fullmatch(r"[1-9][0-9]{0,8}", response.headers.get("x-rate-limit-limit", ""))
    window = re.fullmatch(r"([1-9][0-9]{0,8})s", response.headers.get("x-rate-limit-interval", ""))
    return min(int(window[1]) / int(count[0]), _MAX_INTERVAL) if count and window else None
