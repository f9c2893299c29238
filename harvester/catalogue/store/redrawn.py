"""Keeping the entries that a reviewer has joined, cut or added, from one capture to the next."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from rapidfuzz.fuzz import partial_ratio
from sqlalchemy import Connection, bindparam, exists, select

from citation_styles import Record
from citation_styles.text.folding import fold
from extractor.pages.hit import Hit
from harvester.catalogue.schema.evidence import SightingKind, pages, sightings
from harvester.catalogue.schema.ledger import deliveries
from harvester.catalogue.schema.works import DecisionKind, decision_sightings, decisions, works
from harvester.catalogue.store.sql import among, upsert_rows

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


def as_redrawn(connection: Connection, page: int, found: Entries, page_text: str) -> Entries:
    """A decision holds while the page has what it replaced, and the lines that it added."""
    by_decision: dict[int, list[Any]] = defaultdict(list)
    for row in connection.execute(_REDRAWN, {"page": page}) if found else ():
        by_decision[row.id].append(row)
    entries = list(found)
    for rows in by_decision.values():
        texts = [hit.text for hit, _ in entries]
        replaced = {row.text for row in rows if row.apart}
        made = [
            (Hit.from_json(row.hit), Record.from_csl(row.record))
            for row in rows
            if not row.apart and row.text not in texts
        ]
        standing = [one for one in made if _stands_in(one[0], [*replaced, page_text])]
        is_erased = all(row.apart for row in rows)
        if is_erased or not replaced <= set(texts) or (made and not standing):
            continue
        place = min(map(texts.index, replaced), default=rows[0].position)
        entries = [(hit, record) for hit, record in entries if hit.text not in replaced]
        entries[place:place] = standing
    return entries


def _stands_in(hit: Hit, sources: Sequence[str]) -> bool:
    """Each of its lines on its own, since they need not have been neighbours."""
    breaks = sorted(span.start for span in hit.spans if span.kind == "break")
    lines = (hit.text[start:end].strip() for start, end in pairwise([0, *breaks, len(hit.text)]))
    return all(any(line in source for source in sources) for line in lines)


def redrawn_sightings(connection: Connection) -> set[int]:
    """Those that were made or replaced, even if that was undone."""
    query = select(decision_sightings.c.sighting_id).join(decisions)
    return set(connection.scalars(query.where(decisions.c.kind == DecisionKind.REDRAW)))


def set_present(
    connection: Connection, page: int, ids: Collection[int], instead_of: Collection[int]
) -> None:
    """The others are no evidence any more, unlike entries that have left their page."""
    _pass_on_works(connection, instead_of, ids)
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


def _pass_on_works(connection: Connection, old: Collection[int], new: Collection[int]) -> None:
    """The new entry with a work's title stays that work: decided as it was, and not sent again."""
    texts = select(*sightings.c["id", "key", "text"]).where(among(connection, sightings.c.id, new))
    heirs = list(connection.execute(texts.order_by(sightings.c.id)))
    is_sent = exists().where(deliveries.c.work_id == works.c.id)
    query = (
        select(sightings.c.id, sightings.c.work_id, works.c.sort_title)
        .join(works)
        .where(among(connection, sightings.c.id, old))
        .order_by(is_sent.desc(), works.c.confidence.desc(), sightings.c.id)
    )
    for id_, work_id, title in connection.execute(query).all()[: len(heirs)]:
        claims = [(h.key.startswith(work_id), partial_ratio(title, fold(h.text))) for h in heirs]
        heir = heirs.pop(claims.index(max(claims)))
        bound = (
            select(decision_sightings)
            .join(decisions)
            .where(decision_sightings.c.sighting_id == id_, decisions.c.kind != DecisionKind.REDRAW)
        )
        inherited = [row._asdict() | {"sighting_id": heir.id} for row in connection.execute(bound)]
        upsert_rows(connection, decision_sightings, inherited)
        connection.execute(sightings.update().filter_by(id=heir.id), {"work_id": work_id})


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
