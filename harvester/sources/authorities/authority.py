"""What every authority offers, and asking it one request at a time."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple

import requests

from citation_styles import Record
from harvester.catalogue.schema.evidence import SightingKind
from harvester.core.http_client import ServiceError, describe_status

Description = dict[str, Any]
"""One work, in the authority's own JSON."""


class Question(NamedTuple):
    """One request. `target` is its path and query."""

    target: str
    is_search: bool


class Authority(ABC):
    kind: ClassVar[SightingKind]
    # Seconds to wait before a lookup, and before a search.
    intervals: Mapping[bool, float]

    def __init__(self, session: requests.Session, url: str) -> None:
        self.url = url.rstrip("/")
        self.request_count = 0
        self._session = session
        self._headers: dict[str, str] = {}
        self._last_reply = float("-inf")

    @abstractmethod
    def question_about(self, record: Record) -> Question | None:
        """None if this authority cannot be asked about the work."""

    @abstractmethod
    def read(self, description: Description) -> Record:
        """Its `id` is the authority's lasting name for the work."""

    @abstractmethod
    def address_of(self, record: Record) -> str:
        """Where the authority describes a record that `read` gave."""

    @abstractmethod
    def _descriptions(self, reply: Any, question: Question) -> list[Description]:
        """Without the fields that nothing reads, since they go into the cache."""

    def other_years(self, description: Description) -> set[int]:
        """The years under which the work is cited, besides that of its record."""
        return set()

    def ask(self, question: Question) -> list[Description]:
        """None for an unknown DOI."""
        response = self._get(question)
        if response.status_code == requests.codes.not_found and not question.is_search:
            return []
        with self._reading(response) as reply:
            return self._descriptions(reply, question)

    def _get(self, question: Question) -> requests.Response:
        due = self._last_reply + self.intervals[question.is_search]
        time.sleep(max(0, due - time.monotonic()))
        self.request_count += 1
        try:
            return self._session.get(self.url + question.target, headers=self._headers)
        finally:
            self._last_reply = time.monotonic()

    @contextmanager
    def _reading(self, response: requests.Response) -> Iterator[Any]:
        if not response.ok:
            raise ServiceError(f"{self.url}: {describe_status(response)}")
        try:
            yield response.json()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            name = type(self).__name__
            raise ServiceError(f"{self.url}: the reply is not {name}'s JSON") from error


def at(value: Any, *path: str) -> Any:
    """What lies at this path of keys, in JSON where any step may be null or missing."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_at(value: Any, *path: str) -> str:
    found = at(value, *path)
    return str(found) if isinstance(found, str | int) else ""


def page_range(first: str, last: str) -> str:
    return f"{first}-{last}" if first and last not in ("", first) else first
