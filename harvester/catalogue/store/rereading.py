"""A new reader cuts and parses a page differently, and its entries must stay the same works.

A sighting is known by its text. So each old one is renamed after the new entry that overlaps
with it, and that keeps its work, its decisions and its deliveries.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from citation_styles import Record
from citation_styles.text.folding import fold
from harvester.catalogue.schema.agreement import former_works, outdated_pages
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.ledger import deliveries
from harvester.catalogue.schema.works import decision_sightings
from harvester.catalogue.store.sql import among, update_rows, upsert_rows

# The share of the shorter text's phrases that the other must have.
_LEAST_OVERLAP = 0.7
# A phrase that more entries have, such as "proceedings of the", points to none of them.
_COMMON = 50
_RENEW = outdated_pages.delete().where(outdated_pages.c.url_key == bindparam("page"))


class _Reading(NamedTuple):
    text: str
    title: str
    phrases: frozenset[str]


class Succession(NamedTuple):
    """`left` are the ids of old sightings without an heir. `former` pairs the key of a new
    sighting with a work that it may repeat, though it does not succeed it."""

    left: list[int]
    former: list[tuple[str, str]]


def succeed_old_sightings(
    connection: Connection, page: int, entries: Mapping[str, tuple[str, Record]]
) -> Succession | None:
    """`entries` are the new texts and records, by key. None unless an earlier release cut this
    page. Call `conclude` with the result once they are stored."""
    if not connection.execute(_RENEW, {"page": page}).rowcount:
        return None
    query = select(*sightings.c["id", "key", "kind", "text", "record", "gone", "work_id"])
    stored = {row.key: row for row in connection.execute(query.where(sightings.c.url_key == page))}
    old = {
        key: row
        for key, row in stored.items()
        if row.kind == SightingKind.LIST and not row.gone and key not in entries
    }
    overlaps = sorted(
        _overlaps(
            {key: _read(row.text, row.record.get("title", "")) for key, row in old.items()},
            {
                key: _read(text, record.title)
                for key, (text, record) in entries.items()
                if key not in stored or stored[key].gone
            },
        ),
        reverse=True,
    )
    heirs: dict[str, str] = {}
    taken = set(stored)
    for _, overlap, old_key, new_key in overlaps:
        if overlap >= _LEAST_OVERLAP and old_key not in heirs and new_key not in taken:
            heirs[old_key] = new_key
            taken.add(new_key)
    renamed = [{"id": old[one].id, "key": other, "pending": True} for one, other in heirs.items()]
    update_rows(connection, sightings, "id", renamed)
    successors = set(heirs.values())
    return Succession(
        left=[row.id for key, row in old.items() if key not in heirs],
        former=[
            (new_key, old[old_key].work_id)
            for (_, has_old_title, _), _, old_key, new_key in overlaps
            if has_old_title and old[old_key].work_id
            if old_key not in heirs or new_key not in successors
        ],
    )


def conclude(connection: Connection, succession: Succession) -> None:
    # The time does not tell that they have gone, if the very same capture was read again.
    left = sightings.update().where(among(connection, sightings.c.id, succession.left))
    connection.execute(left, {"gone": True, "pending": True})
    query = select(*sightings.c["key", "id"]).where(
        among(connection, sightings.c.key, [key for key, _ in succession.former])
    )
    ids = {row.key: row.id for row in connection.execute(query)}
    rows = [{"sighting_id": ids[key], "work_id": id_} for key, id_ in set(succession.former)]
    upsert_rows(connection, former_works, rows)


def records_to_keep(connection: Connection, untitled: list[str]) -> dict[str, Record]:
    """By key. A work that was decided about or sent is not lost to a reading without a title."""
    if not untitled:
        return {}
    is_decided = select(decision_sightings).where(
        decision_sightings.c.sighting_id == sightings.c.id
    )
    is_sent = select(deliveries).where(deliveries.c.work_id == sightings.c.work_id)
    query = select(*sightings.c["key", "record"]).where(
        among(connection, sightings.c.key, untitled), is_decided.exists() | is_sent.exists()
    )
    rows = connection.execute(query)
    return {row.key: Record.from_csl(row.record) for row in rows if row.record.get("title")}


def _read(text: str, title: str) -> _Reading:
    words = fold(text).split()
    phrases = (" ".join(words[start : start + 3]) for start in range(max(1, len(words) - 2)))
    return _Reading(" ".join(words), fold(title), frozenset(phrases))


def _overlaps(
    old: Mapping[str, _Reading], new: Mapping[str, _Reading]
) -> Iterator[tuple[tuple[bool, bool, bool], float, str, str]]:
    """For each pair with a phrase in common: how their titles agree, the overlap, and the keys."""
    bearers = defaultdict(list)
    for key, reading in old.items():
        for phrase in reading.phrases:
            bearers[phrase].append(key)
    for new_key, entry in new.items():
        rare = (keys for phrase in entry.phrases if len(keys := bearers[phrase]) <= _COMMON)
        for old_key in {key for keys in rare for key in keys}:
            earlier = old[old_key]
            titles = (
                bool(entry.title) and entry.title == earlier.title,
                bool(earlier.title) and f" {earlier.title} " in f" {entry.text} ",
                bool(entry.title) and f" {entry.title} " in f" {earlier.text} ",
            )
            # Neighbours share their authors and venue, which can be most of the text.
            if any(titles) or not (entry.title and earlier.title):
                shorter = min(len(entry.phrases), len(earlier.phrases))
                yield titles, len(entry.phrases & earlier.phrases) / shorter, old_key, new_key
