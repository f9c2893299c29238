"""OpenAlex: a work by its DOI or title, and all works of an institution."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

import requests

from citation_styles import Record
from citation_styles.formats.csl_items import from_item
from harvester.catalogue.schema.evidence import SightingKind
from harvester.core.errors import UsageError
from harvester.core.http_client import ComeBackLaterError, ServiceError
from harvester.core.open_copies import OpenCopy
from harvester.sources.authorities.authority import (
    Authority,
    Description,
    Question,
    at,
    objects,
    page_range,
    text_at,
)

_CANDIDATES = 5
_QUERY_WORDS = 30
_PAGE_SIZE = 100
_SEARCH_DOLLARS = 0.001
# Ten requests a second is the lowest limit that OpenAlex is known to apply.
_INTERVALS = {False: 0.1, True: 0.1}
_READ_FIELDS = (
    *("id", "doi", "title", "type", "publication_year", "language", "biblio"),
    *("primary_location", "best_oa_location", "open_access"),
)
_VENUE_FIELDS = {
    "journal": "container-title",
    "conference": "container-title",
    "book series": "collection-title",
}
# OpenAlex's "review" is a survey in a journal, and its "article" may have appeared anywhere.
_ARTICLES = ("article", "review", "letter", "editorial")


class OpenAlex(Authority):
    kind = SightingKind.OPENALEX
    intervals = _INTERVALS

    def __init__(self, session: requests.Session, url: str, key: str = "") -> None:
        super().__init__(session, url)
        if key and not (key.isascii() and key.isprintable()):
            raise UsageError("OPENALEX_API_KEY: it holds characters that no key has")
        # In a header, the key reaches no log, message or stored address.
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._dollars_left = float("inf")

    def question_about(self, record: Record) -> Question:
        if record.doi:
            # This form is free; with the DOI as an address it is charged.
            return Question(f"/works/doi:{quote(record.doi.lower(), safe='/')}", is_search=False)
        # Capital AND, OR and NOT are operators, and so is some punctuation.
        words = re.findall(r"\w+", record.title.lower())[:_QUERY_WORDS]
        query = {"search.title": " ".join(words), "filter": f"publication_year:{record.year}"}
        return _listing(query | {"per_page": str(_CANDIDATES)})

    def read(self, description: Description) -> Record:
        source, biblio = at(description, "primary_location", "source"), description.get("biblio")
        kind, label = text_at(source, "type"), text_at(description, "type")
        if label in _ARTICLES:
            label = {"journal": "article-journal", "conference": "paper-conference"}.get(kind, "")
        item = {
            "id": text_at(description, "id").rpartition("/")[2],
            "DOI": description.get("doi"),
            "type": label,
            "title": description.get("title"),
            "author": description["authors"],
            # The date is padded to a whole day, so only its year can be believed.
            "issued": text_at(description, "publication_year"),
            "language": description.get("language"),
            "volume": at(biblio, "volume"),
            "issue": at(biblio, "issue"),
            "page": page_range(text_at(biblio, "first_page"), text_at(biblio, "last_page")),
        }
        if kind in _VENUE_FIELDS:
            item[_VENUE_FIELDS[kind]] = at(source, "display_name")
        record = from_item(item)
        record.et_al = bool(description.get("is_authors_truncated"))
        best = description.get("best_oa_location")
        OpenCopy(
            url=text_at(best, "pdf_url") or text_at(best, "landing_page_url"),
            version=text_at(best, "version").removesuffix("Version"),
            license=text_at(best, "license"),
            status=text_at(description, "open_access", "oa_status"),
        ).attach_to(record)
        return record

    def address_of(self, record: Record) -> str:
        return f"{self.url}/works/{quote(record.id, safe='')}"

    def works_of(self, ror: str) -> Iterator[Record]:
        cursor, used = "*", set()
        while cursor:
            if cursor in used:
                raise ServiceError(f"{self.url}: the list of the institution's works never ends")
            used.add(cursor)
            query = {"filter": f"authorships.institutions.ror:{ror}", "cursor": cursor}
            question = _listing(query | {"per_page": str(_PAGE_SIZE)})
            with self._reading(self._get(question)) as reply:
                found = self._descriptions(reply, question)
                cursor = text_at(reply, "meta", "next_cursor") if found else ""
            yield from map(self.read, found)

    def _descriptions(self, reply: Any, question: Question) -> list[Description]:
        return [
            {name: work.get(name) for name in (*_READ_FIELDS, "is_authors_truncated")}
            | {"authors": [_name(author) for author in objects(work["authorships"])]}
            for work in (reply["results"] if question.is_search else [reply])
        ]

    def _get(self, question: Question) -> requests.Response:
        # Beyond the day's allowance, a key with credit would be charged.
        if question.is_search and self._dollars_left < _SEARCH_DOLLARS:
            raise ComeBackLaterError(f"{self.url}: the day's budget is spent")
        response = super()._get(question)
        with suppress(KeyError, ValueError):
            self._dollars_left = float(response.headers["x-ratelimit-remaining-usd"])
        return response


def _listing(query: dict[str, str]) -> Question:
    # Most works of DataCite and of repositories are listed only on request.
    return Question(f"/works?{urlencode(query | {'include_xpac': 'true'})}", is_search=True)


def _name(authorship: dict[str, Any]) -> str:
    """As printed: the `author` is OpenAlex's guess at who that is."""
    return text_at(authorship, "raw_author_name") or text_at(authorship, "author", "display_name")
