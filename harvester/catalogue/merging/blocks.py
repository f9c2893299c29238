"""The works that share a blocking key, and so are worth comparing."""

from sqlalchemy import ColumnElement, Connection, func, select

from harvester.catalogue.matching import MAX_BLOCK
from harvester.catalogue.schema.evidence import blocking_keys, sightings


def load_blocks(connection: Connection, condition: ColumnElement[bool]) -> dict[int, set[str]]:
    """Work ids under each key that meets the condition, except keys that too many works have."""
    query = (
        select(blocking_keys.c.key, func.aggregate_strings(sightings.c.work_id, ","))
        .join_from(blocking_keys, sightings)
        .where(condition, sightings.c.work_id.is_not(None))
        .group_by(blocking_keys.c.key)
        .having(func.count(sightings.c.work_id.distinct()) <= MAX_BLOCK)
    )
    return {key: set(block.split(",")) for key, block in connection.execute(query)}
