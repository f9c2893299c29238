"""A new reader cuts and parses a page differently, and its entries must stay the same works.

A sighting is known by its text. So each old one is renamed after the new entry that overlaps
with it, and that keeps its work, its decisions and its deliveries.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rapidfuzz.fuzz import ratio
from sqlalchemy import Connection, bindparam, select

from citation_styles import Record
from citation_styles.text.folding import fold
from harvester.catalogue.schema.agreement import former_works, outdated_pages
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.ledger import deliveries
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.sql import among, update_rows, upsert_rows

# The share of the shorter text's phrases that the other must have.
_LEAST_OVERLAP = 0.7
# Titles this alike, in percent, may be one that was edited on the page.
_ALIKE = 85
# A phrase that more entries have, such as "proceedings of the", points to none of them.
_COMMON = 50
# The confidence that is left to a record which today's reader does not confirm.
_UNCONFIRMED = 0.1
_RENEW = outdated_pages.delete().where(outdated_pages.c.url_key == bindparam("page"))
_STORED = (
    select(*sightings.c["id", "key", "kind", "text", "record", "gone", "work_id"])
    .add_columns(works.c.record.label("merged"), deliveries.c.record.label("sent"))
    .select_from(sightings.outerjoin(works).outerjoin(deliveries))
    .where(sightings.c.url_key == bindparam("page"))
)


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
    stored = {row.key: row for row in connection.execute(_STORED, {"page": page})}
    old = {
        key: row
        for key, row in stored.items()
        if row.kind == SightingKind.LIST and key not in entries
    }
    new = {
        key: _read(text, record.title)
        for key, (text, record) in entries.items()
        if key not in stored or stored[key].gone
    }
    overlaps = sorted(
        _overlaps({key: _read(row.text, _known_title(row)) for key, row in old.items()}, new),
        # One that had gone may be back, but takes no heir from one that was there.
        key=lambda pair: (not old[pair[2]].gone, pair),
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
        left=[row.id for key, row in old.items() if key not in heirs and not row.gone],
        former=[
            (new_key, old[old_key].work_id)
            for (_, has_old_title, is_part_of_old), _, old_key, new_key in overlaps
            if old[old_key].work_id
            if (has_old_title and (old_key not in heirs or new_key not in successors))
            or (is_part_of_old and old_key not in heirs and new_key not in successors)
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
    """By key, for entries that are now read without a title."""
    if not untitled:
        return {}
    query = select(*sightings.c["key", "record"]).where(
        among(connection, sightings.c.key, untitled)
    )
    rows = connection.execute(query)
    return {row.key: kept for row in rows if (kept := kept_reading(row.record))}


def kept_reading(stored: dict[str, Any]) -> Record | None:
    """A work is not lost to a reading without a title, but it no longer goes out unreviewed."""
    record = Record.from_csl(stored)
    doubted = replace(record, confidence=min(record.confidence, _UNCONFIRMED))
    return doubted if record.title else None


def _known_title(row: Any) -> str:
    """Of a text that holds two works, the one that was sent, or that a reviewer made of it."""
    own: str = row.record.get("title", "")
    titles = (record.get("title", "") for record in (row.sent, row.merged) if record)
    return next((title for title in titles if title and fold(title) in fold(row.text)), own)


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
            elif ratio(entry.title, earlier.title) >= _ALIKE:
                # It may as well be the next part, so it waits but inherits nothing.
                yield (False, True, False), 0.0, old_key, new_key
