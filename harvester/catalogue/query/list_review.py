"""Publication lists as units of review."""

from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from citation_styles import Name, Record
from harvester.catalogue.query.sent import is_in_queue
from harvester.catalogue.query.units import in_unit
from harvester.catalogue.query.works import Sighting, Work, load_works, read_sighting
from harvester.catalogue.schema.evidence import SightingKind, pages, sightings
from harvester.catalogue.schema.people import list_standings
from harvester.catalogue.schema.works import DecisionKind, decision_sightings, decisions, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import count_rows
from harvester.core.urls import url_key


class WaitingList(NamedTuple):
    """`waiting` counts the works in the queue that one verdict on the list would reach."""

    url: str
    title: str
    entries: int
    waiting: int
    owner: Name | None
    ownership: float | None


class ListEntry(NamedTuple):
    sighting: Sighting
    work: Work | None

    @property
    def reading(self) -> Record:
        """Its own record as corrected or taught. The work's may be spelled as on another list."""
        if not self.work:
            return self.sighting.record
        own = ("decision:", f"sighting:{self.sighting.key}")
        names = (name for name, origin in self.work.origins.items() if origin.startswith(own))
        return replace(self.sighting.record, **{n: getattr(self.work.record, n) for n in names})


class ListContents(NamedTuple):
    """`entries` are those that it has now, in their order."""

    url: str
    title: str
    last_seen: datetime
    entries: list[ListEntry]


def waiting_lists(
    catalogue: Catalogue, offset: int = 0, limit: int | None = None, unit: str = ""
) -> list[WaitingList]:
    """Those with the most waiting works first. With a `unit`, only its works count."""
    with catalogue.reading() as connection:
        counts = _waiting_by_page(connection, unit).subquery()
        query = (
            select(*pages.c["url", "title", "entries"], counts.c.waiting)
            .add_columns(*list_standings.c["owner", "ownership"])
            .join_from(counts, pages, pages.c.url_key == counts.c.url_key)
            .outerjoin(list_standings, list_standings.c.url_key == pages.c.url_key)
            .order_by(counts.c.waiting.desc(), pages.c.url)
            .offset(offset)
            .limit(limit)
        )
        return [
            WaitingList(url, title, entries, waiting, owner and Name.from_csl(owner), ownership)
            for url, title, entries, waiting, owner, ownership in connection.execute(query)
        ]


def count_waiting_lists(catalogue: Catalogue, unit: str = "") -> int:
    with catalogue.reading() as connection:
        return count_rows(connection, _waiting_by_page(connection, unit).subquery())


def _waiting_by_page(connection: Connection, unit: str) -> Select[Any, Any]:
    waiting = select(works.c.id).where(is_in_queue())
    if unit:
        waiting = waiting.where(in_unit(connection, unit))
    return (
        select(sightings.c.url_key, func.count(sightings.c.work_id.distinct()).label("waiting"))
        .where(sightings.c.kind == SightingKind.LIST, ~sightings.c.gone)
        .where(sightings.c.work_id.in_(waiting))
        .group_by(sightings.c.url_key)
    )


def list_contents(catalogue: Catalogue, url: str) -> ListContents | None:
    key = url_key(url)
    with catalogue.reading() as connection:
        if not (page := connection.execute(select(pages).filter_by(url_key=key)).first()):
            return None
        query = select(sightings).filter_by(url_key=key, kind=SightingKind.LIST, gone=False)
        rows = connection.execute(query.order_by(*sightings.c["position", "id"])).all()
        ids = [row.work_id for row in rows if row.work_id]
        found = {work.id: work for work in load_works(connection, ids)}
    entries = [ListEntry(read_sighting(row), found.get(row.work_id)) for row in rows]
    return ListContents(page.url, page.title, page.last_seen, entries)


def is_approved_itself(catalogue: Catalogue, work_id: str) -> bool:
    """As opposed to being on an accepted list."""
    query = (
        select(decisions.c.kind)
        .select_from(decisions.join(decision_sightings).join(sightings))
        .where(sightings.c.work_id == work_id, decisions.c.undone_at.is_(None))
        .where(decisions.c.kind.in_((DecisionKind.APPROVE, DecisionKind.ACCEPT_LIST)))
    )
    with catalogue.reading() as connection:
        return set(connection.scalars(query)) != {DecisionKind.ACCEPT_LIST}
