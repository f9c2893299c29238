"""What the decisions in force amount to, once later ones have overruled earlier ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, select

from citation_styles import Record
from harvester.catalogue.schema.works import (
    LASTING_DECISIONS,
    PERSON_DECISIONS,
    DecisionKind,
    WorkStatus,
    decision_sightings,
    decisions,
)
from harvester.catalogue.store.sql import rows_of, rows_with

_IN_FORCE = (
    select(*decisions.c["id", "kind", "details"], *decision_sightings.c["sighting_id", "apart"])
    .join(decision_sightings)
    .where(decisions.c.undone_at.is_(None))
    .where(decisions.c.kind.not_in((*PERSON_DECISIONS, DecisionKind.REDRAW)))
    .order_by(decisions.c.id)
)
_STATUS_AFTER = {
    DecisionKind.APPROVE: WorkStatus.APPROVED,
    DecisionKind.REJECT: WorkStatus.REJECTED,
    DecisionKind.REOPEN: WorkStatus.NEW,
}


@dataclass(eq=False)
class Ruling:
    """One decision. It holds `sightings` together, and those in `apart` away from them."""

    id: int
    kind: DecisionKind
    details: dict[str, Any]
    sightings: set[int] = field(default_factory=set)
    apart: set[int] = field(default_factory=set)


class Rulings:
    def __init__(self, oldest_first: Iterable[Ruling]) -> None:
        self._all: list[Ruling] = []
        self._by_sighting: dict[int, list[Ruling]] = defaultdict(list)
        self._of_lists: list[Ruling] = []
        for ruling in oldest_first:
            if ruling.kind in LASTING_DECISIONS:
                self._of_lists.append(ruling)
                continue
            concerned = ruling.sightings | ruling.apart
            for earlier in self._touching(concerned):
                self._overrule(earlier, ruling)
            self._all.append(ruling)
            for sighting in concerned:
                self._by_sighting[sighting].append(ruling)

    @staticmethod
    def _overrule(earlier: Ruling, later: Ruling) -> None:
        if later.kind is DecisionKind.SPLIT:
            # What was decided about the work stays with it; the part split off starts afresh.
            for side in (earlier.sightings, earlier.apart):
                if side & later.sightings and earlier.kind is not DecisionKind.CLEAR_RIGHTS:
                    side -= later.apart
        elif later.kind is DecisionKind.MERGE and all(
            side & later.sightings for side in (earlier.sightings, earlier.apart)
        ):
            earlier.sightings, earlier.apart = set(), set()

    def _touching(self, sightings: Iterable[int]) -> list[Ruling]:
        found = {ruling for id_ in sightings for ruling in self._by_sighting.get(id_, ())}
        return sorted(found, key=lambda ruling: ruling.id)

    def concern(self, sightings: Iterable[int]) -> bool:
        return not self._by_sighting.keys().isdisjoint(sightings)

    def about(self, sightings: Collection[int], *kinds: DecisionKind) -> list[Ruling]:
        """Oldest first."""
        if not self._all:
            return []
        return [
            ruling
            for ruling in self._touching(sightings)
            if ruling.kind in kinds and not ruling.sightings.isdisjoint(sightings)
        ]

    def of_lists(self, sightings: Collection[int], *kinds: DecisionKind) -> list[Ruling]:
        """Those about the lists that these sightings stand in, oldest first."""
        return [
            ruling
            for ruling in self._of_lists
            if ruling.kind in kinds and not ruling.sightings.isdisjoint(sightings)
        ]

    def status(self, sightings: Collection[int]) -> WorkStatus:
        """Reopening ends the verdict on its own sightings, and not on those that join them."""
        if not self._all:
            return WorkStatus.NEW
        last = {id_: r for r in self.about(sightings, *_STATUS_AFTER) for id_ in r.sightings}
        standing = [
            last[id_] for id_ in sightings if id_ in last and last[id_].kind != DecisionKind.REOPEN
        ]
        newest = max(standing, key=lambda ruling: ruling.id, default=None)
        return _STATUS_AFTER[newest.kind] if newest else WorkStatus.NEW

    def corrected_records(self, sightings: Iterable[int]) -> dict[int, Record]:
        """For each that was corrected, the whole record as the last person left it."""
        return {
            id_: Record.from_csl(corrections[-1].details["record"])
            for id_ in self._by_sighting.keys() & sightings
            if (corrections := self.about([id_], DecisionKind.CORRECT))
        }

    def was_split_off(self, sighting: int) -> bool:
        splits = [r for r in self._by_sighting.get(sighting, ()) if r.kind is DecisionKind.SPLIT]
        return bool(splits) and sighting in splits[-1].apart

    def together(self) -> Iterator[set[int]]:
        for ruling in self._all:
            if ruling.kind not in (DecisionKind.REOPEN, DecisionKind.CLEAR_RIGHTS):
                yield from filter(None, (ruling.sightings, ruling.apart))

    def apart(self) -> Iterator[tuple[set[int], set[int]]]:
        return ((ruling.sightings, ruling.apart) for ruling in self._all if ruling.apart)


def load_rulings(connection: Connection, sighting_ids: Collection[int]) -> Rulings:
    bound = rows_with(connection, decision_sightings.c.sighting_id, sighting_ids, "decision_id")
    rows = rows_of(connection, _IN_FORCE, decisions.c.id, {row.decision_id for row in bound})
    rulings: dict[int, Ruling] = {}
    for id_, kind, details, sighting_id, is_apart in rows:
        ruling = rulings.setdefault(id_, Ruling(id_, DecisionKind(kind), details))
        (ruling.apart if is_apart else ruling.sightings).add(sighting_id)
    return Rulings(rulings.values())
