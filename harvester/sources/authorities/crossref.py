"""Crossref: a work by its DOI, or by a search for its citation."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlencode

import requests

from citation_styles import Record
from citation_styles.formats.crossref import from_work
from harvester.catalogue.schema.evidence import SightingKind
from harvester.sources.authorities.authority import Authority, Description, Question, at

_CANDIDATES = 5
_QUERY_AUTHORS = 3
_QUERY_LENGTH = 500
_MAX_INTERVAL = 60.0
# Those of the public pool hold until a reply names the limit that applies.
_PUBLIC_INTERVALS = {False: 0.2, True: 1.0}
# An article that is online in December and printed in January is cited under either year.
_DATES = ("issued", "published-print", "published-online")


class Crossref(Authority):
    kind = SightingKind.CROSSREF
    intervals = _PUBLIC_INTERVALS

    def question_about(self, record: Record) -> Question:
        if record.doi:
            return _lookup(record.doi)
        names = [name.family or name.literal for name in (record.authors or record.editors)]
        parts = [*names[:_QUERY_AUTHORS], str(record.year), record.title, record.container]
        citation = " ".join(filter(None, parts))[:_QUERY_LENGTH]
        query = urlencode({"query.bibliographic": citation, "rows": _CANDIDATES})
        return Question(f"/works?{query}", is_search=True)

    def read(self, description: Description) -> Record:
        record = from_work(description)
        return replace(record, id=record.doi)

    def address_of(self, record: Record) -> str:
        return self.url + _lookup(record.doi).target

    def other_years(self, description: Description) -> set[int]:
        years = set()
        for name in _DATES:
            match at(description, name, "date-parts"):
                case [[int(year), *_], *_]:
                    years.add(year)
        return years

    def _descriptions(self, reply: Any, question: Question) -> list[Description]:
        works = reply["message"]["items"] if question.is_search else [reply["message"]]
        return [{k: v for k, v in work.items() if k != "reference"} for work in works]

    def _get(self, question: Question) -> requests.Response:
        response = super()._get(question)
        if (interval := _advertised_interval(response)) is not None:
            self.intervals = {**self.intervals, question.is_search: interval}
        return response


def _lookup(doi: str) -> Question:
    return Question(f"/works/{quote(doi.lower(), safe='')}", is_search=False)


def _advertised_interval(response: requests.Response) -> float | None:
    count = re.fullmatch(r"[1-9][0-9]{0,8}", response.headers.get("x-rate-limit-limit", ""))
    window = re.fullmatch(r"([1-9][0-9]{0,8})s", response.headers.get("x-rate-limit-interval", ""))
    return min(int(window[1]) / int(count[0]), _MAX_INTERVAL) if count and window else None
