"""Making and undoing decisions. They take effect at once, and outrank every later harvest."""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from citation_styles import Record
from harvester.catalogue.merging import merge_sightings
from harvester.catalogue.query.works import Work, load_works, resolve_id, unstructured_conditions
from harvester.catalogue.review.corrections import CORRECTABLE_FIELDS, check_date
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import (
    LIST_DECISIONS,
    PERSON_DECISIONS,
    DecisionKind,
    decision_sightings,
    decisions,
    items,
    works,
)
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.redrawn import restore_entries
from harvester.catalogue.store.sightings import mark_list_changed
from harvester.catalogue.store.sql import among, insert_rows
from harvester.core.errors import HarvesterError
from harvester.core.urls import url_key


class DecisionError(HarvesterError):
    """The decision makes no sense as it stands. Nothing was changed."""


class ConflictError(DecisionError):
    """The work has changed since the person deciding saw it. Nothing was changed."""


class UndoOrderError(ConflictError):
    def __init__(self, action_id: str, later_id: str) -> None:
        super().__init__(f"{action_id}: undo the later decision {later_id} first")
        self.later_id = later_id


class Decision(NamedTuple):
    id: int
    action: str
    kind: DecisionKind
    details: dict[str, Any]
    made_by: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None


class Action:
    """Decisions that take effect, and are undone, together. Obtain one from `deciding`.

    A *subject* is the id of a work, or the key of an unstructured sighting.
    """

    def __init__(self, connection: Connection, person: str) -> None:
        self.id = secrets.token_hex(4)
        self.connection = connection
        self._person = person
        self.concerned: set[int] = set()

    def expect(self, work_id: str, revision: int) -> None:
        """Raise ConflictError unless the work is still as the person saw it."""
        current = self.connection.scalar(select(works.c.revision).where(works.c.id == work_id))
        if current != revision:
            raise ConflictError(f"{work_id}: this work has changed in the meantime")

    def expect_unstructured(self, key: str) -> None:
        """Raise ConflictError unless the sighting still waits to be completed or rejected."""
        query = select(sightings.c.id).where(sightings.c.key == key, *unstructured_conditions())
        if self.connection.scalar(query) is None:
            raise ConflictError(f"{key}: this hit has been dealt with in the meantime")

    def approve(self, work_id: str) -> None:
        self._judge(DecisionKind.APPROVE, self._sightings_of_work(work_id))

    def reject(self, subject: str, note: str = "") -> None:
        self._judge(DecisionKind.REJECT, self._sightings_of(subject), note=note)

    def reopen(self, work_id: str) -> None:
        self._judge(DecisionKind.REOPEN, self._sightings_of(work_id))

    def correct(self, subject: str, values: Mapping[str, Any]) -> None:
        """Set attributes of the record. With a title, an unstructured sighting becomes a work."""
        if unknown := values.keys() - CORRECTABLE_FIELDS:
            raise DecisionError(f"{', '.join(sorted(unknown))}: no such field")
        before = self._record_of(subject)
        corrected = replace(before, **values)
        check_date(corrected, values)
        if not corrected.title.strip():
            raise DecisionError(f"{subject}: a work needs a title")
        corrected.inferred = [name for name in corrected.inferred if name not in values]
        details = {
            "fields": sorted(values),
            "record": corrected.to_csl(),
            "before": before.to_csl(),
        }
        self.record(DecisionKind.CORRECT, self._sightings_of(subject), details)

    def merge(self, work_ids: Sequence[str]) -> None:
        parts = {frozenset(self._sightings_of_work(work_id)) for work_id in work_ids}
        if len(parts) < 2:
            raise DecisionError("a merge needs two different works")
        self.record(DecisionKind.MERGE, frozenset().union(*parts))

    def keep_apart(self, first_id: str, second_id: str) -> None:
        first, second = self._sightings_of_work(first_id), self._sightings_of_work(second_id)
        if first == second:
            raise DecisionError(f"{first_id} and {second_id} are one work; split it instead")
        self.record(DecisionKind.KEEP_APART, first, apart=second)

    def split(self, work_id: str, sighting_keys: Collection[str]) -> None:
        """These sightings leave the work, and become another one."""
        query = select(*sightings.c["key", "id"]).where(
            sightings.c.work_id == resolve_id(self.connection, work_id)
        )
        staying: dict[str, int] = dict(self.connection.execute(query).all())
        if foreign := set(sighting_keys) - staying.keys():
            raise DecisionError(f"{min(foreign)}: not a sighting of work {work_id}")
        leaving = [staying.pop(key) for key in set(sighting_keys)]
        if not staying or not leaving:
            raise DecisionError(f"{work_id}: a split needs sightings on both sides")
        self.record(DecisionKind.SPLIT, list(staying.values()), apart=leaving)

    def clear_rights(self, work_id: str, sha256: str = "", note: str = "") -> None:
        """Allow one of the work's files to be delivered. The start of its digest is enough."""
        query = select(items.c.sha256).where(
            items.c.work_id == resolve_id(self.connection, work_id), items.c.sha256.is_not(None)
        )
        digests = {digest for digest in self.connection.scalars(query) if digest.startswith(sha256)}
        if not digests:
            raise DecisionError(f"{work_id}: the catalogue holds no such file for this work")
        if len(digests) > 1:
            choices = ", ".join(digest[:12] for digest in sorted(digests))
            raise DecisionError(f"{work_id}: name one of its files: {choices}")
        details = {"sha256": digests.pop(), "note": note}
        self.record(DecisionKind.CLEAR_RIGHTS, self._sightings_of_work(work_id), details)

    def _judge(self, kind: DecisionKind, sighting_ids: Collection[int], **details: str) -> None:
        """`was` lets the history say what an undo brings back."""
        query = select(works.c.status).join(sightings).where(sightings.c.id == min(sighting_ids))
        self.record(kind, sighting_ids, {"was": self.connection.scalar(query) or "", **details})

    def _unstructured(self, subject: str) -> Any:
        query = select(*sightings.c["id", "record", "work_id"]).where(sightings.c.key == subject)
        row = self.connection.execute(query).first() if subject.isalnum() else None
        if row and row.work_id:
            raise ConflictError(f"{subject}: this sighting belongs to work {row.work_id}")
        return row

    def _sightings_of(self, subject: str) -> set[int]:
        row = self._unstructured(subject)
        return {row.id} if row else self._sightings_of_work(subject)

    def _sightings_of_work(self, work_id: str) -> set[int]:
        current = resolve_id(self.connection, work_id)
        query = select(sightings.c.id).where(sightings.c.work_id == current)
        return set(self.connection.scalars(query))

    def _record_of(self, subject: str) -> Record:
        if row := self._unstructured(subject):
            return Record.from_csl(row.record)
        query = select(works.c.record).where(works.c.id == resolve_id(self.connection, subject))
        return Record.from_csl(self.connection.execute(query).scalar_one())

    def record(
        self,
        kind: DecisionKind,
        sighting_ids: Collection[int],
        details: Mapping[str, Any] | None = None,
        apart: Collection[int] = (),
    ) -> None:
        row: dict[str, Any] = {"action": self.id, "kind": kind.value, "details": details or {}}
        row |= {"made_by": self._person, "made_at": datetime.now(UTC)}
        insert = decisions.insert().returning(decisions.c.id)
        decision_id = self.connection.execute(insert, row).scalar_one()
        bindings = [
            {"decision_id": decision_id, "sighting_id": id_, "apart": id_ in apart}
            for id_ in (*sighting_ids, *apart)
        ]
        insert_rows(self.connection, decision_sightings, bindings)
        self.concerned.update(sighting_ids, apart)


