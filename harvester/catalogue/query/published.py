"""What other systems may harvest: approved works, and the news that one no longer is."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select, true

from citation_styles import Record
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.works import WorkStatus, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, count_rows

_EVER_APPROVED = works.c.was_approved == true()
_APPROVED = works.c.status == WorkStatus.APPROVED
_HARVESTED = sightings.c.kind.in_([kind.value for kind in SightingKind if kind.is_harvested])
_SITES = select(sightings.c.site).where(sightings.c.work_id == works.c.id, _HARVESTED)

FACETS = ("type", "year", "site")


class Publication(NamedTuple):
    """Once the work is withdrawn, it has no record and no sites. `number` orders all of them."""

    number: int
    id: str
    changed: datetime
    record: Record | None
    sites: list[str]


@dataclass(frozen=True)
class Scope:
    """Changed from `start` until before `end`, with this `value` of `facet`, or without one, any.

    A withdrawn work is within every facet: what it once belonged to is no longer known.
    """

    start: datetime | None = None
    end: datetime | None = None
    facet: str = ""
    value: str = ""

    def conditions(self) -> list[ColumnElement[bool]]:
        found = [_EVER_APPROVED]
        if self.start:
            found.append(works.c.changed >= self.start)
        if self.end:
            found.append(works.c.changed < self.end)
        return [*found, or_(~_APPROVED, self._membership())] if self.facet else found

    def _membership(self) -> ColumnElement[bool]:
        if self.facet == "site":
            return (_SITES.where(sightings.c.site == self.value) if self.value else _SITES).exists()
        column = works.c[self.facet]
        return column == column.type.python_type(self.value) if self.value else column.is_not(None)


def publications(catalogue: Catalogue, scope: Scope, after: int, limit: int) -> list[Publication]:
    """The next ones by number. Changes between two calls make no unchanged work go missing."""
    query = _publications().where(*scope.conditions(), works.c.number > after)
    with catalogue.reading() as connection:
        return _load(connection, query.order_by(works.c.number).limit(limit))


def count_publications(catalogue: Catalogue, scope: Scope) -> int:
    with catalogue.reading() as connection:
        return count_rows(connection, works, *scope.conditions())


def publication(catalogue: Catalogue, work_id: str) -> Publication | None:
    with catalogue.reading() as connection:
        query = _publications().where(_EVER_APPROVED, works.c.id == work_id)
        return next(iter(_load(connection, query)), None)


def earliest_change(catalogue: Catalogue) -> datetime | None:
    with catalogue.reading() as connection:
        earliest: datetime | None = connection.scalar(select(func.min(works.c.changed)))
    return earliest


def facet_values(catalogue: Catalogue) -> dict[str, list[str]]:
    """Those that some approved work has."""
    queries = {name: select(works.c[name]) for name in FACETS if name in works.c}
    queries["site"] = select(sightings.c.site).join(works).where(_HARVESTED)
    with catalogue.reading() as connection:
        return {
            name: sorted(
                map(str, filter(None, connection.scalars(query.where(_APPROVED).distinct())))
            )
            for name, query in queries.items()
        }


def _publications() -> Select[*tuple[Any, ...]]:
    return select(*works.c["number", "id", "changed", "status", "record"])


def _load(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Publication]:
    found, approved = [], {}
    for number, work_id, changed, status, record in connection.execute(query):
        shown = Record.from_csl(record) if status == WorkStatus.APPROVED else None
        found.append(Publication(number, work_id, changed, shown, []))
        if shown:
            approved[work_id] = found[-1]
    seen = select(*sightings.c["work_id", "site"]).where(
        among(connection, sightings.c.work_id, approved), _HARVESTED
    )
    for work_id, site in sorted(set(connection.execute(seen))):
        approved[work_id].sites.append(site)
    return found
