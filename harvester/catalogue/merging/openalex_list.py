"""The works that OpenAlex ascribes to the institution. None of them is a work by itself."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from sqlalchemy import func, select

from citation_styles import Record
from harvester.catalogue.merging.blocks import candidates_for
from harvester.catalogue.schema.services import institution_works
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import insert_rows, update_rows

_BATCH_SIZE = 500
_LISTED = institution_works.c


def fetched_at(catalogue: Catalogue, ror: str | None = None) -> datetime | None:
    query = select(func.min(_LISTED.fetched)).where(*([_LISTED.ror == ror] if ror else []))
    with catalogue.reading() as connection:
        fetched: datetime | None = connection.scalar(query)
    return fetched


def replace_list(catalogue: Catalogue, ror: str, records: Sequence[Record]) -> None:
    common = {"ror": ror, "fetched": datetime.now(UTC), "work_id": None}
    rows = {r.id: common | {"id": r.id, "year": r.year, "record": r.to_csl()} for r in records}
    with catalogue.writing() as connection:
        connection.execute(institution_works.delete())
        insert_rows(connection, institution_works, list(rows.values()))


def with_candidates(catalogue: Catalogue) -> Iterator[tuple[Record, dict[str, Record]]]:
    """Each listed record, with the works that share a blocking key with it, by their ids."""
    last = ""
    while True:
        query = select(_LISTED.record).where(_LISTED.id > last).order_by(_LISTED.id)
        with catalogue.reading() as connection:
            batch = list(map(Record.from_csl, connection.scalars(query.limit(_BATCH_SIZE))))
            candidates = candidates_for(connection, batch)
        if not batch:
            return
        yield from zip(batch, candidates, strict=True)
        last = batch[-1].id


def tie(catalogue: Catalogue, work_ids: Mapping[str, str | None]) -> None:
    """`work_ids` gives the work, if any, for OpenAlex's id."""
    rows = [{"id": listed, "work_id": work_id} for listed, work_id in work_ids.items()]
    with catalogue.writing() as connection:
        update_rows(connection, institution_works, "id", rows)


def tied_work_ids(catalogue: Catalogue) -> set[str]:
    """Under the ids that they have today."""
    query = select(func.coalesce(works.c.merged_into, works.c.id)).where(
        works.c.id.in_(select(_LISTED.work_id))
    )
    with catalogue.reading() as connection:
        return set(connection.scalars(query))


def untied_records(
    catalogue: Catalogue, first_year: int | None, last_year: int | None
) -> list[Record]:
    query = select(_LISTED.record).where(_LISTED.work_id.is_(None))
    if first_year is not None:
        query = query.where(_LISTED.year >= first_year)
    if last_year is not None:
        query = query.where(_LISTED.year <= last_year)
    with catalogue.reading() as connection:
        ordered = query.order_by(_LISTED.year.desc().nulls_last(), _LISTED.id)
        return list(map(Record.from_csl, connection.scalars(ordered)))
