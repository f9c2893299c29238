"""Entries that were edited on their page so much that the matching rules see two works."""

from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, select

from harvester.catalogue.merging.rulings import load_rulings
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue

_PREPRINT = "article"


def predecessors(catalogue: Catalogue, work_id: str) -> list[str]:
    """The works of the same title that left a page before this one appeared there.

    Not those that a person has kept apart from it, nor the preprint that a paper has superseded.
    """
    with catalogue.reading() as connection:
        return sorted(
            {
                earlier_id
                for one, other, earlier_id in connection.execute(
                    _replacements(), {"id": work_id}
                ).all()
                if not load_rulings(connection, [one, other]).keep_apart(one, other)
            }
        )


@cache
def _replacements() -> Select[Any, Any, Any]:
    """Built once: that takes longer than running it, and a page of the queue runs it often."""
    new, old = sightings.alias(), sightings.alias()
    work, earlier = works.alias(), works.alias()
    return (
        select(new.c.id, old.c.id, earlier.c.id)
        .join_from(new, work, new.c.work_id == work.c.id)
        .join(old, (old.c.url_key == new.c.url_key) & (old.c.last_seen < new.c.first_seen))
        .join(earlier, old.c.work_id == earlier.c.id)
        .where(new.c.work_id == bindparam("id"), earlier.c.id != work.c.id, old.c.gone)
        .where(earlier.c.sort_title == work.c.sort_title)
        .where((earlier.c.type != _PREPRINT) | (work.c.type == _PREPRINT))
    )
