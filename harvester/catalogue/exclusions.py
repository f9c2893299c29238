"""The URLs, sites and people that must stay out of the catalogue."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from sqlalchemy import select

from citation_styles import Name, Record
from citation_styles.names import parse_name
from harvester.catalogue.database import Catalogue
from harvester.catalogue.name_keys import family_key, may_be_same_person
from harvester.catalogue.schema.evidence import exclusions
from harvester.catalogue.sql import upsert_rows
from harvester.urls import is_within, site_of, url_key

if TYPE_CHECKING:
    from harvester.items import Document

_URL = re.compile(r"""https?://[^\s"'<>]+""")


class ExclusionKind(StrEnum):
    URL = "url"
    SITE = "site"
    PERSON = "person"


class Exclusions:
    """A URL that ends in a slash covers everything below it, and a site its subdomains."""

    def __init__(self, entries: Iterable[tuple[str, str]] = ()) -> None:
        entries = list(entries)
        urls = [value for kind, value in entries if kind == ExclusionKind.URL]
        self._url_keys = {url_key(url) for url in urls}
        self._has_folders = any(url.endswith("/") for url in urls)
        self._sites = [value for kind, value in entries if kind == ExclusionKind.SITE]
        self._people = [
            parse_name(value) for kind, value in entries if kind == ExclusionKind.PERSON
        ]

    def excludes_url(self, url: str) -> bool:
        if self._sites and any(is_within(site_of(url), site) for site in self._sites):
            return True
        if not self._url_keys:
            return False
        candidates = [url]
        if self._has_folders:
            candidates += [url[: end + 1] for end, character in enumerate(url) if character == "/"]
        return any(url_key(candidate) in self._url_keys for candidate in candidates)

    def excludes_name(self, name: Name) -> bool:
        return any(may_be_same_person(name, person) for person in self._people)

    def excludes_record(self, record: Record) -> bool:
        if not self._people:
            return False
        if names := record.authors + record.editors:
            return any(map(self.excludes_name, names))
        return self._names_person(record.raw)

    def is_mentioned_in(self, text: str) -> bool:
        """For running text, such as a report, where a family name has to be enough."""
        urls = (url.rstrip(".,:;)") for url in _URL.findall(text))
        return self._names_person(text) or any(map(self.excludes_url, urls))

    def _names_person(self, text: str) -> bool:
        words = f" {family_key(text)} " if self._people else ""
        return any(f" {family_key(person.family)} " in words for person in self._people)

    def excludes_document(self, url: str, document: "Document") -> bool:
        return self.excludes_url(url) or (
            bool(self._people) and self.excludes_record(document.paper.to_record())
        )


def load_exclusions(catalogue: Catalogue) -> Exclusions:
    return Exclusions(list_exclusions(catalogue))


def add_exclusion(catalogue: Catalogue, kind: ExclusionKind, value: str) -> None:
    with catalogue.writing() as connection:
        row = {"kind": kind, "value": value, "added": datetime.now(UTC)}
        upsert_rows(connection, exclusions, [row])


def list_exclusions(catalogue: Catalogue) -> list[tuple[str, str]]:
    query = select(*exclusions.c["kind", "value"]).order_by(exclusions.c.added)
    with catalogue.reading() as connection:
        return [(row.kind, row.value) for row in connection.execute(query)]


def remove_exclusion(catalogue: Catalogue, kind: ExclusionKind, value: str) -> bool:
    removal = exclusions.delete().where(exclusions.c.kind == kind, exclusions.c.value == value)
    with catalogue.writing() as connection:
        return connection.execute(removal).rowcount > 0
