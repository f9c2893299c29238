"""The ledger of deliveries: the intent is written before sending, and the receipt after."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Row, func, select

from citation_styles import Record
from harvester.catalogue.schema.ledger import DeliveryState, deliveries
from harvester.catalogue.schema.works import WorkStatus, works
from harvester.catalogue.store.database import Catalogue, CatalogueError
from harvester.catalogue.store.sql import among, upsert_rows

_DELIVERY_LOCK = 0x64656C69


@dataclass(kw_only=True)
class LedgerEntry:
    """One deposit at one target. `work_id` is the id that its work had when it was first sent."""

    work_id: str
    target: str
    follow_up: int = 0
    state: DeliveryState
    time: datetime
    remote_id: str = ""
    url: str = ""
    reason: str = ""
    record: Record | None = None
    sources: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    fingerprint: str = ""
    reported: str = ""

    @property
    def may_be_stored(self) -> bool:
        return self.state is not DeliveryState.FAILED

    @property
    def has_receipt(self) -> bool:
        return self.state in (DeliveryState.DELIVERED, DeliveryState.PUBLIC)


@contextmanager
def delivery_lock(catalogue: Catalogue) -> Iterator[None]:
    """While it is held, an entry without a receipt cannot be another process's deposit in flight.

    It ends with the process, however that ends.
    """
    busy = CatalogueError(f"{catalogue.name}: another process is delivering; wait for it to end")
    if catalogue.path:
        lock = FileLock(f"{catalogue.path.resolve()}.delivery.lock", timeout=0)
        try:
            held = lock.acquire()
        except Timeout:
            raise busy from None
        with held:
            yield
        return
    with catalogue.outside_transaction() as connection:
        if not connection.scalar(select(func.pg_try_advisory_lock(_DELIVERY_LOCK))):
            raise busy
        try:
            yield
        finally:
            connection.execute(select(func.pg_advisory_unlock(_DELIVERY_LOCK)))


def claim(catalogue: Catalogue, entry: LedgerEntry, work_id: str, revision: int) -> bool:
    """Record the intent to send, unless the work has changed or the target may have it already."""
    with catalogue.writing() as connection:
        current = connection.scalar(select(works.c.revision).where(works.c.id == work_id))
        sent = {
            (e.target, e.follow_up) for e in _entries_of(connection, work_id) if e.may_be_stored
        }
        if current != revision or (entry.target, entry.follow_up) in sent:
            return False
        upsert_rows(connection, deliveries, [_row(entry)])
    return True


def save(catalogue: Catalogue, entry: LedgerEntry) -> None:
    with catalogue.writing() as connection:
        upsert_rows(connection, deliveries, [_row(entry)])


def entries_of(catalogue: Catalogue, work_id: str) -> list[LedgerEntry]:
    """Those of a work and of all that were merged into it, oldest first."""
    with catalogue.reading() as connection:
        return _entries_of(connection, work_id)


def entries_by_work(catalogue: Catalogue) -> dict[str, list[LedgerEntry]]:
    """The whole ledger, oldest first, by the id that each work has today, or had last."""
    with catalogue.reading() as connection:
        merged = select(*works.c["id", "merged_into"]).where(works.c.merged_into.is_not(None))
        successors: dict[str, str] = dict(connection.execute(merged).all())
        found = defaultdict(list)
        for row in connection.execute(select(deliveries).order_by(deliveries.c.time)):
            work_id = row.work_id
            while work_id in successors:
                work_id = successors[work_id]
            found[work_id].append(_entry(row))
    return dict(found)


def last_merges(catalogue: Catalogue, work_ids: Collection[str]) -> dict[str, datetime]:
    """When each of these works last absorbed another, if it has."""
    with catalogue.reading() as connection:
        query = (
            select(works.c.merged_into, func.max(works.c.changed))
            .where(among(connection, works.c.merged_into, work_ids))
            .where(works.c.status == WorkStatus.RETIRED)
            .group_by(works.c.merged_into)
        )
        return dict(connection.execute(query).all())


def _entries_of(connection: Connection, work_id: str) -> list[LedgerEntry]:
    ids, newest = {work_id}, {work_id}
    while newest:
        absorbed = select(works.c.id).where(among(connection, works.c.merged_into, newest))
        newest = set(connection.scalars(absorbed)) - ids
        ids |= newest
    query = select(deliveries).where(among(connection, deliveries.c.work_id, ids))
    return [_entry(row) for row in connection.execute(query.order_by(deliveries.c.time))]


def _row(entry: LedgerEntry) -> dict[str, Any]:
    row = {column.name: getattr(entry, column.name) for column in fields(entry)}
    return row | {"state": entry.state.value, "record": entry.record and entry.record.to_csl()}


def _entry(row: Row[Any]) -> LedgerEntry:
    typed: dict[str, Any] = {
        "state": DeliveryState(row.state),
        "record": row.record and Record.from_csl(row.record),
    }
    return LedgerEntry(**row._asdict() | typed)
