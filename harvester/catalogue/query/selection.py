"""Which works a listing or an export is about."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Table, or_, select

from citation_styles.names import parse_name
from harvester.catalogue.people.name_keys import name_key
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import WorkStatus, work_authors, works
from harvester.catalogue.store.sql import among
from harvester.core.urls import url_key


@dataclass(frozen=True, kw_only=True)
class Selection:
    """All conditions must hold. By default: every work that nobody rejected.

    `author` is a family name or a whole name, `site` covers subdomains, `page` is the URL of
    one list, `since` is about when the work last changed, and `source` is a
    SightingKind.
    """

    statuses: Collection[WorkStatus] = (WorkStatus.NEW, WorkStatus.APPROVED)
    ids: Collection[str] | None = None
    first_year: int | None = None
    last_year: int | None = None
    author: str = ""
    site: str = ""
    page: str = ""
    since: datetime | None = None
    created_since: datetime | None = None
    type: str = ""
    source: str = ""
    held: bool | None = None
    has_file: bool | None = None

    def conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        """On the table `works`."""
        column = works.c
        found: list[ColumnElement[bool]] = [column.status.in_(list(self.statuses))]
        if self.ids is not None:
            found.append(among(connection, column.id, self.ids))
        if self.first_year is not None:
            found.append(column.year >= self.first_year)
        if self.last_year is not None:
            found.append(column.year <= self.last_year)
        if self.since:
            found.append(column.changed >= self.since)
        if self.created_since:
            found.append(column.created >= self.created_since)
        if self.author:
            found.append(column.id.in_(select(work_authors.c.work_id).where(_named(self.author))))
        if places := self.place_conditions():
            found.append(column.id.in_(select(sightings.c.work_id).where(*places)))
        exact = {name: getattr(self, name) for name in ("type", "source", "held", "has_file")}
        return found + [
            column[name] == value for name, value in exact.items() if value not in ("", None)
        ]

    def place_conditions(self) -> list[ColumnElement[bool]]:
        """On the table `sightings`."""
        found = [on_site(sightings, self.site)] if self.site else []
        return found + ([sightings.c.url_key == url_key(self.page)] if self.page else [])


def on_site(table: Table, domain: str) -> ColumnElement[bool]:
    domain = domain.lower()
    return or_(table.c.site == domain, table.c.site.endswith(f".{domain}", autoescape=True))


def _named(author: str) -> ColumnElement[bool]:
    name = parse_name(author)
    key = name_key(name)
    if name.given:
        return work_authors.c.name_key == key
    return work_authors.c.name_key.startswith(key, autoescape=True)
