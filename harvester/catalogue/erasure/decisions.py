"""What becomes of decisions when their sightings are erased. A surviving work keeps its own."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from citation_styles import Record
from citation_styles.record import FIELDS, ROLES
from harvester.catalogue.merging.rulings import load_rulings
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import (
    LIST_DECISIONS,
    DecisionKind,
    decision_sightings,
    decisions,
)
from harvester.catalogue.store.exclusions import Exclusions
from harvester.catalogue.store.lasting_decisions import lasting_decisions
from harvester.catalogue.store.sql import among, insert_rows, update_rows

_ABOUT_ONE_WORK = (
    *(DecisionKind.APPROVE, DecisionKind.REJECT, DecisionKind.REOPEN),
    *(DecisionKind.CORRECT, DecisionKind.MERGE),
)
_ABOUT_LATER_ENTRIES = (DecisionKind.ACCEPT_LIST, DecisionKind.REJECT_LIST, DecisionKind.SET_FIELDS)


def erase_decisions(
    connection: Connection, target: Exclusions, erased: set[int], their_pages: Collection[int]
) -> None:
    bindings = decision_sightings
    _bequeath(connection, erased)
    # These are still bound to the parts that were split off, which would otherwise inherit them.
    spent = [
        ruling.id
        for ruling in load_rulings(connection, erased).about(erased, *_ABOUT_ONE_WORK)
        if ruling.sightings <= erased
    ]
    connection.execute(decisions.delete().where(among(connection, decisions.c.id, spent)))
    connection.execute(bindings.delete().where(among(connection, bindings.c.sighting_id, erased)))
    is_unbound = decisions.c.id.not_in(select(bindings.c.decision_id))
    stays = among(connection, decisions.c.id, _for_later_entries(connection, target, their_pages))
    connection.execute(decisions.delete().where(is_unbound, ~stays))
    changes = [
        {"id": row.id, "details": details}
        for row in connection.execute(select(decisions)).all()
        if (details := _scrubbed(row.details, target, bool(row.undone_at))) != row.details
    ]
    update_rows(connection, decisions, "id", changes)


def works_given_the_name(connection: Connection, target: Exclusions) -> set[str]:
    """Those with a field that names the person, and that a reviewer set for their section."""
    ids = [
        decision.id
        for some in lasting_decisions(connection, DecisionKind.SET_FIELDS).values()
        for decision in some
        if _fields_naming(decision.details, target)
    ]
    query = select(sightings.c.work_id).join(decision_sightings)
    is_covered = among(connection, decision_sightings.c.decision_id, ids)
    return set(filter(None, connection.scalars(query.where(is_covered))))


def _for_later_entries(
    connection: Connection, target: Exclusions, their_pages: Collection[int]
) -> list[int]:
    """Decisions on a list outlast its entries, unless the page itself is to be forgotten."""
    return [
        decision.id
        for page, some in lasting_decisions(connection, *_ABOUT_LATER_ENTRIES).items()
        for decision in some
        if page not in their_pages and not target.is_named_in(decision.details["url"])
    ]


def _bequeath(connection: Connection, erased: Collection[int]) -> None:
    """A decision is bound to the sightings of its day. Those that joined since take it over."""
    bindings = decision_sightings
    work_ids = select(sightings.c.work_id).where(among(connection, sightings.c.id, erased))
    of_these_works = sightings.c.work_id.in_(work_ids.correlate(None))
    heirs = defaultdict(list)
    for row in connection.execute(select(*sightings.c["id", "work_id"]).where(of_these_works)):
        if row.id not in erased:
            heirs[row.work_id].append(row.id)
    query = select(bindings, sightings.c.work_id).join(sightings).where(of_these_works)
    # What was decided about a list does not pass to the entries of others.
    query = query.join(decisions).where(decisions.c.kind.not_in(LIST_DECISIONS))
    bound = connection.execute(query).all()
    existing = {(row.decision_id, row.sighting_id) for row in bound}
    inherited = {
        (row.decision_id, heir): row.apart
        for row in bound
        if row.sighting_id in erased
        for heir in heirs[row.work_id]
    }
    rows = [
        {"decision_id": decision_id, "sighting_id": heir, "apart": apart}
        for (decision_id, heir), apart in inherited.items()
        if (decision_id, heir) not in existing
    ]
    insert_rows(connection, bindings, rows)


def _scrubbed(details: dict[str, Any], target: Exclusions, is_undone: bool) -> dict[str, Any]:
    """A correction holds the whole record of its day, even after it was undone or overruled."""
    if target.is_named_in(details.get("note", "")):
        details = details | {"note": ""}
    if "section" in details:
        details = details | {"section": target.without_names(details["section"])}
        if named := _fields_naming(details, target):
            blanks: dict[str, Any] = dict.fromkeys(named, "")
            record = replace(Record.from_csl(details["record"]), **blanks)
            fields = [name for name in details["fields"] if name not in named]
            details |= {"fields": fields, "record": record.to_csl()}
    return details | {
        name: _scrubbed_record(details[name], target, is_past=is_undone or name == "before")
        for name in details.keys() & {"record", "before"}
    }


def _fields_naming(details: dict[str, Any], target: Exclusions) -> list[str]:
    record, names = Record.from_csl(details.get("record", {})), details.get("fields", ())
    return [name for name in names if target.is_named_in(str(getattr(record, name)))]


def _scrubbed_record(stored: dict[str, Any], target: Exclusions, is_past: bool) -> dict[str, Any]:
    """Somebody else's work may mention the person, as a Festschrift does. Its history need not."""
    record, blank = Record.from_csl(stored), Record()
    texts = {"raw", "pdf", *(FIELDS if is_past else ())}.difference(ROLES)
    named = (name for name in texts if target.is_named_in(str(getattr(record, name))))
    rest = replace(record, **{name: getattr(blank, name) for name in named})
    for role in ROLES:
        setattr(rest, role, [n for n in getattr(record, role) if not target.excludes_name(n)])
    return stored if rest == record else rest.to_csl()
