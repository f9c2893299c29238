"""Listing works a screenful at a time, with the counts by which a listing can be narrowed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, func, select, true

from harvester.catalogue.query.directories import sites_of
from harvester.catalogue.query.people import Author, authors_of
from harvester.catalogue.query.search import best_first, matches, ranked_matches
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.sent import is_sent
from harvester.catalogue.query.units import count_units
from harvester.catalogue.query.works import Work, load_works
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import work_authors, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, count_rows

# Counting authors and sites takes a look-up for each work, so it is done for no more than these.
MAX_WORKS_FOR_DETAILED_FACETS = 2500
_AUTHORS_COUNTED = 30
_SPARE_MATCHES = 500
_FACET_COLUMNS = ("status", "year", "type", "source", "held", "has_file")


class Order(StrEnum):
    RELEVANCE = "relevance"
    YEAR = "year"
    TITLE = "title"
    ADDED = "added"
    CONFIDENCE = "confidence"


_ORDERS: dict[Order, tuple[ColumnElement[Any], ...]] = {
    Order.YEAR: (works.c.year.desc().nulls_last(), works.c.sort_title),
    Order.TITLE: (works.c.sort_title,),
    Order.ADDED: (works.c.created.desc(),),
    Order.CONFIDENCE: (works.c.confidence,),
}


@dataclass(frozen=True, kw_only=True)
class Search:
    """A selection, narrowed further and put in order.

    `site` is one host without its subdomains. `confident` asks for the works whose confidence
    reaches `min_confidence`, or if it is False, for the others.
    """

    selection: Selection = field(default_factory=Selection)
    text: str = ""
    name_key: str = ""
    site: str = ""
    sent: bool | None = None
    created_until: datetime | None = None
    confident: bool | None = None
    min_confidence: float = 0.0
    order: Order = Order.RELEVANCE

    def conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        """All but the text."""
        selection = self.selection
        status, *found = replace(selection, held=None).conditions(connection)
        # SQLite would scan the index on status even where a few works can be looked up by id.
        is_narrow = selection.ids is not None or selection.page or selection.person or self.name_key
        found.append(_without_index(status) if is_narrow else status)
        if selection.held is not None:
            # Given an equality, SQLite would sort the index before grouping by its columns.
            found.append(works.c.held != (not selection.held))
        if self.name_key:
            named = select(work_authors.c.work_id).where(work_authors.c.name_key == self.name_key)
            found.append(works.c.id.in_(named))
        if self.site:
            seen = select(sightings.c.work_id).where(sightings.c.site == self.site)
            found.append(works.c.id.in_(seen))
        if self.sent is not None:
            found.append(is_sent() if self.sent else ~is_sent())
        if self.created_until:
            found.append(works.c.created <= self.created_until)
        if self.confident is not None:
            is_confident = works.c.confidence >= self.min_confidence
            found.append(is_confident if self.confident else ~is_confident)
        return found


class Listing(NamedTuple):
    """`facets` count all works found by their values; "site" and "unit" only if they are few."""

    works: list[Work]
    total: int
    facets: dict[str, Counter[Any]]
    authors: list[Author]


class Revision(NamedTuple):
    """A work as somebody saw it."""

    work_id: str
    number: int


def list_works(catalogue: Catalogue, search: Search, offset: int, limit: int) -> Listing:
    with catalogue.reading() as connection:
        conditions = _all_conditions(connection, search)
        facets = _count_facets(connection, conditions, search.min_confidence)
        total, authors = facets["status"].total(), []
        if total <= MAX_WORKS_FOR_DETAILED_FACETS:
            ids = _first_ids(connection, search, None)
            facets["site"] = sites_of(connection, ids)
            facets["unit"] = count_units(connection, ids)
            authors = authors_of(connection, ids, _AUTHORS_COUNTED)
        else:
            ids = _first_ids(connection, search, offset + limit)
        return Listing(load_works(connection, ids[offset : offset + limit]), total, facets, authors)


def found_ids(catalogue: Catalogue, search: Search, limit: int | None = None) -> list[str]:
    with catalogue.reading() as connection:
        return _first_ids(connection, search, limit)


def count_found(catalogue: Catalogue, search: Search) -> int:
    with catalogue.reading() as connection:
        return count_rows(connection, works, *_all_conditions(connection, search))


def found_revisions(catalogue: Catalogue, search: Search, limit: int | None) -> list[Revision]:
    """Of the first works found."""
    with catalogue.reading() as connection:
        ids = _first_ids(connection, search, limit)
        query = select(*works.c["id", "revision"]).where(among(connection, works.c.id, ids))
        return [Revision(*row) for row in connection.execute(query)]


def _all_conditions(connection: Connection, search: Search) -> list[ColumnElement[bool]]:
    wanted = [matches(connection, search.text)] if search.text else []
    return search.conditions(connection) + wanted


def _without_index(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return func.coalesce(and_(*conditions), False) == true()


def _first_ids(connection: Connection, search: Search, limit: int | None) -> list[str]:
    if search.text and search.order is Order.RELEVANCE:
        return _best_ids(connection, search, limit)
    order = _ORDERS.get(search.order, _ORDERS[Order.YEAR])
    query = select(works.c.id).where(*_all_conditions(connection, search))
    return list(connection.scalars(query.order_by(*order, works.c.id).limit(limit)))


def _best_ids(connection: Connection, search: Search, limit: int | None) -> list[str]:
    """A common word matches most works. Usually the best few hundred include enough that fit."""
    conditions, ranked = search.conditions(connection), ranked_matches(connection, search.text)
    size = (limit or MAX_WORKS_FOR_DETAILED_FACETS) + _SPARE_MATCHES
    best = select(ranked.c.number).order_by(ranked.c.score.desc(), ranked.c.number).limit(size)
    numbers = connection.scalars(best).all()
    ids = _ids_of(connection, numbers, _without_index(*conditions))
    if len(numbers) == size and (limit is None or len(ids) < limit):
        query = best_first(connection, search.text, conditions).limit(limit)
        return _ids_of(connection, connection.scalars(query).all())
    return ids[:limit]


def _ids_of(
    connection: Connection, numbers: Sequence[int], *conditions: ColumnElement[bool]
) -> list[str]:
    query = select(*works.c["number", "id"]).where(among(connection, works.c.number, numbers))
    ids: dict[int, str] = dict(connection.execute(query.where(*conditions)).all())
    return [ids[number] for number in numbers if number in ids]


def _count_facets(
    connection: Connection, conditions: list[ColumnElement[bool]], min_confidence: float
) -> dict[str, Counter[Any]]:
    """One pass over the index counts every combination; the facets are sums of those."""
    columns = works.c[*_FACET_COLUMNS]
    confident = func.count().filter(works.c.confidence >= min_confidence)
    query = select(func.count(), confident, *columns).where(*conditions).group_by(*columns)
    facets: dict[str, Counter[Any]] = {name: Counter() for name in (*_FACET_COLUMNS, "confident")}
    for count, confident_count, *values in connection.execute(query):
        facets["confident"][True] += confident_count
        facets["confident"][False] += count - confident_count
        for name, value in zip(_FACET_COLUMNS, values, strict=True):
            facets[name][value] += count
    sent = count_rows(connection, works, *conditions, is_sent())
    facets["sent"] = Counter({True: sent, False: facets["status"].total() - sent})
    return {name: +counts for name, counts in facets.items()}
