"""The catalogue's authors and sources, and how its works are spread over them."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, select, union

from citation_styles import Name
from harvester.catalogue.people.name_keys import name_key
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.schema.evidence import documents, pages, sightings
from harvester.catalogue.schema.works import WorkStatus, work_authors, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among

_REJECTED = select(works.c.id).where(works.c.status == WorkStatus.REJECTED)


class Author(NamedTuple):
    """All who share a family name and an initial, under their usual spelling."""

    name_key: str
    name: str
    works: int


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


def authors_from(catalogue: Catalogue, first_key: str, limit: int) -> list[Author]:
    """In alphabetical order, starting at this name key."""
    query = _authors(work_authors.c.name_key >= first_key, work_authors.c.work_id.not_in(_REJECTED))
    with catalogue.reading() as connection:
        return _named(connection, query.order_by(work_authors.c.name_key).limit(limit))


def authors_of(connection: Connection, work_ids: Collection[str], limit: int) -> list[Author]:
    """Those with the most of these works."""
    query = _authors(among(connection, work_authors.c.work_id, work_ids))
    query = query.order_by(query.selected_columns.works.desc(), work_authors.c.name_key)
    return _named(connection, query.limit(limit))


def spellings(catalogue: Catalogue, name_key: str) -> Counter[str]:
    with catalogue.reading() as connection:
        return _spellings(connection, [name_key])[name_key]


def names_like(catalogue: Catalogue, names: Collection[Name]) -> list[Name]:
    """All spellings that share a family name and an initial with one of these."""
    with catalogue.reading() as connection:
        found = _spellings(connection, set(map(name_key, names)))
    return [Name(*name.split(", ")[:2]) for counts in found.values() for name in counts]


def usual_spelling(counts: Counter[str]) -> str:
    """The commonest of those that spell out a given name, if any does."""
    return max(counts, key=lambda name: (not name.partition(",")[2].isupper(), counts[name], name))


def sources(catalogue: Catalogue) -> list[Source]:
    """The sites that lists or documents were harvested from, those with most works first."""
    lists = func.count().filter(pages.c.entries > 0)
    query = select(pages.c.site, lists, func.max(pages.c.last_seen)).group_by(pages.c.site)
    with catalogue.reading() as connection:
        counts = _count_sites(connection, sightings.c.work_id.not_in(_REJECTED))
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


def _authors(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    count = func.count(work_authors.c.work_id.distinct()).label("works")
    query = select(work_authors.c.name_key, count)
    return query.where(*conditions).group_by(work_authors.c.name_key)


def _named(connection: Connection, authors: Select[*tuple[Any, ...]]) -> list[Author]:
    counts = {row.name_key: row.works for row in connection.execute(authors)}
    names = _spellings(connection, counts)
    return [Author(key, usual_spelling(names[key]), count) for key, count in counts.items()]


def _spellings(connection: Connection, name_keys: Collection[str]) -> dict[str, Counter[str]]:
    names = work_authors.c["name_key", "name"]
    query = select(*names, func.count().label("uses")).where(
        among(connection, names.name_key, name_keys)
    )
    found: dict[str, Counter[str]] = {key: Counter() for key in name_keys}
    for row in connection.execute(query.group_by(*names)):
        found[row.name_key][row.name] = row.uses
    return found


def _harvested_sites(connection: Connection) -> set[str]:
    return set(connection.scalars(union(select(pages.c.site), select(documents.c.site))))


def _count_sites(connection: Connection, condition: ColumnElement[bool]) -> Counter[str]:
    harvested = _harvested_sites(connection)
    query = select(sightings.c.site, func.count(sightings.c.work_id.distinct())).where(condition)
    rows = connection.execute(query.group_by(sightings.c.site))
    return Counter({site: count for site, count in rows if count and site in harvested})