@contextmanager
def deciding(catalogue: Catalogue, person: str) -> Iterator[Action]:
    """One transaction: an error within the block leaves everything as it was."""
    with catalogue.writing() as connection:
        action = Action(connection, person)
        yield action
        merge_sightings(connection, action.concerned)


def undo(catalogue: Catalogue, action_id: str, person: str) -> None:
    """Take back an action. Later decisions that build on it must be undone first."""
    bindings = (
        select(*decisions.c["id", "action", "kind"], decision_sightings.c.sighting_id)
        .outerjoin(decision_sightings)  # A list's verdict outlasts its erased entries.
        .where(decisions.c.undone_at.is_(None))
        .order_by(decisions.c.id.desc())
    )
    with catalogue.writing() as connection:
        own = connection.execute(bindings.where(decisions.c.action == action_id)).all()
        if not own:
            raise DecisionError(f"{action_id}: no such decision is in force")
        concerned = {row.sighting_id for row in own} - {None}
        touching = bindings.where(among(connection, decision_sightings.c.sighting_id, concerned))
        layers = {(_layer(row.kind), row.sighting_id) for row in own if _layer(row.kind)}
        if own[0].kind == DecisionKind.REDRAW:  # What was decided about its entries would be lost.
            layers |= {("works", row.sighting_id) for row in own}
        others = connection.execute(touching).all()
        for row in others:
            if row.id > own[0].id and (_layer(row.kind), row.sighting_id) in layers:
                raise UndoOrderError(action_id, row.action)
        # A lesson is drawn from the corrections in force, so its whole list may change.
        corrects = any(row.kind == DecisionKind.CORRECT for row in own)
        lessons = {row.id for row in others if corrects and row.kind == DecisionKind.TEACH}
        taught = bindings.where(among(connection, decisions.c.id, lessons))
        concerned.update(row.sighting_id for row in connection.execute(taught))
        connection.execute(
            decisions.update().where(decisions.c.action == action_id),
            {"undone_by": person, "undone_at": datetime.now(UTC)},
        )
        if own[0].kind == DecisionKind.REDRAW:
            restore_entries(connection, own[0].id)
        if own[0].kind in LIST_DECISIONS:
            details = select(decisions.c.details).where(decisions.c.id == own[0].id)
            mark_list_changed(connection, url_key(connection.execute(details).scalar_one()["url"]))
        merge_sightings(connection, concerned)


def _layer(kind: str) -> str:
    """Only decisions of one layer build on each other. Those that cover a list build on none."""
    if kind in LIST_DECISIONS:
        return "entries" if kind == DecisionKind.REDRAW else ""
    return "persons" if kind in PERSON_DECISIONS else "works"


def works_concerned(catalogue: Catalogue, action: Action) -> list[Work]:
    """The works as the action has left them."""
    with catalogue.reading() as connection:
        query = select(sightings.c.work_id).where(
            among(connection, sightings.c.id, action.concerned)
        )
        return load_works(connection, sorted(set(connection.scalars(query)) - {None}))


def decisions_about(catalogue: Catalogue, subject: str) -> list[Decision]:
    """Oldest first, including those that were undone."""
    bound = (
        select(decision_sightings.c.decision_id)
        .join(sightings)
        .where((sightings.c.work_id == subject) | (sightings.c.key == subject))
    )
    query = (
        select(*decisions.c[*Decision._fields])
        .where(decisions.c.id.in_(bound))
        .order_by(decisions.c.id)
    )
    with catalogue.reading() as connection:
        rows = connection.execute(query)
        return [Decision(*row)._replace(kind=DecisionKind(row.kind)) for row in rows]
