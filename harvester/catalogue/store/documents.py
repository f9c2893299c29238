"""Storing documents, and the redirects by which links reach them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, select

from extractor.papers import Paper, Status
from harvester.catalogue.schema.evidence import documents, files, redirects
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.provenance import provenance_columns
from harvester.catalogue.store.sql import rows_with, upsert_rows
from harvester.core.captures import Provenance
from harvester.core.file_store import FileStore
from harvester.core.items import Document
from harvester.core.urls import url_key

MAX_REDIRECTS = 10


def store_document(
    catalogue: Catalogue, provenance: Provenance, document: Document, gone: bool = False
) -> None:
    file = {
        "sha256": document.sha256,
        "name": document.name,
        "media_type": document.media_type,
        "size": document.size,
        **paper_columns(document.paper),
    }
    row = provenance_columns(provenance) | {"sha256": document.sha256, "gone": gone}
    key = row["url_key"]
    with catalogue.writing() as connection:
        upsert_rows(connection, files, [file])
        old = connection.execute(select(documents).where(documents.c.url_key == key)).first()
        # Replaying its last capture does not bring back a file that was withdrawn since.
        if (
            old
            and provenance.time <= old.last_seen
            and (old.gone or provenance.time < old.last_seen)
        ):
            row = old._asdict()
        row["first_seen"] = min(old.first_seen, provenance.time) if old else provenance.time
        upsert_rows(connection, documents, [row | {"pending": True}])


def paper_columns(paper: Paper) -> dict[str, Any]:
    record = paper.to_record()
    record.custom = {"kind": paper.kind.value, "is_paper": paper.is_paper}
    return {
        "paper": paper.to_json(with_text=False),
        "record": record.to_csl() if paper.status is Status.OK else None,
    }


def store_redirect(catalogue: Catalogue, url: str, target: str) -> None:
    source_key, target_key = url_key(url), url_key(target)
    if source_key == target_key:
        return
    with catalogue.writing() as connection:
        upsert_rows(connection, redirects, [{"url_key": source_key, "target_key": target_key}])
        if reached := follow_links(connection, [source_key]).get(source_key):
            connection.execute(
                documents.update().where(documents.c.url_key == reached), {"pending": True}
            )


def follow_links(connection: Connection, link_keys: Collection[int]) -> dict[int, int]:
    """The key of the document that each link reaches, for those that reach one."""
    reached: dict[int, int] = {}
    on_the_way = {key: key for key in link_keys}
    for _ in range(MAX_REDIRECTS):
        if not on_the_way:
            break
        keys = set(on_the_way.values())
        found = {key for (key,) in rows_with(connection, documents.c.url_key, keys, "url_key")}
        reached |= {link: key for link, key in on_the_way.items() if key in found}
        hops = rows_with(connection, redirects.c.url_key, keys - found)
        targets = {row.url_key: row.target_key for row in hops}
        on_the_way = {link: targets[key] for link, key in on_the_way.items() if key in targets}
    return reached


def links_leading_to(connection: Connection, document_keys: Collection[int]) -> set[int]:
    """The documents' own keys, and those of all URLs that redirect to them."""
    leading, newest = set(document_keys), set(document_keys)
    for _ in range(MAX_REDIRECTS):
        if not newest:
            break
        hops = rows_with(connection, redirects.c.target_key, newest)
        newest = {row.url_key for row in hops} - leading
        leading |= newest
    return leading


def stored_paper(catalogue: Catalogue, sha256: str) -> Paper | None:
    with catalogue.reading() as connection:
        stored = connection.scalar(select(files.c.paper).where(files.c.sha256 == sha256))
    return Paper.from_json(stored) if stored else None


def known_paper(catalogue: Catalogue, sha256: str) -> Paper | None:
    """The paper of a file that was read with success before, and need not be read again."""
    paper = stored_paper(catalogue, sha256)
    return paper if paper and paper.status is Status.OK else None


def discard_file(catalogue: Catalogue, store: FileStore, document: Document) -> None:
    """Remove a file that a worker stored, unless the catalogue holds it from another URL."""
    if stored_paper(catalogue, document.sha256) is None:
        store.remove(document.name)
