"""The sightings that one round of merging looks at."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, func, select

from citation_styles import Record
from harvester.catalogue.matching import Profile, blocking_keys, profile_keys, read_profile
from harvester.catalogue.matching.blocking import doi_key
from harvester.catalogue.matching.containers import container_dois
from harvester.catalogue.merging.blocks import works_near
from harvester.catalogue.merging.institution import records_of_owned_lists
from harvester.catalogue.merging.list_rulings import as_taught, cover_entries
from harvester.catalogue.merging.papers import complete_entry, is_full_text_of, load_documents
from harvester.catalogue.merging.rulings import load_rulings
from harvester.catalogue.merging.venue_agreement import settle_venues
from harvester.catalogue.schema import evidence
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.store.documents import follow_links
from harvester.catalogue.store.sql import (
    delete_rows,
    insert_tuples,
    rows_of,
    rows_with,
    update_rows,
)

# Its confidences were no probabilities. This share of what it was sure of needed no correction.
_FIRST_PARSER, _CLEAN_IN_FIRST_RELEASE = "8", 0.77
_MEMBERS = select(
    *sightings.c["id", "key", "kind", "parser_version", "work_id", "url_key", "link_key"],
    *sightings.c["document_key", "gone", "holding", "first_seen", "last_seen", "ownership"],
)
_AS_PARSED = _MEMBERS.add_columns(sightings.c.record)
_AS_MATCHED = _MEMBERS.add_columns(func.coalesce(sightings.c.completed_record, sightings.c.record))


@dataclass
class Member:
    """A sighting. `work_id` is its work before this round; if `is_open`, that may change."""

    id: int
    key: str
    kind: SightingKind
    record: Record
    work_id: str | None
    url_key: int
    link_key: int | None
    document_key: int | None
    gone: bool
    holding: bool
    first_seen: datetime
    last_seen: datetime
    ownership: float | None
    is_open: bool = False

    @cached_property
    def profile(self) -> Profile:
        return read_profile(self.record)

    @property
    def is_withdrawn(self) -> bool:
        """An entry that left its page is still evidence; a record deleted at its source is not."""
        return self.gone and not self.kind.is_harvested


def prepare_sightings(connection: Connection, ids: Collection[int]) -> list[Member]:
    """Attach full texts, and index the sightings under their blocking keys."""
    members = list(_load(connection, "id", ids, as_parsed=True))
    reached = follow_links(connection, {m.link_key for m in members if m.link_key is not None})
    documents = load_documents(connection, set(reached.values()))
    owned, taught = records_of_owned_lists(connection, ids), cover_entries(connection, members)
    changes = []
    venues = settle_venues(connection, members)
    for member in members:
        member.is_open, member.document_key, completed = True, None, owned.get(member.id)
        if member.id in taught:
            completed = as_taught(completed or member.record, taught[member.id])
        member.record = completed or member.record
        if (key := reached.get(member.link_key or 0)) is not None:
            if is_full_text_of(member.record, documents[key]):
                member.document_key = key
                completed = complete_entry(member.record, documents[key]) or completed
            else:
                completed = replace(member.record, pdf="")
        member.record = completed or member.record
        if member.id in venues and (agreed := venues[member.id].applied_to(member.record)):
            member.record = completed = agreed
        changes.append(
            {
                "id": member.id,
                "document_key": member.document_key,
                "completed_record": completed and completed.to_csl(),
                "pending": False,
            }
        )
    update_rows(connection, sightings, "id", changes)
    _index(connection, members)
    return members


def _index(connection: Connection, members: list[Member]) -> None:
    table = evidence.blocking_keys
    ids = [member.id for member in members]
    corrected = load_rulings(connection, ids).corrected_records(ids)
    rows = []
    for member in members:
        if member.is_withdrawn:
            continue
        keys = profile_keys(member.profile) if member.record.title else set()
        if member.id in corrected:
            keys |= blocking_keys(corrected[member.id])
        rows += [(key, member.id) for key in keys]
    delete_rows(connection, table.c.sighting_id, ids)
    insert_tuples(connection, table, sorted(rows))


def load_neighbourhood(connection: Connection, changed: list[Member]) -> list[Member]:
    """The changed sightings, and all those of their works and of the works that resemble them."""
    members = {member.id: member for member in changed}

    def add_members_of(work_ids: Collection[str], is_open: bool) -> None:
        for member in _load(connection, "work_id", work_ids):
            member.is_open = is_open
            members.setdefault(member.id, member)

    open_works = {member.work_id for member in changed if member.work_id}
    # A second chapter under one DOI takes it from the first, too.
    bearers = _other_bearers_of_dois(connection, changed)
    containers = container_dois(m.profile for m in (*changed, *bearers)) if bearers else set()
    open_works |= {m.work_id for m in bearers if m.work_id and m.profile.doi in containers}
    add_members_of(open_works, is_open=True)
    add_members_of(works_near(connection, members) - open_works, is_open=False)
    return sorted(members.values(), key=lambda member: member.key)


def find_container_dois(connection: Connection, members: list[Member]) -> set[str]:
    """Those of the members' DOIs that belong to a volume, as the whole catalogue shows."""
    others = _other_bearers_of_dois(connection, members)
    return container_dois(member.profile for member in (*members, *others) if member.record.doi)


def _other_bearers_of_dois(connection: Connection, members: list[Member]) -> list[Member]:
    keys = {doi_key(m.profile) for m in members if m.record.doi and m.profile.doi}
    bearers = rows_with(connection, evidence.blocking_keys.c.key, keys)
    unknown = {row.sighting_id for row in bearers} - {member.id for member in members}
    return list(_load(connection, "id", unknown))


def _load(
    connection: Connection, column: str, values: Collection[Any], as_parsed: bool = False
) -> Iterator[Member]:
    query = _AS_PARSED if as_parsed else _AS_MATCHED
    for id_, key, kind, parser, *rest, stored in rows_of(
        connection, query, sightings.c[column], values
    ):
        record = Record.from_csl(stored)
        if kind == SightingKind.LIST and parser == _FIRST_PARSER:
            record.confidence = min(record.confidence, _CLEAN_IN_FIRST_RELEASE)
        yield Member(id_, key, SightingKind(kind), record, *rest)
