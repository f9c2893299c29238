"""The works that share a blocking key, and so are worth comparing."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, func, select

from citation_styles import Record
from harvester.catalogue.matching import MAX_BLOCK, blocking_keys
from harvester.catalogue.schema import evidence
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.sql import rows_of, rows_with

_KEY = evidence.blocking_keys.c.key
_BLOCKS = (
    select(_KEY, func.aggregate_strings(sightings.c.work_id, ","))
    .join_from(_KEY.table, sightings)
    .where(sightings.c.work_id.is_not(None))
    .group_by(_KEY)
    .having(func.count(sightings.c.work_id.distinct()) <= MAX_BLOCK)
)


def load_blocks(connection: Connection, keys: Collection[int]) -> dict[int, set[str]]:
    """Work ids under each of the keys, except those that too many works have."""
    rows = rows_of(connection, _BLOCKS, _KEY, keys)
    return {key: set(block.split(",")) for key, block in rows}


def works_near(connection: Connection, sighting_ids: Collection[int]) -> set[str]:
    stored = rows_with(connection, _KEY.table.c.sighting_id, sighting_ids, "key")
    return set[str]().union(*load_blocks(connection, sorted({key for (key,) in stored})).values())


def candidates_for(connection: Connection, records: Sequence[Record]) -> list[dict[str, Record]]:
    """For each record, the works that share a key with it, in the order of their ids."""
    keys = [blocking_keys(record) for record in records]
    blocks = load_blocks(connection, set[int]().union(*keys))
    rows = rows_with(connection, works.c.id, set[str]().union(*blocks.values()), "id", "record")
    found = {work_id: Record.from_csl(record) for work_id, record in rows}
    ids = (sorted({id_ for key in own for id_ in blocks.get(key, ())}) for own in keys)
    return [{id_: found[id_] for id_ in some} for some in ids]
