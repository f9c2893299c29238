"""The catalogue's sources, and how its works are spread over them."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, union

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.schema.evidence import documents, pages, sightings
from harvester.catalogue.schema.works import WorkStatus, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among

_HIDDEN = select(works.c.id).where(works.c.status.in_((WorkStatus.REJECTED, WorkStatus.FOREIGN)))


class ListPage(NamedTuple):
    url: str
    title: str
    entries: int
    last_seen: datetime


class Source(NamedTuple):
    site: str
    works: int
    lists: int
    last_seen: datetime | None


class Cohort(NamedTuple):
    """How many works are alike in these respects."""

    year: int | None
    type: str
    held: bool
    works: int


def sources(catalogue: Catalogue) -> list[Source]:
    """The sites that lists or documents were harvested from, those with most works first."""
    lists = func.count().filter(pages.c.entries > 0)
    query = select(pages.c.site, lists, func.max(pages.c.last_seen)).group_by(pages.c.site)
    with catalogue.reading() as connection:
        counts = _count_sites(connection, sightings.c.work_id.not_in(_HIDDEN))
        read = {site: details for site, *details in connection.execute(query)}
    found = [Source(site, counts[site], *read.get(site, (0, None))) for site in {*counts, *read}]
    return sorted(found, key=lambda source: (-source.works, source.site))


def is_source(catalogue: Catalogue, site: str) -> bool:
    with catalogue.reading() as connection:
        return site in _harvested_sites(connection)


def sites_of(connection: Connection, work_ids: Collection[str]) -> Counter[str]:
    return _count_sites(connection, among(connection, sightings.c.work_id, work_ids))


def list_pages(catalogue: Catalogue, site: str) -> list[ListPage]:
    query = select(*pages.c[*ListPage._fields]).where(pages.c.site == site, pages.c.entries > 0)
    with catalogue.reading() as connection:
        rows = connection.execute(query.order_by(pages.c.entries.desc(), pages.c.url))
        return [ListPage(*row) for row in rows]


def cohorts(catalogue: Catalogue) -> list[Cohort]:
    """Of the works that nobody rejected. Grouped in the order of the index, so some repeat."""
    grouped = works.c["status", "year", "type", "source", "held"]
    with catalogue.reading() as connection:
        query = select(works.c.year, works.c.type, works.c.held, func.count()).group_by(*grouped)
        rows = connection.execute(query.where(*Selection().conditions(connection)))
        return [Cohort(*row) for row in rows]


def _harvested_sites(connection: Connection) -> set[str]:
    return set(connection.scalars(union(select(pages.c.site), select(documents.c.site))))


def _count_sites(connection: Connection, condition: ColumnElement[bool]) -> Counter[str]:
    harvested = _harvested_sites(connection)
    query = select(sightings.c.site, func.count(sightings.c.work_id.distinct())).where(condition)
    rows = connection.execute(query.group_by(sightings.c.site))
    return Counter({site: count for site, count in rows if count and site in harvested})
