"""Reading works, with their evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, func, or_, select

from citation_styles import Record
from extractor.pages.hit import Hit
from harvester.catalogue.query.people import Authorship, load_authorships
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.units import load_units
from harvester.catalogue.schema.evidence import SightingKind, files, sightings
from harvester.catalogue.schema.works import (
    DecisionKind,
    WorkStatus,
    decision_sightings,
    decisions,
    items,
    work_pairs,
    works,
)
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.provenance import provenance_of
from harvester.catalogue.store.sql import among, count_rows, rows_of, rows_with
from harvester.core.captures import Provenance
from harvester.core.errors import HarvesterError

_BATCH_SIZE = 500
_EVERY_WORK = Selection()
_SIGHTINGS = select(sightings).order_by(*sightings.c["gone", "url", "position", "key"])
_ITEMS = (
    select(
        *items.c["work_id", "url", "sha256"],
        *files.c["name", "media_type"],
        *items.c["license", "cleared", "gone"],
    )
    .outerjoin_from(items, files, items.c.sha256 == files.c.sha256)
    .order_by(items.c.position)
)
NEWEST_FIRST = (works.c.year.desc().nulls_last(), works.c.sort_title, works.c.id)


class UnknownWorkError(HarvesterError):
    """No work has this id, or its evidence was withdrawn."""


class WithdrawnWorkError(UnknownWorkError):
    """A work had this id."""


@dataclass(frozen=True)
class Sighting:
    """`provenance.time` is when it was last seen."""

    key: str
    kind: SightingKind
    provenance: Provenance
    first_seen: datetime
    gone: bool
    holding: bool
    text: str
    hit: Hit | None
    record: Record


class Item(NamedTuple):
    """One copy of a work. If we hold the file, it has a `sha256` and a name in the file store."""

    url: str
    sha256: str | None
    file_name: str | None
    media_type: str | None
    license: str
    cleared: bool
    gone: bool


class Relative(NamedTuple):
    """Another work, which is a doubtful duplicate or a version."""

    work_id: str
    relation: str
    score: float
    reason: str


@dataclass(frozen=True)
class Work:
    """`origins` maps each field of the record to "sighting:KEY", "file:SHA256" or "decision:ID".

    `source` is PAPER for a work that no list claims. `held`: the archive system has it.
    `gone`: it has vanished from every page that had it. `ownership` is the probability that it
    is the institution's own.
    """

    id: str
    record: Record
    origins: dict[str, str]
    status: WorkStatus
    source: SightingKind
    held: bool
    gone: bool
    created: datetime
    changed: datetime
    revision: int
    sightings: list[Sighting]
    items: list[Item]
    relatives: list[Relative]
    ownership: float
    people: list[Authorship]
    units: list[str]


def count_works(catalogue: Catalogue) -> int:
    with catalogue.reading() as connection:
        return count_rows(connection, works, *_EVERY_WORK.conditions(connection))


def count_new_works(catalogue: Catalogue, since: datetime, sites: Collection[str]) -> int:
    """On these sites alone, since other harvesters may be writing to the same database."""
    with catalogue.reading() as connection:
        query = (
            select(func.count(works.c.id.distinct()))
            .join_from(works, sightings)
            .where(works.c.created >= since, among(connection, sightings.c.site, sites))
            .where(*_EVERY_WORK.conditions(connection))
        )
        return connection.execute(query).scalar_one()


def work_ids(catalogue: Catalogue, selection: Selection = _EVERY_WORK) -> list[str]:
    with catalogue.reading() as connection:
        query = select(works.c.id).where(*selection.conditions(connection)).order_by(*NEWEST_FIRST)
        return list(connection.scalars(query))


def iter_works(catalogue: Catalogue, selection: Selection = _EVERY_WORK) -> Iterator[Work]:
    """In the order of `work_ids`."""
    return iter_works_with_ids(catalogue, work_ids(catalogue, selection))


def iter_works_with_ids(catalogue: Catalogue, ids: Sequence[str]) -> Iterator[Work]:
    """No transaction stays open between batches."""
    for start in range(0, len(ids), _BATCH_SIZE):
        with catalogue.reading() as connection:
            batch = load_works(connection, ids[start : start + _BATCH_SIZE])
        yield from batch


def get_work(catalogue: Catalogue, work_id: str) -> Work:
    """The work that this id stands for today, which after a merge has another id."""
    with catalogue.reading() as connection:
        return load_works(connection, [resolve_id(connection, work_id)])[0]


def resolve_id(connection: Connection, work_id: str) -> str:
    query = select(*works.c["status", "merged_into"])
    current: str | None = work_id
    while current:
        is_plausible = current.isascii() and current.isalnum()
        row = is_plausible and connection.execute(query.where(works.c.id == current)).first()
        if not row:
            raise UnknownWorkError(f"{work_id}: no such work")
        if row.status != WorkStatus.RETIRED:
            return current
        current = row.merged_into
    raise WithdrawnWorkError(f"{work_id}: this work was withdrawn")


def load_works(connection: Connection, ids: Sequence[str]) -> list[Work]:
    """In the order of `ids`, without those that have retired."""
    found = defaultdict(list)
    for row in rows_of(connection, _SIGHTINGS, sightings.c.work_id, ids):
        found[row.work_id].append(read_sighting(row))
    copies, relatives = _load_items(connection, ids), _load_relatives(connection, ids)
    rows = rows_with(connection, works.c.id, ids)
    records = {row.id: Record.from_csl(row.record) for row in rows}
    people = load_authorships(
        connection, {id_: r.authors + r.editors for id_, r in records.items()}
    )
    units = load_units(connection, ids)
    by_id = {
        row.id: Work(
            id=row.id,
            record=records[row.id],
            origins=row.origins,
            status=WorkStatus(row.status),
            source=SightingKind(row.source),
            held=row.held,
            gone=row.gone,
            created=row.created,
            changed=row.changed,
            revision=row.revision,
            sightings=found[row.id],
            items=copies[row.id],
            relatives=relatives[row.id],
            ownership=row.ownership,
            people=people[row.id],
            units=units[row.id],
        )
        for row in rows
        if row.status != WorkStatus.RETIRED
    }
    return [by_id[work_id] for work_id in ids if work_id in by_id]


def _load_items(connection: Connection, ids: Sequence[str]) -> dict[str, list[Item]]:
    found = defaultdict(list)
    for work_id, *values in rows_of(connection, _ITEMS, items.c.work_id, ids):
        found[work_id].append(Item(*values))
    return found


def _load_relatives(connection: Connection, ids: Sequence[str]) -> dict[str, list[Relative]]:
    ends = (work_pairs.c.first_id, work_pairs.c.second_id)
    query = select(work_pairs).where(or_(*(among(connection, end, ids) for end in ends)))
    found = defaultdict(list)
    for first, second, *verdict in connection.execute(query.order_by(*ends)):
        found[first].append(Relative(second, *verdict))
        found[second].append(Relative(first, *verdict))
    return found


def unstructured_conditions(selection: Selection = _EVERY_WORK) -> list[ColumnElement[bool]]:
    """On the table `sightings`: present hits that are no work, and that nobody rejected."""
    rejected = (
        select(decision_sightings.c.sighting_id)
        .join(decisions)
        .where(decisions.c.kind == DecisionKind.REJECT, decisions.c.undone_at.is_(None))
    )
    last_verdict = (
        select(decisions.c.kind)
        .join_from(decisions, decision_sightings)
        .where(decision_sightings.c.sighting_id == sightings.c.id, decisions.c.undone_at.is_(None))
        .where(decisions.c.kind.in_((DecisionKind.ACCEPT_LIST, DecisionKind.REJECT_LIST)))
        .order_by(decisions.c.id.desc())
        .limit(1)
        .scalar_subquery()
    )
    return [
        sightings.c.work_id.is_(None),
        sightings.c.kind == SightingKind.LIST,
        ~sightings.c.pending,
        ~sightings.c.gone,
        sightings.c.id.not_in(rejected),
        last_verdict.is_distinct_from(DecisionKind.REJECT_LIST.value),
        *selection.place_conditions(),
        *([sightings.c.first_seen >= selection.since] if selection.since else []),
    ]


def unstructured_sightings(
    catalogue: Catalogue,
    selection: Selection = _EVERY_WORK,
    offset: int = 0,
    limit: int | None = None,
) -> list[Sighting]:
    query = _SIGHTINGS.where(*unstructured_conditions(selection)).offset(offset).limit(limit)
    with catalogue.reading() as connection:
        return [read_sighting(row) for row in connection.execute(query)]


def read_sighting(row: Row[Any]) -> Sighting:
    return Sighting(
        key=row.key,
        kind=SightingKind(row.kind),
        provenance=provenance_of(row),
        first_seen=row.first_seen,
        gone=row.gone,
        holding=row.holding,
        text=row.text,
        hit=row.hit and Hit.from_json(row.hit),
        record=Record.from_csl(row.record),
    )
