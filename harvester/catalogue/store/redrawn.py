"""Keeping the entries that a reviewer has joined, cut or added, from one capture to the next."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select

from citation_styles import Record
from extractor.pages.hit import Hit
from harvester.catalogue.schema.evidence import SightingKind, pages, sightings
from harvester.catalogue.schema.works import DecisionKind, decision_sightings, decisions
from harvester.catalogue.store.sql import among

Entries = Sequence[tuple[Hit, Record]]

_REDRAWN = (
    select(
        decisions.c.id,
        decision_sightings.c.apart,
        *sightings.c["text", "hit", "record", "position"],
    )
    .select_from(decisions.join(decision_sightings).join(sightings))
    .where(decisions.c.kind == DecisionKind.REDRAW, decisions.c.undone_at.is_(None))
    .where(sightings.c.url_key == bindparam("page"))
    .order_by(decisions.c.id, sightings.c.id)
)


def as_redrawn(connection: Connection, page: int, found: Entries) -> Entries:
    """A join or cut holds while the page has what it replaced; an addition, while it has a list."""
    by_decision: dict[int, list[Any]] = defaultdict(list)
    for row in connection.execute(_REDRAWN, {"page": page}) if found else ():
        by_decision[row.id].append(row)
    entries = list(found)
    for rows in by_decision.values():
        texts = [hit.text for hit, _ in entries]
        replaced = {row.text for row in rows if row.apart}
        if not replaced <= set(texts):
            continue
        made = [row for row in rows if not row.apart and row.text not in texts]
        place = min(map(texts.index, replaced), default=rows[0].position)
        entries = [(hit, record) for hit, record in entries if hit.text not in replaced]
        entries[place:place] = [(Hit.from_json(r.hit), Record.from_csl(r.record)) for r in made]
    return entries


def set_present(
    connection: Connection, page: int, ids: Collection[int], instead_of: Collection[int]
) -> None:
    """The others are no evidence any more, unlike entries that have left their page."""
    seen = select(pages.c.last_seen).where(pages.c.url_key == page).scalar_subquery()
    for some, values in (
        (ids, {"kind": SightingKind.LIST.value, "gone": False, "last_seen": seen}),
        (instead_of, {"kind": SightingKind.MISCUT.value, "gone": True}),
    ):
        update = sightings.update().where(among(connection, sightings.c.id, some))
        connection.execute(update.values(pending=True, **values))
    present = select(sightings.c.id).where(sightings.c.url_key == page, ~sightings.c.gone)
    entries = len(connection.execute(present).all())
    connection.execute(pages.update().where(pages.c.url_key == page), {"entries": entries})


def restore_entries(connection: Connection, decision_id: int) -> None:
    """For an undo. If the page has lost the entries since, those that they replaced stay away."""
    query = select(*sightings.c["id", "url_key", "gone"], decision_sightings.c.apart).join(
        decision_sightings
    )
    rows = connection.execute(query.where(decision_sightings.c.decision_id == decision_id)).all()
    made = [row for row in rows if not row.apart]
    still_holds = not all(row.gone for row in made)
    replaced = [row.id for row in rows if row.apart and still_holds]
    set_present(connection, rows[0].url_key, replaced, instead_of=[row.id for row in made])
