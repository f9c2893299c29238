"""The URLs, sites and people that must stay out of the catalogue."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from sqlalchemy import select

from citation_styles import Name, Record
from citation_styles.names import parse_name
from citation_styles.text.folding import fold_umlauts
from extractor.pages.hit import Hit
from harvester.catalogue.people.name_keys import may_be_same_person
from harvester.catalogue.schema.evidence import exclusions
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import upsert_rows
from harvester.core.fingerprints import fingerprint
from harvester.core.urls import is_within, site_of, url_key

if TYPE_CHECKING:
    from harvester.core.items import Document

_URL = re.compile(r"""https?://[^\s"'<>]+""")


class ExclusionKind(StrEnum):
    URL = "url"
    SITE = "site"
    PERSON = "person"
    WORK = "work"  # Of a person who is kept out: a hash of the name, a colon, and a fingerprint.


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
        self._works = {
            value.partition(":")[2] for kind, value in entries if kind == ExclusionKind.WORK
        }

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
        return any(_is_meant(name, person) for person in self._people)

    def excludes_record(self, record: Record) -> bool:
        if self._works and fingerprint(record) in self._works:
            return True
        if not self._people:
            return False
        if names := record.authors + record.editors:
            return any(map(self.excludes_name, names))
        return self._names_person(record.raw)

    def is_mentioned_in(self, text: str) -> bool:
        """For running text, such as a report, where a family name has to be enough."""
        return self._names_person(text) or self.is_named_in(text)

    def is_named_in(self, text: str) -> bool:
        """By URL, or by family and given name."""
        urls = (url.rstrip(".,:;)") for url in _URL.findall(text))
        words = set(fold_umlauts(text).split()) if self._people else set()
        return any(map(self.excludes_url, urls)) or any(
            words.issuperset([*fold_umlauts(person.family).split(), _first_name(person)])
            for person in self._people
        )

    def without_people(self, hit: Hit) -> Hit:
        """Somebody else's entry may stand on the person's page, or under their name."""
        if not self._people:
            return hit
        return replace(
            hit,
            owner=None if hit.owner and self.excludes_name(hit.owner) else hit.owner,
            headings=[heading for heading in hit.headings if not self.is_named_in(heading)],
        )

    def _names_person(self, text: str) -> bool:
        words = f" {fold_umlauts(text)} " if self._people else ""
        return any(f" {fold_umlauts(person.family)} " in words for person in self._people)

    def excludes_document(self, url: str, document: "Document") -> bool:
        return self.excludes_url(url) or (
            bool(self._people) and self.excludes_record(document.paper.to_record())
        )


def _is_meant(name: Name, person: Name) -> bool:
    """The abbreviations "J." and "Chr." fit any name that starts so, but Jan is not Janine."""
    if not may_be_same_person(name, person):
        return False
    shorter, longer = sorted((name, person), key=lambda one: len(_first_name(one)))
    is_abbreviated = len(_first_name(shorter)) <= 2 or shorter.given.split()[0].endswith(".")
    return is_abbreviated or _first_name(shorter) == _first_name(longer)


def _first_name(name: Name) -> str:
    return fold_umlauts(name.given).partition(" ")[0]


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


def remove_exclusion(catalogue: Catalogue, kind: ExclusionKind, value: str) -> None:
    removal = exclusions.delete().where(exclusions.c.kind == kind, exclusions.c.value == value)
    with catalogue.writing() as connection:
        connection.execute(removal)
