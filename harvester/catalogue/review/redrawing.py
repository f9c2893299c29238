"""Correcting where a list's entries begin and end: joining, cutting, and adding what was missed.

The decision is bound to the entries that it makes, and set apart from those that they replace.
`store.redrawn` repeats it for each new capture of the page.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from citation_styles import Record, Span
from extractor.pages.hit import Hit
from harvester.catalogue.merging.rulings import load_rulings
from harvester.catalogue.people.list_standing import settle_these_lists
from harvester.catalogue.review.decisions import Action, ConflictError, DecisionError
from harvester.catalogue.schema.evidence import SightingKind, pages, sightings
from harvester.catalogue.schema.works import DecisionKind, WorkStatus
from harvester.catalogue.store.provenance import provenance_of
from harvester.catalogue.store.redrawn import set_present
from harvester.catalogue.store.sightings import (
    NewSighting,
    sighting_key,
    write_sightings,
)
from harvester.core.urls import url_key


def joined(hits: Sequence[Hit]) -> Hit:
    whole = _beside(hits[0], own=min(hit.own for hit in hits))
    for hit in hits:
        if whole.text:
            whole.spans.append(Span(len(whole.text), len(whole.text) + 1, "break"))
            whole.text += " "
        shift = len(whole.text)
        whole.spans += [Span(start + shift, end + shift, kind) for start, end, kind in hit.spans]
        whole.links += hit.links
        whole.text += hit.text
    return whole


def part_of(hit: Hit, start: int, end: int) -> Hit:
    """A link goes with the part that holds its text. In doubt no part gets it."""
    text = hit.text[start:end]
    spans = [
        Span(max(first, start) - start, min(last, end) - start, kind)
        for first, last, kind in hit.spans
        if first < end and start < last
    ]
    is_whole = len(text) == len(hit.text)
    links = [
        link
        for link in hit.links
        if is_whole or (link.text and link.text in text and hit.text.count(link.text) == 1)
    ]
    return replace(_beside(hit, hit.own), text=text, spans=spans, links=links)


def _beside(hit: Hit, own: float) -> Hit:
    """Where an entry ends says nothing about whose it is."""
    return Hit(text="", headings=hit.headings, owner=hit.owner, own=own)


def cut(hit: Hit, lines: Sequence[str]) -> list[Hit]:
    """Each line is a stretch of the hit's text, in order. What lies between them is dropped."""
    parts, position = [], 0
    for line in filter(None, map(str.strip, lines)):
        if (start := hit.text.find(line, position)) < 0:
            raise DecisionError(f"{line[:60]}: the entry does not say this; only cut or shorten it")
        position = start + len(line)
        parts.append(part_of(hit, start, position))
    return parts


def redraw(
    action: Action,
    url: str,
    replaced: Collection[str],
    entries: Sequence[tuple[Hit, Record]],
    position: int,
) -> None:
    """These entries, at this position, take the place of the sightings with the keys `replaced`."""
    connection, page = action.connection, url_key(url)
    on_page = select(sightings).where(
        sightings.c.url_key == page, sightings.c.kind == SightingKind.LIST, ~sightings.c.gone
    )
    present = {row.key: row for row in connection.execute(on_page)}
    if not present or not present.keys() >= set(replaced):
        raise ConflictError(f"{url}: this list has changed in the meantime")
    _refuse_if_rejected(connection, [present[key].work_id for key in replaced])
    seen = connection.execute(select(pages.c.last_seen).filter_by(url_key=page)).scalar_one()
    provenance = replace(provenance_of(next(iter(present.values()))), time=seen)
    by_key = {sighting_key(url, hit.text): (hit, record) for hit, record in entries}
    made = by_key.keys() - present.keys()
    if not made:
        raise DecisionError("this makes no entry that the list does not have already")
    found = [
        NewSighting(provenance, hit.text, record, hit, position)
        for key, (hit, record) in by_key.items()
        if key in made
    ]
    write_sightings(connection, SightingKind.LIST, found)
    made_ids = connection.scalars(select(sightings.c.id).where(sightings.c.key.in_(made))).all()
    old_ids = [present[key].id for key in set(replaced) - by_key.keys()]
    set_present(connection, page, made_ids, instead_of=old_ids)
    settle_these_lists(connection, [page])
    action.record(DecisionKind.REDRAW, made_ids, {"url": url}, apart=old_ids)


def _refuse_if_rejected(connection: Connection, work_ids: Sequence[str | None]) -> None:
    """Its parts would be new works, and could go out. A verdict on the list covers them anyway."""
    for work_id in filter(None, work_ids):
        ids = connection.scalars(select(sightings.c.id).filter_by(work_id=work_id)).all()
        if load_rulings(connection, ids).status(ids) is WorkStatus.REJECTED:
            raise DecisionError(f"{work_id}: this work was rejected; reopen it first")
