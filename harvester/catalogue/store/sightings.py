"""Storing sightings. They wait as pending until `merge_pending` turns them into works.

Captures may arrive in any order and any number of times: the newest one always wins.
"""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from citation_styles import PARSER_VERSION, Record
from citation_styles.text.folding import fold
from extractor.pages.hit import Hit
from harvester.catalogue.schema.evidence import SightingKind, documents, pages, sightings
from harvester.catalogue.schema.people import ListState, list_standings
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.lasting_decisions import rejected_lists
from harvester.catalogue.store.provenance import provenance_columns
from harvester.catalogue.store.redrawn import as_redrawn
from harvester.catalogue.store.rereading import conclude, records_to_keep, succeed_old_sightings
from harvester.catalogue.store.sql import among, insert_rows, update_rows, upsert_rows
from harvester.core.captures import Provenance
from harvester.core.urls import site_of, url_key

_MERGE_ORDER_LENGTH = 32
_COMPARED = ("record", "hit", "gone", "holding")
# Built once, since building a statement costs more than running it.
_STORED = select(*sightings.c["key", "first_seen", "last_seen", "pending", *_COMPARED])
_STORED_OF_PAGE = _STORED.where(sightings.c.url_key == bindparam("page"))
_PAGE = select(*pages.c["last_seen", "withheld"]).where(pages.c.url_key == bindparam("page"))
_MARK_VANISHED = (
    sightings.update()
    .where(
        sightings.c.url_key == bindparam("page"),
        sightings.c.kind == SightingKind.LIST,
        sightings.c.last_seen < bindparam("latest"),
        ~sightings.c.gone,
    )
    .values(gone=True, pending=True)
)


class NewSighting(NamedTuple):
    """A sighting is identified by its URL and `text`.

    For a record that may change under a lasting name, such as an OAI identifier, that name is
    the `text`.
    """

    provenance: Provenance
    text: str
    record: Record
    hit: Hit | None = None
    position: int = 0


class NewList(NamedTuple):
    provenance: Provenance
    title: str
    entries: Sequence[tuple[Hit, Record]]
    noindex: bool = False
    text: str = ""


def sighting_key(url: str, text: str) -> str:
    identity = f"{url_key(url)} {text}".encode("utf-8", "surrogatepass")
    return hashlib.blake2b(identity, digest_size=16).hexdigest()


def store_list(
    catalogue: Catalogue, provenance: Provenance, title: str, entries: Sequence[tuple[Hit, Record]]
) -> int:
    """Store all entries of one page. Returns how many of its earlier entries have vanished."""
    return store_lists(catalogue, [NewList(provenance, title, entries)])[0]


def store_lists(catalogue: Catalogue, lists: Sequence[NewList]) -> list[int]:
    """As `store_list` for each, in one transaction."""
    with catalogue.writing() as connection:
        return [_write_list(connection, *new_list) for new_list in lists]


def _write_list(
    connection: Connection,
    provenance: Provenance,
    title: str,
    entries: Sequence[tuple[Hit, Record]],
    noindex: bool,
    text: str,
) -> int:
    key = url_key(provenance.url)
    latest, was_withheld = connection.execute(_PAGE, {"page": key}).first() or (None, None)
    if latest is None and not entries:
        return 0
    is_new = latest is None
    entries = entries if is_new else as_redrawn(connection, key, entries, text)
    found = [
        NewSighting(provenance, hit.text, record, hit, position)
        for position, (hit, record) in enumerate(entries)
    ]
    if _write_entries(connection, key, found, latest):
        mark_list_changed(connection, key)
    if latest is None or latest <= provenance.time:
        # Reading the same capture again does not take back a removal that came after it.
        withheld = "noindex" if noindex else was_withheld if latest == provenance.time else None
        if withheld != was_withheld:
            of_page = sightings.update().where(sightings.c.url_key == key)
            connection.execute(of_page, {"pending": True})
        latest = provenance.time
        page = {"url_key": key, "url": provenance.url, "site": site_of(provenance.url)}
        page |= {"title": title, "entries": len(entries), "last_seen": latest, "withheld": withheld}
        upsert_rows(connection, pages, [page])
    if is_new:
        return 0
    vanished = connection.execute(_MARK_VANISHED, {"page": key, "latest": latest}).rowcount
    # Nobody misses what a rejected list has lost.
    return 0 if vanished and key in rejected_lists(connection) else vanished


def _write_entries(
    connection: Connection, page: int, found: list[NewSighting], latest: datetime | None
) -> int:
    """`latest` is when the page was last seen, if ever."""
    if latest is None or not found:
        return write_sightings(connection, SightingKind.LIST, found)
    by_key = {sighting_key(one.provenance.url, one.text): one for one in found}
    entries = {key: (one.text, one.record) for key, one in by_key.items()}
    is_newest = latest <= found[0].provenance.time
    succession = succeed_old_sightings(connection, page, entries) if is_newest else None
    kept = records_to_keep(connection, [key for key, one in by_key.items() if not one.record.title])
    found = [one._replace(record=kept.get(key, one.record)) for key, one in by_key.items()]
    changes = write_sightings(connection, SightingKind.LIST, found)
    if succession:
        conclude(connection, succession)
    return changes + bool(succession)


