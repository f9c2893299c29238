"""The catalogue in figures, and what waits for a person."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select

from harvester.catalogue.matching import Relation
from harvester.catalogue.query.sent import is_in_queue
from harvester.catalogue.query.works import Work, load_works, unstructured_conditions
from harvester.catalogue.schema.evidence import IS_PENDING, files, pages, sightings
from harvester.catalogue.schema.works import WorkStatus, work_pairs, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, count_rows
from harvester.core.captures import Failure
from harvester.core.urls import url_key

_ALIVE = (WorkStatus.NEW, WorkStatus.APPROVED)


@dataclass(frozen=True)
class Totals:
    """`works` leaves out the rejected. `waiting` are undecided, undelivered and not held."""

    works: int
    waiting: int
    approved: int
    rejected: int
    foreign: int
    held: int
    with_file: int
    doubtful_pairs: int
    unstructured: int
    lists: int
    sightings: int
    unmerged_sightings: int
    files: int


class DoubtfulPair(NamedTuple):
    first: Work
    second: Work
    score: float
    reason: str


def totals(catalogue: Catalogue) -> Totals:
    lengths = queue_lengths(catalogue)
    # In the order of the index, which saves sorting.
    kinds = works.c["status", "year", "type", "source", "held", "has_file"]
    with catalogue.reading() as connection:
        rows = connection.execute(select(*kinds, func.count().label("n")).group_by(*kinds)).all()
        alive = [row for row in rows if row.status in _ALIVE]
        return Totals(
            works=sum(row.n for row in alive),
            **lengths._asdict(),
            approved=sum(row.n for row in rows if row.status == WorkStatus.APPROVED),
            rejected=sum(row.n for row in rows if row.status == WorkStatus.REJECTED),
            foreign=sum(row.n for row in rows if row.status == WorkStatus.FOREIGN),
            held=sum(row.n for row in alive if row.held),
            with_file=sum(row.n for row in alive if row.has_file),
            lists=count_rows(connection, pages, pages.c.entries > 0),
            sightings=count_rows(connection, sightings),
            unmerged_sightings=count_rows(connection, sightings, IS_PENDING),
            files=count_rows(connection, files),
        )


class QueueLengths(NamedTuple):
    waiting: int
    doubtful_pairs: int
    unstructured: int


def queue_lengths(catalogue: Catalogue) -> QueueLengths:
    """Those of the totals that wait for a person, which are quicker to count."""
    queues = (
        select(works.c.number).where(is_in_queue()),
        _doubtful(),
        select(sightings.c.id).where(*unstructured_conditions()),
    )
    with catalogue.reading() as connection:
        return QueueLengths(*(count_rows(connection, queue.subquery()) for queue in queues))


def about_lists(catalogue: Catalogue, problems: Iterable[Failure]) -> list[Failure]:
    """Those problems of a harvest that kept it from a known publication list."""
    by_page = {url_key(problem.source): problem for problem in problems}
    with catalogue.reading() as connection:
        listed = among(connection, pages.c.url_key, by_page), pages.c.entries > 0
        query = select(pages.c.url_key).where(*listed).order_by(pages.c.url)
        return [by_page[key] for key in connection.scalars(query)]


def doubtful_pairs(
    catalogue: Catalogue, offset: int = 0, limit: int | None = None
) -> list[DoubtfulPair]:
    """Possible duplicates that wait for a person, the likeliest first."""
    order = (work_pairs.c.score.desc(), work_pairs.c.first_id, work_pairs.c.second_id)
    with catalogue.reading() as connection:
        rows = connection.execute(_doubtful().order_by(*order).offset(offset).limit(limit)).all()
        ids = list({id_ for row in rows for id_ in (row.first_id, row.second_id)})
        by_id = {work.id: work for work in load_works(connection, ids)}
    return [
        DoubtfulPair(by_id[row.first_id], by_id[row.second_id], row.score, row.reason)
        for row in rows
    ]


def doubted_ids(catalogue: Catalogue) -> set[str]:
    """The works that have a possible duplicate."""
    query = select(*work_pairs.c["first_id", "second_id"])
    with catalogue.reading() as connection:
        rows = connection.execute(query.where(work_pairs.c.relation == Relation.DOUBTFUL))
        return {work_id for row in rows for work_id in row}


def _doubtful() -> Select[Any]:
    """Duplicates within the archive's own holdings are not ours to settle."""
    first, second = works.alias(), works.alias()
    return (
        select(work_pairs)
        .join(first, first.c.id == work_pairs.c.first_id)
        .join(second, second.c.id == work_pairs.c.second_id)
        .where(
            work_pairs.c.relation == Relation.DOUBTFUL,
            first.c.status.in_(_ALIVE) | second.c.status.in_(_ALIVE),
            ~(first.c.held & second.c.held),
        )
    )
