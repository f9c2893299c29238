"""Which works a listing or an export is about."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Table, or_, select

from citation_styles import Name
from citation_styles.names import parse_name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.query.people import current_ids
from harvester.catalogue.query.units import in_unit
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.people import authorships, persons
from harvester.catalogue.schema.works import WorkStatus, work_authors, works
from harvester.catalogue.store.sql import among
from harvester.core.urls import url_key


@dataclass(frozen=True, kw_only=True)
class Selection:
    """All conditions must hold. By default: every work that is not rejected or set aside.

    `author` is a family name or a whole name, and `person` an id. `site` covers subdomains,
    `page` is the URL of one list, `since` is about when the work last changed, and `source` is a
    SightingKind.
    """

    statuses: Collection[WorkStatus] = (WorkStatus.NEW, WorkStatus.APPROVED)
    ids: Collection[str] | None = None
    first_year: int | None = None
    last_year: int | None = None
    author: str = ""
    person: str = ""
    unit: str = ""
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
        found += self._people_conditions(connection)
        if places := self.place_conditions():
            found.append(column.id.in_(select(sightings.c.work_id).where(*places)))
        exact = {name: getattr(self, name) for name in ("type", "source", "held", "has_file")}
        return found + [
            column[name] == value for name, value in exact.items() if value not in ("", None)
        ]

    def _people_conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        found = [_by_name(connection, self.author)] if self.author else []
        if self.person:
            found.append(_by_persons(connection, current_ids(connection, self.person)))
        return found + ([in_unit(connection, self.unit)] if self.unit else [])

    def place_conditions(self) -> list[ColumnElement[bool]]:
        """On the table `sightings`."""
        found = [on_site(sightings, self.site)] if self.site else []
        return found + ([sightings.c.url_key == url_key(self.page)] if self.page else [])


def on_site(table: Table, domain: str) -> ColumnElement[bool]:
    domain = domain.lower()
    return or_(table.c.site == domain, table.c.site.endswith(f".{domain}", autoescape=True))


def _by_persons(connection: Connection, ids: Collection[str]) -> ColumnElement[bool]:
    theirs = among(connection, authorships.c.person_id, ids)
    return works.c.id.in_(select(authorships.c.work_id).where(theirs))


def _by_name(connection: Connection, text: str) -> ColumnElement[bool]:
    """An initial finds all whom it fits; a given name, those who bear it, however printed."""
    name = parse_name(text)
    wanted, key = spelling_of(name), name_key(name)
    is_meant = wanted.shares_a_given_name if wanted.is_full else wanted.fits

    def is_near(table: Table) -> ColumnElement[bool]:
        column = table.c.name_key
        return column == key if name.given else column.startswith(key, autoescape=True)

    printed = connection.scalars(
        select(work_authors.c.name).where(is_near(work_authors)).distinct()
    )
    spellings = [
        one
        for one in printed
        if any(is_meant(spelling_of(Name(*parts))) for parts in (one.split(", ")[:2], [one]))
    ]
    living = select(*persons.c["id", "name"]).where(persons.c.merged_into.is_(None))
    bearers = connection.execute(living.where(is_near(persons)))
    ids = [id_ for id_, own in bearers if is_meant(spelling_of(Name.from_csl(own)))]
    spelt_so = select(work_authors.c.work_id).where(
        is_near(work_authors), among(connection, work_authors.c.name, spellings)
    )
    return or_(works.c.id.in_(spelt_so), _by_persons(connection, ids))
