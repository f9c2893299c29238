"""Deriving works from sightings and decisions, a neighbourhood at a time.

Only pending sightings and the works that resemble them are read, so the cost follows what
changed and not the size of the catalogue.
"""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, select

from harvester.catalogue.merging.grouping import group_members
from harvester.catalogue.merging.identity import assign_ids
from harvester.catalogue.merging.members import (
    find_container_dois,
    load_neighbourhood,
    prepare_sightings,
)
from harvester.catalogue.merging.papers import admit_documents
from harvester.catalogue.merging.reference_resolution import resolve_queued_files
from harvester.catalogue.merging.reopening import split_off_unsettled
from harvester.catalogue.merging.rulings import load_rulings
from harvester.catalogue.merging.saving import save_works
from harvester.catalogue.merging.succession import note_former_works
from harvester.catalogue.people.list_standing import settle_lists, settle_these_lists
from harvester.catalogue.people.person_rulings import decided_about
from harvester.catalogue.people.settling import settle_names, settle_persons, unsettle_works
from harvester.catalogue.schema.evidence import IS_PENDING, sightings
from harvester.catalogue.schema.works import decisions
from harvester.catalogue.store.database import Catalogue

# The entries in one transaction: many at a time cost less, but a reviewer's click waits for them.
_BATCH_SIZE, _BATCH_SIZE_BESIDE_REVIEWERS = 2000, 50
_REVIEWERS_PAUSE = timedelta(minutes=15)
_LAST_DECISION = select(decisions.c.made_at).order_by(decisions.c.id.desc()).limit(1)
# Each round reopens the works that the last one touched.
_ROUNDS = 4
# The persons of a larger decision are left to the next merge.
_NAMES_WHILE_WAITING = 200


def merge_pending(catalogue: Catalogue, more_to_come: bool = False) -> None:
    """Bring the works up to date. Each batch is one transaction, so a kill loses nothing.

    If there is `more_to_come`, persons and references are left to a later call.
    """
    later = () if more_to_come else (settle_persons, resolve_queued_files)
    for step in (admit_documents, _merge_batch, *later):
        more = True
        while more:
            with catalogue.writing() as connection, _without_garbage_collection():
                more = step(connection, _batch_size(connection))


def _batch_size(connection: Connection) -> int:
    last = connection.scalar(_LAST_DECISION)
    is_under_review = last and datetime.now(UTC) - last < _REVIEWERS_PAUSE
    return _BATCH_SIZE_BESIDE_REVIEWERS if is_under_review else _BATCH_SIZE


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A batch makes many objects and few cycles: looking for them took a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _merge_batch(connection: Connection, size: int) -> bool:
    # In this step, so that no entry is merged unjudged while another harvester is storing.
    if settle_lists(connection, size):
        return True
    query = (
        select(sightings.c.id)
        .where(IS_PENDING)
        .order_by(sightings.c.merge_order, sightings.c.key)
        .limit(size)
    )
    if batch := connection.scalars(query).all():
        _merge(connection, batch)
    return bool(batch)


def merge_sightings(connection: Connection, sighting_ids: Collection[int]) -> None:
    """Decide anew which works these sightings, and the others of their works, belong to."""
    lists, names = decided_about(connection, sighting_ids)
    if lists:
        settle_these_lists(connection, lists)
    touched = _merge(connection, sighting_ids, is_decision=True)
    settle_names(connection, names | touched if len(touched) <= _NAMES_WHILE_WAITING else names)


def _merge(
    connection: Connection, sighting_ids: Collection[int], is_decision: bool = False
) -> set[str]:
    """Returns the name keys whose persons are now unsettled."""
    changed = prepare_sightings(connection, sighting_ids)
    names: set[str] = set()
    for rounds_left in reversed(range(_ROUNDS)):
        members = load_neighbourhood(connection, changed)
        rulings = load_rulings(connection, [member.id for member in members])
        grouping = group_members(members, rulings, find_container_dois(connection, members))
        grouping, changed = split_off_unsettled(grouping) if rounds_left else (grouping, [])
        retired = assign_ids(connection, grouping, rulings)
        save_works(connection, grouping, retired, rulings)
        note_former_works(connection, grouping, retired, sighting_ids if is_decision else ())
        opened = [group.work_id for group in grouping.groups if group.is_open]
        names |= unsettle_works(connection, [*opened, *retired])
        if not changed:
            break
    return names
