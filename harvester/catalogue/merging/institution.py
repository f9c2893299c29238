"""Where merging meets what the catalogue knows of the institution: owners, and what is ours."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Connection, or_, select

from citation_styles import Name, Record
from harvester.catalogue.people.ownership import PLAINLY_FOREIGN
from harvester.catalogue.people.person_rulings import decided_owners
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.ledger import deliveries
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.sql import among

# Somebody chose to bring these in, or the archive has them.
_VOUCHING = (SightingKind.IMPORT, SightingKind.OAI)


def work_ownership(of_entries: Sequence[float | None]) -> float:
    """That of its best entry, so that what repeats on every page counts once.

    A work that no list has was not judged. It waits for that reason, and is not marked down.
    """
    return max((value for value in of_entries if value is not None), default=1.0)


def work_confidence(ownership: float, cleanness: float) -> float:
    """The probability that a work is ours and needs no correction."""
    return round(ownership * cleanness, 3)


def is_plainly_foreign(ownership: float, kinds: Collection[SightingKind]) -> bool:
    return ownership < PLAINLY_FOREIGN and not any(kind in _VOUCHING for kind in kinds)


def ever_dispatched(connection: Connection, work_ids: Collection[str]) -> set[str]:
    """Those that the ledger knows, under this id or one that was merged into it."""
    if not work_ids:
        return set()
    query = (
        select(*works.c["id", "merged_into"])
        .join(deliveries, deliveries.c.work_id == works.c.id)
        .where(or_(*(among(connection, end, work_ids) for end in works.c["id", "merged_into"])))
    )
    return {id_ for row in connection.execute(query) for id_ in row if id_}


def records_of_owned_lists(connection: Connection, ids: Collection[int]) -> dict[int, Record]:
    """By sighting: the records that change because a reviewer has said whose page it is."""
    if not (owners := decided_owners(connection)):
        return {}
    query = select(*sightings.c["id", "url_key", "record", "hit"]).where(
        among(connection, sightings.c.id, ids), among(connection, sightings.c.url_key, owners)
    )
    changed = {}
    for id_, page, stored, hit in connection.execute(query):
        record = Record.from_csl(stored)
        guess = Name.from_csl(hit["owner"]) if hit and hit["owner"] else None
        if (owned := _with_owner(record, guess, owners[page])) is not record:
            changed[id_] = owned
    return changed


def _with_owner(record: Record, guess: Name | None, owner: Name | None) -> Record:
    """The owner takes the place of the page reader's guess, or signs what nobody has signed."""
    was_guessed = "authors" in record.inferred and guess in record.authors
    if not was_guessed and (record.authors or record.editors or not record.title):
        return record
    inferred = [name for name in record.inferred if name != "authors"]
    others = [name for name in record.authors if name != guess]
    if not owner or any(name.family == owner.family for name in others):
        return replace(record, authors=others, inferred=inferred)
    return replace(record, authors=[owner, *others], inferred=[*inferred, "authors"])