def mark_list_changed(connection: Connection, key: int) -> None:
    """The next merge judges anew whose its entries are."""
    upsert_rows(connection, list_standings, [{"url_key": key, "state": ListState.TO_READ.value}])


def store_records(
    catalogue: Catalogue, kind: SightingKind, found: Sequence[NewSighting], holding: bool = False
) -> int:
    """Store records that come structured. `holding`: our archive system already has them.

    Returns how many are new or changed.
    """
    with catalogue.writing() as connection:
        return write_sightings(connection, kind, found, holding)


def write_sightings(
    connection: Connection, kind: SightingKind, found: Iterable[NewSighting], holding: bool = False
) -> int:
    rows = {row["key"]: row for row in (_row(kind, sighting, holding) for sighting in found)}
    if kind is SightingKind.LIST and len(urls := {row["url_key"] for row in rows.values()}) == 1:
        stored = connection.execute(_STORED_OF_PAGE, {"page": urls.pop()})
    else:
        stored = connection.execute(_STORED.where(among(connection, sightings.c.key, rows)))
    updated, seen_earlier, changes = [], [], 0
    for old in stored.all():
        if not (row := rows.pop(old.key, None)):
            continue
        first_seen = min(old.first_seen, row["last_seen"])
        if row["last_seen"] < old.last_seen:
            seen_earlier.append({"key": old.key, "first_seen": first_seen})
        elif row["last_seen"] > old.last_seen or not old.gone or kind is not SightingKind.LIST:
            row["holding"] = holding or old.holding
            changed = any(row[name] != getattr(old, name) for name in _COMPARED)
            changes += changed
            updated.append(row | {"first_seen": first_seen, "pending": changed or old.pending})
    update_rows(connection, sightings, "key", updated)
    update_rows(connection, sightings, "key", seen_earlier)
    new = [row | {"first_seen": row["last_seen"], "pending": True} for row in rows.values()]
    insert_rows(connection, sightings, new)
    return changes + len(new)


def _row(kind: SightingKind, sighting: NewSighting, holding: bool) -> dict[str, Any]:
    return {
        **provenance_columns(sighting.provenance),
        **record_columns(sighting.record),
        "key": sighting_key(sighting.provenance.url, sighting.text),
        "kind": kind.value,
        "position": sighting.position,
        "text": sighting.text,
        "hit": sighting.hit and sighting.hit.to_json(),
        "holding": holding,
    }


def record_columns(record: Record) -> dict[str, Any]:
    link = record.pdf or record.url
    return {
        "record": record.to_csl(),
        "parser_version": PARSER_VERSION,
        "link_key": url_key(link) if link else None,
        "merge_order": fold(record.title[: 2 * _MERGE_ORDER_LENGTH])[:_MERGE_ORDER_LENGTH],
    }


def withdraw_records(catalogue: Catalogue, url: str, texts: Collection[str]) -> int:
    """Mark records as deleted at their source. Their works lose them."""
    keys = [sighting_key(url, text) for text in texts]
    with catalogue.writing() as connection:
        update = sightings.update().where(
            among(connection, sightings.c.key, keys), ~sightings.c.gone
        )
        return connection.execute(update.values(gone=True, pending=True)).rowcount


def mark_unchanged(catalogue: Catalogue, urls: Collection[str], time: datetime) -> None:
    """These pages and documents are as they were, so all that they held was seen again."""
    keys = [url_key(url) for url in urls]
    with catalogue.writing() as connection:
        for table in (pages, sightings, documents):
            update = table.update().where(
                among(connection, table.c.url_key, keys), table.c.last_seen < time
            )
            if table is not pages:
                update = update.where(~table.c.gone)
            connection.execute(update.values(last_seen=time))


def mark_gone(catalogue: Catalogue, url: str, time: datetime) -> int:
    """The server says that the page or document no longer exists. Nothing is deleted.

    Returns how many entries have vanished with it.
    """
    with catalogue.writing() as connection:
        connection.execute(
            documents.update().where(documents.c.url_key == url_key(url), ~documents.c.gone),
            {"gone": True, "pending": True},
        )
    return store_list(catalogue, Provenance(url, time), "", [])


def records_at(catalogue: Catalogue, url: str) -> list[Record]:
    """The present entries of a page, whose `pdf` and `url` a crawl may want to visit again."""
    query = (
        select(sightings.c.record)
        .where(sightings.c.url_key == url_key(url), ~sightings.c.gone)
        .order_by(sightings.c.position)
    )
    with catalogue.reading() as connection:
        return [Record.from_csl(record) for record in connection.scalars(query)]
