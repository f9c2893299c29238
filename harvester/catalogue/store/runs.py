"""The log of harvests."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import select

from harvester.catalogue.schema.evidence import replayed_archives, runs
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import upsert_rows


class PastRun(NamedTuple):
    """`finished` and `summary` are None while it runs, and after it was killed."""

    id: int
    name: str
    started: datetime
    finished: datetime | None
    summary: dict[str, Any] | None


def start_run(catalogue: Catalogue, name: str) -> int:
    insert = runs.insert().values(name=name, started=datetime.now(UTC)).returning(runs.c.id)
    with catalogue.writing() as connection:
        return int(connection.execute(insert).scalar_one())


def finish_run(catalogue: Catalogue, run_id: int, summary: dict[str, Any]) -> None:
    with catalogue.writing() as connection:
        connection.execute(
            runs.update().where(runs.c.id == run_id),
            {"finished": datetime.now(UTC), "summary": summary},
        )


def recent_runs(catalogue: Catalogue, limit: int) -> list[PastRun]:
    """Newest first."""
    query = select(runs).order_by(runs.c.id.desc()).limit(limit)
    with catalogue.reading() as connection:
        return [PastRun(*row) for row in connection.execute(query)]


def replayed_sizes(catalogue: Catalogue) -> dict[str, int]:
    """The size that each archive had when a nightly run read it."""
    with catalogue.reading() as connection:
        return {row.path: row.size for row in connection.execute(select(replayed_archives))}


def mark_replayed(catalogue: Catalogue, sizes: Mapping[str, int]) -> None:
    rows = [{"path": path, "size": size} for path, size in sizes.items()]
    with catalogue.writing() as connection:
        upsert_rows(connection, replayed_archives, rows)
