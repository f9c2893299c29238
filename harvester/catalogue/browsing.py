"""Listing works a screenful at a time, with the counts by which a listing can be narrowed."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, select

from harvester.catalogue.database import Catalogue
from harvester.catalogue.directories import Author, authors_of, sites_of
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import work_authors, works
from harvester.catalogue.search import matches, ranked_matches
from harvester.catalogue.selection import Selection
from harvester.catalogue.sql import among
from harvester.catalogue.works import Work, load_works

# Counting authors and sites takes a look-up for each work, so it is done for no more than these.
MAX_WORKS_FOR_DETAILED_FACETS = 2500
_AUTHORS_COUNTED = 30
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
    confident: bool | None = None
    min_confidence: float = 0.0
    order: Order = Order.RELEVANCE

    def conditions(self, connection: Connection) -> list[ColumnElement[bool]]:
        """All but the text."""
        found = self.selection.conditions(connection)
        if self.name_key:
            named = select(work_authors.c.work_id).where(work_authors.c.name_key == self.name_key)
            found.append(works.c.id.in_(named))
        if self.site:
            seen = select(sightings.c.work_id).where(sightings.c.site == self.site)
            found.append(works.c.id.in_(seen))
        if self.confident is not None:
            is_confident = works.c.confidence >= self.min_confidence
            found.append(is_confident if self.confident else ~is_confident)
        return found


class Listing(NamedTuple):
    """`facets` count all works found by their values; "site" only if they are few enough."""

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
            found = connection.scalars(select(works.c.id).where(*conditions)).all()
            facets["site"] = sites_of(connection, found)
            authors = authors_of(connection, found, _AUTHORS_COUNTED)
        ids = connection.scalars(_ordered(connection, search).offset(offset).limit(limit)).all()
        return Listing(load_works(connection, ids), total, facets, authors)


def found_ids(catalogue: Catalogue, search: Search, limit: int | None = None) -> list[str]:
    with catalogue.reading() as connection:
        return list(connection.scalars(_ordered(connection, search).limit(limit)))


def found_revisions(catalogue: Catalogue, search: Search, limit: int) -> list[Revision]:
    """Of the first works found."""
    with catalogue.reading() as connection:
        ids = connection.scalars(_ordered(connection, search).limit(limit)).all()
        query = select(*works.c["id", "revision"]).where(among(connection, works.c.id, ids))
        return [Revision(*row) for row in connection.execute(query)]


def _all_conditions(connection: Connection, search: Search) -> list[ColumnElement[bool]]:
    wanted = [matches(connection, search.text)] if search.text else []
    return search.conditions(connection) + wanted


def _ordered(connection: Connection, search: Search) -> Select[Any]:
    if search.text and search.order is Order.RELEVANCE:
        ranked = ranked_matches(connection, search.text)
        return (
            select(works.c.id)
            .join_from(ranked, works, works.c.number == ranked.c.number)
            .where(*search.conditions(connection))
            .order_by(ranked.c.score.desc(), works.c.number)
        )
    order = _ORDERS.get(search.order, _ORDERS[Order.YEAR])
    query = select(works.c.id).where(*_all_conditions(connection, search))
    return query.order_by(*order, works.c.id)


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
    return {name: +counts for name, counts in facets.items()}
