"""The URLs, sites and people that must stay out of the catalogue."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING

from sqlalchemy import select

from citation_styles import Name, Record
from citation_styles.names import parse_name
from citation_styles.text.decoding import decode_text
from extractor.pages.hit import Hit
from harvester.catalogue.matching.recognition import Claim, ForgottenPerson
from harvester.catalogue.schema.evidence import exclusions
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import upsert_rows
from harvester.core.fingerprints import fingerprint
from harvester.core.urls import is_within, site_of, url_key

if TYPE_CHECKING:
    from harvester.core.items import Document

_URL = re.compile(r"""https?://[^\s"'<>]+""")
_TAG = re.compile(r"<[^<>]*>")


class ExclusionKind(StrEnum):
    URL = "url"
    SITE = "site"
    PERSON = "person"
    WORK = "work"  # Of a person who is kept out: a hash of the name, a colon, and a fingerprint.
    NAMESAKE = "namesake"  # A person who is kept out, and whose initial somebody else shares.
    HOLDING = "holding"  # The fingerprint of an erased holding that no harvest brings back.


class Exclusions:
    """A URL that ends in a slash covers everything below it, and a site its subdomains."""

    def __init__(self, entries: Iterable[tuple[str, str]] = ()) -> None:
        entries = list(entries)
        urls = [value for kind, value in entries if kind == ExclusionKind.URL]
        self._url_keys = {url_key(url) for url in urls}
        self._has_folders = any(url.endswith("/") for url in urls)
        self._sites = [value for kind, value in entries if kind == ExclusionKind.SITE]
        shared = {value for kind, value in entries if kind == ExclusionKind.NAMESAKE}
        self.people = {
            value: ForgottenPerson(parse_name(value), value in shared)
            for kind, value in entries
            if kind == ExclusionKind.PERSON
        }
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
        return any(person.claim_to_name(name) is Claim.SURE for person in self.people.values())

    def claim_to(self, record: Record, hit: Hit | None = None, page_title: str = "") -> Claim:
        """Whose page an entry stands on may tell whom an initial means."""
        if self._works and fingerprint(record) in self._works:
            return Claim.SURE
        page = describe_page(hit, page_title) if self.people else ""
        claims = (person.claim_to_record(record, page) for person in self.people.values())
        return max(claims, default=Claim.NONE)

    def excludes_record(self, record: Record, hit: Hit | None = None, page_title: str = "") -> bool:
        return self.claim_to(record, hit, page_title) is Claim.SURE

    def excludes_document(self, url: str, document: "Document") -> bool:
        return self.excludes_url(url) or (
            bool(self.people) and self.excludes_record(document.paper.to_record())
        )

    def is_named_in(self, text: str) -> bool:
        """By URL, or by a name that can mean nobody else."""
        urls = (url.rstrip(".,:;)") for url in _URL.findall(text))
        return any(map(self.excludes_url, urls)) or self._names_person(text)

    def is_named_in_page(self, body: bytes) -> bool:
        """A person, in the text or in the markup. A mere link to an erased page does not count."""
        if not self.people or b"%PDF" in body[:1024]:
            return False
        markup = decode_text(body)
        return any(
            self._names_person(html.unescape(text)) for text in (_TAG.sub(" ", markup), markup)
        )

    def without_people(self, hit: Hit) -> Hit:
        """Somebody else's entry may stand on the person's page, or under their name."""
        if not self.people:
            return hit
        return replace(
            hit,
            owner=None if hit.owner and self.excludes_name(hit.owner) else hit.owner,
            headings=self.without_names(hit.headings),
        )

    def without_names(self, headings: list[str]) -> list[str]:
        """A mark stays, by which a verdict on such a section finds its later entries."""
        return ["[erased]" if self.is_named_in(heading) else heading for heading in headings]

    def _names_person(self, text: str) -> bool:
        return any(person.claim_to_text(text) is Claim.SURE for person in self.people.values())


def describe_page(hit: Hit | None, title: str) -> str:
    """What says whose page it is. An owner outranks the title, which may be the whole group's."""
    if hit and hit.owner:
        return str(hit.owner)
    return " | ".join([title, *(hit.headings if hit else ())])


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
