"""Works that the matching rules see as two, though one may be a later state of the other."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any

from sqlalchemy import Connection, Select, bindparam, select, union

from citation_styles import Record
from harvester.catalogue.matching import Listing, read_profile
from harvester.catalogue.matching.blocking import announcement_key
from harvester.catalogue.matching.venues import Agreement, match_venues
from harvester.catalogue.merging.grouping import Grouping
from harvester.catalogue.merging.rulings import load_rulings
from harvester.catalogue.query.works import UnknownWorkError, resolve_id
from harvester.catalogue.schema.agreement import former_works
from harvester.catalogue.schema.evidence import blocking_keys, sightings
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import upsert_rows

_PREPRINT = "article"
_RECORD = select(works.c.record).where(works.c.id == bindparam("id"))
_PARTED = union(
    select(former_works.c.work_id).join(sightings).where(sightings.c.work_id == bindparam("id")),
    select(sightings.c.work_id).join(former_works).where(former_works.c.work_id == bindparam("id")),
)
_ANNOUNCED = (
    select(*works.c["id", "record"])
    .join_from(blocking_keys, sightings)
    .join(works)
    .where(blocking_keys.c.key == bindparam("key"), works.c.id != bindparam("id"))
)


def predecessors(catalogue: Catalogue, work_id: str) -> list[str]:
    """The works that this one may repeat: those of the same title that left a page before it
    appeared there, those that its authors had in press with its journal, and those with which it
    was one until the rules or a new reader parted them.

    Not those that a person has kept apart from it, nor the preprint that a paper has superseded.
    """
    with catalogue.reading() as connection:
        found = {
            *connection.scalars(_replacements(), {"id": work_id}),
            *_announcements(connection, work_id),
            *_parted(connection, work_id),
        }
        others = sorted(found - {work_id})
        return [other for other in others if not _are_kept_apart(connection, work_id, other)]


def note_former_works(
    connection: Connection,
    grouping: Grouping,
    retired: Mapping[str, str | None],
    decided: Collection[int],
) -> None:
    """Remember which sightings have left their work, unless a person's decision moved them."""
    moved_on_purpose = set(decided)
    rows = [
        {"sighting_id": member.id, "work_id": member.work_id}
        for group in grouping.groups
        if group.is_open
        for member in group.members
        if member.work_id and retired.get(member.work_id, member.work_id) != group.work_id
        if member.id not in moved_on_purpose
    ]
    upsert_rows(connection, former_works, rows)


def _parted(connection: Connection, work_id: str) -> Iterator[str]:
    for other in filter(None, connection.scalars(_PARTED, {"id": work_id}).all()):
        with suppress(UnknownWorkError):
            yield resolve_id(connection, other)


def _are_kept_apart(connection: Connection, *work_ids: str) -> bool:
    one, other = (set(_listings(connection, work_id)) for work_id in work_ids)
    return any(
        all(side & (one | other) for side in sides)
        for sides in load_rulings(connection, one | other).apart()
    )


def _announcements(connection: Connection, work_id: str) -> Iterator[str]:
    profile = read_profile(
        Record.from_csl(connection.execute(_RECORD, {"id": work_id}).scalar_one())
    )
    if not (profile.people and profile.venue):
        return
    found = connection.execute(_ANNOUNCED, {"key": announcement_key(profile), "id": work_id})
    for earlier_id, record in {row.id: row.record for row in found}.items():
        earlier = read_profile(Record.from_csl(record))
        if (
            earlier.is_announced
            and match_venues(earlier.venue, profile.venue) is Agreement.EQUAL
            and (not profile.year or profile.year >= earlier.year - 1)
        ):
            old, new = (_listings(connection, id_) for id_ in (earlier_id, work_id))
            pairs = list(product(old.values(), new.values()))
            if _came_first(old, new) and not any(a.stood_beside(b) for a, b in pairs):
                yield earlier_id


def _listings(connection: Connection, work_id: str) -> dict[int, Listing]:
    query = select(*sightings.c["id", "url_key", "first_seen", "last_seen", "text"])
    rows = connection.execute(query.where(sightings.c.work_id == work_id))
    return {r.id: Listing(r.url_key, r.first_seen, r.last_seen, r.text) for r in rows}


def _came_first(old: dict[int, Listing], new: dict[int, Listing]) -> bool:
    first, second = (min(one.first_seen for one in side.values()) for side in (old, new))
    return first < second


@cache
def _replacements() -> Select[Any]:
    """Built once: that takes longer than running it, and a page of the queue runs it often."""
    new, old = sightings.alias(), sightings.alias()
    work, earlier = works.alias(), works.alias()
    return (
        select(earlier.c.id)
        .join_from(new, work, new.c.work_id == work.c.id)
        .join(old, (old.c.url_key == new.c.url_key) & (old.c.last_seen < new.c.first_seen))
        .join(earlier, old.c.work_id == earlier.c.id)
        .where(new.c.work_id == bindparam("id"), earlier.c.id != work.c.id, old.c.gone)
        .where(earlier.c.sort_title == work.c.sort_title)
        .where((earlier.c.type != _PREPRINT) | (work.c.type == _PREPRINT))
    )
