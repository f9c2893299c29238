"""Writing the outcome of one round of merging. A work that comes out the same is not touched."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, or_

from citation_styles import Record
from citation_styles.text.folding import fold
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.merging.derivation import Derived, derive
from harvester.catalogue.merging.grouping import Group, Grouping
from harvester.catalogue.merging.institution import (
    ever_dispatched,
    is_plainly_foreign,
    work_confidence,
    work_ownership,
)
from harvester.catalogue.merging.list_rulings import ownership_of, status_by_lists
from harvester.catalogue.merging.papers import load_copies
from harvester.catalogue.merging.reference_resolution import resolve_to_works
from harvester.catalogue.merging.rulings import Rulings
from harvester.catalogue.query.search import store_terms
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.works import WorkStatus, items, work_authors, work_pairs, works
from harvester.catalogue.store.sql import (
    among,
    delete_rows,
    insert_rows,
    insert_tuples,
    rows_with,
    update_rows,
    upsert_rows,
)

_KEY_LENGTH = 100
_KINDS_BEST_FIRST = list(SightingKind)


def save_works(
    connection: Connection, grouping: Grouping, retired: Mapping[str, str | None], rulings: Rulings
) -> None:
    groups = [group for group in grouping.groups if group.is_open]
    members = [member for group in groups for member in group.members]
    copies = load_copies(connection, {m.document_key for m in members if m.document_key})
    derived = {group.work_id: derive(group, copies, rulings) for group in groups}
    rows = [_row(group, derived[group.work_id], rulings) for group in groups]
    _keep_what_was_dispatched(connection, groups, rows)
    rows += [_retired_row(work_id, successor) for work_id, successor in retired.items()]

    regrouped = {g.work_id for g in groups if any(m.work_id != g.work_id for m in g.members)}
    changed_ids = _write_rows(connection, rows, regrouped | _with_other_items(connection, derived))
    changed = {work_id: derived[work_id] for work_id in changed_ids if work_id in derived}
    _replace_details(connection, changed_ids, changed)
    moves: list[dict[str, Any]] = [
        {"id": member.id, "work_id": group.work_id}
        for group in groups
        for member in group.members
        if member.work_id != group.work_id
    ]
    moves += [{"id": member.id, "work_id": None} for member in grouping.loose if member.work_id]
    update_rows(connection, sightings, "id", moves)
    _replace_pairs(connection, grouping, retired)
    if records := {id_: work.record for id_, work in changed.items()} | dict.fromkeys(
        retired, Record()
    ):
        store_terms(connection, records)
        resolve_to_works(connection, records)


def _row(group: Group, derived: Derived, rulings: Rulings) -> dict[str, Any]:
    record = derived.record
    harvested = [member for member in group.members if member.kind.is_harvested]
    kinds = [member.kind for member in group.members]
    ownership = work_ownership([ownership_of(member, rulings) for member in group.members])
    record.confidence = work_confidence(ownership, record.confidence)
    is_foreign = is_plainly_foreign(ownership, kinds) and not rulings.concern(group.sighting_ids)
    status = WorkStatus.FOREIGN if is_foreign else rulings.status(group.sighting_ids)
    return {
        **_record_columns(record),
        "ownership": ownership,
        "status": (status_by_lists(group.members, record, rulings) or status).value,
        "merged_into": None,
        "origins": derived.origins,
        "source": min(kinds, key=_KINDS_BEST_FIRST.index).value,
        "held": any(member.holding for member in group.members),
        "has_file": any(item["sha256"] for item in derived.items),
        "gone": bool(harvested) and all(member.gone for member in harvested),
    }


def _keep_what_was_dispatched(
    connection: Connection, groups: list[Group], rows: list[dict[str, Any]]
) -> None:
    """A work that has gone to an archive is never set aside."""
    foreign = [
        (row, {group.work_id, *filter(None, (member.work_id for member in group.members))})
        for group, row in zip(groups, rows, strict=True)
        if row["status"] == WorkStatus.FOREIGN
    ]
    dispatched = ever_dispatched(connection, [id_ for _, ids in foreign for id_ in ids])
    for row, ids in foreign:
        if ids & dispatched:
            row["status"] = WorkStatus.NEW.value


def _retired_row(work_id: str, successor: str | None) -> dict[str, Any]:
    return {
        **_record_columns(Record(id=work_id)),
        "ownership": 1.0,
        "status": WorkStatus.RETIRED.value,
        "merged_into": successor,
        "origins": {},
        "source": "",
        "held": False,
        "has_file": False,
        "gone": False,
    }


def _record_columns(record: Record) -> dict[str, Any]:
    return {
        "id": record.id,
        "record": record.to_csl(),
        "sort_title": fold(record.title)[:_KEY_LENGTH],
        "year": record.year,
        "type": record.type,
        "confidence": round(record.confidence, 3),
    }


def _with_other_items(connection: Connection, derived: Mapping[str, Derived]) -> set[str]:
    stored = defaultdict(list)
    for row in sorted(rows_with(connection, items.c.work_id, derived)):
        item = row._asdict()
        del item["position"]
        stored[item.pop("work_id")].append(item)
    return {work_id for work_id, work in derived.items() if work.items != stored[work_id]}


def _write_rows(
    connection: Connection, rows: list[dict[str, Any]], changed_anyway: Collection[str]
) -> list[str]:
    now = datetime.now(UTC)
    ids = [row["id"] for row in rows]
    stored = {row.id: row._asdict() for row in rows_with(connection, works.c.id, ids)}
    new, updated = [], []
    for row in rows:
        approved = row["status"] == WorkStatus.APPROVED
        if (old := stored.get(row["id"])) is None:
            new.append(
                row | {"was_approved": approved, "created": now, "changed": now, "revision": 1}
            )
        elif row["id"] in changed_anyway or any(old[name] != row[name] for name in row):
            history = {"was_approved": approved or old["was_approved"], "changed": now}
            updated.append(row | history | {"revision": old["revision"] + 1})
    insert_rows(connection, works, new)
    update_rows(connection, works, "id", updated)
    return [row["id"] for row in new + updated]


def _replace_details(
    connection: Connection, work_ids: Collection[str], derived: Mapping[str, Derived]
) -> None:
    for table in (items, work_authors):
        delete_rows(connection, table.c.work_id, work_ids)
    item_rows, author_rows = [], []
    for work_id, work in derived.items():
        for position, item in enumerate(work.items):
            item_rows.append({"work_id": work_id, "position": position, **item})
        for position, name in enumerate(work.record.authors + work.record.editors):
            author_rows.append((work_id, position, name_key(name), name.inverted()))
    insert_rows(connection, items, item_rows)
    insert_tuples(connection, work_authors, author_rows)


def _replace_pairs(
    connection: Connection, grouping: Grouping, retired: Mapping[str, str | None]
) -> None:
    members = [member for group in grouping.groups for member in group.members] + grouping.loose
    reopened = {member.work_id for member in members if member.is_open and member.work_id}
    outdated = reopened | retired.keys()
    ends = (work_pairs.c.first_id, work_pairs.c.second_id)
    removal = work_pairs.delete().where(or_(*(among(connection, end, outdated) for end in ends)))
    pairs = {}
    # A work that was only absorbed may have partners beyond this neighbourhood: they carry over.
    for first, second, *verdict in connection.execute(removal.returning(work_pairs)):
        if reopened.isdisjoint((first, second)):
            pairs[frozenset(retired.get(id_, id_) or "" for id_ in (first, second))] = verdict
    for one, other, found in grouping.pairs:
        if one.is_open or other.is_open:
            verdict = [found.relation.value, found.score, found.reason.value]
            pairs[frozenset((one.work_id, other.work_id))] = verdict
    rows = [
        dict(zip(work_pairs.c.keys(), [*sorted(ids), *verdict], strict=True))
        for ids, verdict in pairs.items()
        if len(ids) == 2 and all(ids)
    ]
    upsert_rows(connection, work_pairs, rows)
