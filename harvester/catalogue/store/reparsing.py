"""Stored hits and files going out to be read again, and their new readings coming back."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import select, true

from citation_styles import Record
from extractor.pages.hit import Hit
from extractor.papers import Paper
from harvester.catalogue.schema.evidence import SightingKind, documents, files, pages, sightings
from harvester.catalogue.schema.works import decision_sightings
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import paper_columns
from harvester.catalogue.store.rereading import kept_reading
from harvester.catalogue.store.sightings import mark_list_changed, record_columns
from harvester.catalogue.store.sql import among, update_rows
from harvester.core.urls import url_key


class StoredList(NamedTuple):
    """The hits that stood on one page together.

    Those in `after_gap` have lost an entry above them, to which an "Idem" may have referred.
    """

    url: str
    sighting_ids: list[int]
    hits: list[Hit]
    is_present: bool
    after_gap: set[int]


def stored_lists(catalogue: Catalogue) -> Iterator[StoredList]:
    with catalogue.reading() as connection:
        known = connection.execute(select(*pages.c["url_key", "url", "last_seen"])).all()
    for page in known:
        query = (
            select(*sightings.c["id", "hit", "last_seen", "position"])
            .where(sightings.c.url_key == page.url_key, sightings.c.kind == SightingKind.LIST)
            .order_by(*sightings.c["last_seen", "position"])
        )
        with catalogue.reading() as connection:
            found = connection.execute(query).all()
        for last_seen, group in groupby(found, key=lambda row: row.last_seen):
            rows = list(group)
            hits = [Hit.from_json(row.hit) for row in rows]
            after_gap = {row.id for place, row in enumerate(rows) if row.position > place}
            is_present = last_seen >= page.last_seen
            yield StoredList(page.url, [row.id for row in rows], hits, is_present, after_gap)


def replace_records(
    catalogue: Catalogue, stored: StoredList, records: Sequence[Record | None]
) -> int:
    """Returns how many records changed. No work is lost."""
    ids = stored.sighting_ids
    with catalogue.writing() as connection:
        bound = decision_sightings.c.sighting_id
        decided = set(connection.scalars(select(bound).where(among(connection, bound, ids))))
        query = select(*sightings.c["id", "record"]).where(among(connection, sightings.c.id, ids))
        old = {row.id: row.record for row in connection.execute(query)}
        kept = {id_ for id_ in stored.after_gap & old.keys() if _borrows_from_above(old[id_])}
        rows = [
            {
                "id": id_,
                **record_columns(_better_reading(old[id_], record or Record(raw=hit.text))),
                "gone": record is None or not stored.is_present,
                "pending": True,
            }
            for id_, hit, record in zip(ids, stored.hits, records, strict=True)
            if id_ in old and id_ not in kept and (id_ not in decided or (record and record.title))
        ]
        update_rows(connection, sightings, "id", rows)
        mark_list_changed(connection, url_key(stored.url))
    return sum(row["record"] != old[row["id"]] for row in rows)


def _better_reading(stored_record: dict[str, Any], new: Record) -> Record:
    return new if new.title else kept_reading(stored_record) or new


def _borrows_from_above(stored_record: dict[str, Any]) -> bool:
    return not {"authors", "editors"}.isdisjoint(Record.from_csl(stored_record).inferred)


def stored_files(catalogue: Catalogue, only_outdated: bool) -> dict[str, str]:
    """Each file's digest, by its name in the file store."""
    query = select(*files.c["name", "sha256"]).where(files.c.outdated if only_outdated else true())
    with catalogue.reading() as connection:
        return {row.name: row.sha256 for row in connection.execute(query)}


def replace_paper(catalogue: Catalogue, sha256: str, paper: Paper, outdated: bool = False) -> None:
    with catalogue.writing() as connection:
        values = paper_columns(paper) | {"outdated": outdated}
        connection.execute(files.update().where(files.c.sha256 == sha256), values)
        connection.execute(
            documents.update().where(documents.c.sha256 == sha256), {"pending": True}
        )


def mark_all_pending(catalogue: Catalogue) -> None:
    with catalogue.writing() as connection:
        connection.execute(sightings.update(), {"pending": True})
