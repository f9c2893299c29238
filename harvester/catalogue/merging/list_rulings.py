"""What decisions about a whole list, or one section, mean for its entries and their works.

Such a decision names its page and section. Each entry that it covers is bound to it when the
entry is merged, and stays so, whatever becomes of the heading.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from citation_styles import Record
from citation_styles.text.folding import fold
from extractor.pages.hit import Hit
from harvester.catalogue.merging.rulings import Ruling, Rulings, load_rulings
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.works import (
    DecisionKind,
    WorkStatus,
    decision_sightings,
    decisions,
)
from harvester.catalogue.store.lasting_decisions import lasting_decisions
from harvester.catalogue.store.sql import rows_with, upsert_rows
from harvester.catalogue.teaching import Example, Lesson

if TYPE_CHECKING:
    from harvester.catalogue.merging.members import Member

TAUGHT = "taught"
_VERDICTS = (DecisionKind.ACCEPT_LIST, DecisionKind.REJECT_LIST)


def is_in_section(headings: Sequence[str], section: Sequence[str]) -> bool:
    """A section is named by one or more of the headings above it."""
    return set(map(fold, section)) <= set(map(fold, headings))


def cover_entries(connection: Connection, members: Sequence["Member"]) -> dict[int, dict[str, Any]]:
    """Bind these sightings to their lists' decisions. Returns what lessons change in each."""
    by_page = lasting_decisions(connection)
    entries = {m.id: m for m in members if m.url_key in by_page and m.kind is SightingKind.LIST}
    if not entries:
        return {}
    rows = rows_with(connection, sightings.c.id, entries, "id", "hit")
    hits = {id_: Hit.from_json(hit) for id_, hit in rows}
    bindings = [
        {"decision_id": ruling.id, "sighting_id": id_, "apart": False}
        for id_, entry in entries.items()
        for ruling in by_page[entry.url_key]
        if is_in_section(hits[id_].headings, ruling.details["section"])
        if not (entry.gone and ruling.kind is DecisionKind.ACCEPT_LIST)
    ]
    upsert_rows(connection, decision_sightings, bindings)
    examples = {
        page: examples_on(connection, page, before=taught[-1])
        for page in {entry.url_key for entry in entries.values()}
        if (taught := [r.id for r in by_page[page] if r.kind is DecisionKind.TEACH])
    }
    lessons = {page: Lesson(list(some.values())) for page, some in examples.items()}
    return {
        id_: changes
        for id_, entry in entries.items()
        if entry.url_key in lessons and id_ not in examples[entry.url_key]
        if (changes := lessons[entry.url_key].suggestions(hits[id_], entry.record)[0])
    }


def as_taught(record: Record, changes: Mapping[str, Any]) -> Record:
    return replace(
        record,
        **changes,
        field_confidence={k: v for k, v in record.field_confidence.items() if k not in changes},
        inferred=[name for name in record.inferred if name not in changes],
        custom=record.custom | {TAUGHT: sorted(changes)},
    )


def examples_on(connection: Connection, page: int, before: int | None = None) -> dict[int, Example]:
    """The page's corrected entries by sighting, the last corrected last."""
    corrected = (
        select(decision_sightings.c.sighting_id)
        .join(decisions)
        .where(decisions.c.kind == DecisionKind.CORRECT, decisions.c.undone_at.is_(None))
    )
    query = select(*sightings.c["id", "hit", "record"]).where(
        sightings.c.url_key == page,
        sightings.c.kind == SightingKind.LIST,
        sightings.c.id.in_(corrected),
    )
    rows = connection.execute(query).all()
    rulings = load_rulings(connection, [row.id for row in rows])
    found = []
    for id_, hit, record in rows:
        corrections = rulings.about([id_], DecisionKind.CORRECT)
        if corrections := [one for one in corrections if before is None or one.id < before]:
            values = {name: value for one in corrections for name, value in _values(one).items()}
            example = Example(Hit.from_json(hit), Record.from_csl(record), values)
            found.append((corrections[-1].id, id_, example))
    return {id_: example for _, id_, example in sorted(found, key=lambda one: one[:2])}


def _values(ruling: Ruling) -> dict[str, Any]:
    record = Record.from_csl(ruling.details["record"])
    return {name: getattr(record, name) for name in ruling.details["fields"]}


def apply_lessons(members: Sequence["Member"], record: Record, origins: dict[str, str]) -> None:
    """A lesson outranks how other lists were read, but no database's record."""
    databases = {f"sighting:{member.key}" for member in members if not member.kind.is_harvested}
    for member in members:
        for name in member.record.custom.get(TAUGHT, ()):
            if origins.get(name) not in databases:
                setattr(record, name, getattr(member.record, name))
                origins[name] = f"sighting:{member.key}"
                record.field_confidence = {
                    other: value
                    for other, value in record.field_confidence.items()
                    if other != name
                }


def ownership_of(member: "Member", rulings: Rulings) -> float | None:
    verdict = _verdict([member.id], rulings)
    return float(verdict.kind is DecisionKind.ACCEPT_LIST) if verdict else member.ownership


def status_by_lists(
    members: Sequence["Member"], record: Record, rulings: Rulings
) -> WorkStatus | None:
    """None if the lists' verdicts do not settle it, or a decision on the work outranks them.

    One accepted entry approves a work. To reject it, no other source may claim it.
    """
    ids = [member.id for member in members]
    if not (last := _verdict(ids, rulings)) or rulings.status(ids) is not WorkStatus.NEW:
        return None
    if any(reopening.id > last.id for reopening in rulings.about(ids, DecisionKind.REOPEN)):
        return None
    kinds = {m.id: verdict.kind for m in members if (verdict := _verdict([m.id], rulings))}
    if DecisionKind.ACCEPT_LIST in kinds.values():
        return WorkStatus.APPROVED if record.authors or record.editors else None
    rejected = [member for member in members if member.id in kinds]
    claims = (
        member
        for member in members
        if member.id not in kinds
        and not (member.kind.is_authority or member.kind is SightingKind.PAPER)
        and not any(_has_moved(entry, member) for entry in rejected)
    )
    return None if any(claims) else WorkStatus.REJECTED


def _verdict(sighting_ids: Collection[int], rulings: Rulings) -> Ruling | None:
    return next(reversed(rulings.of_lists(sighting_ids, *_VERDICTS)), None)


def _has_moved(entry: "Member", other: "Member") -> bool:
    """A list that moves to another address must not bring its rejected works back."""
    is_elsewhere = other.kind is SightingKind.LIST and other.url_key != entry.url_key
    is_same_text = other.record.raw == entry.record.raw
    return is_elsewhere and is_same_text and entry.gone and other.first_seen > entry.last_seen
