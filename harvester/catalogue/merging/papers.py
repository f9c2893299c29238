"""Where a paper meets the list entry that links to it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, select

from citation_styles import Record
from extractor.papers import Kind
from harvester.catalogue.matching import Relation, compare, merge_records, plainly_different
from harvester.catalogue.merging.reference_resolution import queue_files
from harvester.catalogue.schema.evidence import SightingKind, documents, files, sightings
from harvester.catalogue.store.documents import follow_links, links_leading_to
from harvester.catalogue.store.provenance import provenance_of
from harvester.catalogue.store.sightings import NewSighting, write_sightings
from harvester.catalogue.store.sql import among

# A paper's header fills in and confirms; where the two differ, the entry is more often right.
PAPER_WEIGHT = 0.7
_NAMED = documents.alias()
_NEVER_A_FULL_TEXT = (Kind.SLIDES, Kind.POSTER, Kind.CV, Kind.PUBLICATION_LIST)


class HeldDocument(NamedTuple):
    """`header` is None if the file could not be read."""

    url: str
    sha256: str
    gone: bool
    header: Record | None

    @property
    def paper(self) -> Record | None:
        """The header, if the file is a paper with a title."""
        is_paper = self.header and self.header.title and self.header.custom["is_paper"]
        return self.header if is_paper else None


def load_documents(connection: Connection, keys: Collection[int]) -> dict[int, HeldDocument]:
    """The documents with these keys, and all others with the same bytes."""
    if not keys:
        return {}
    digests = select(_NAMED.c.sha256).where(among(connection, _NAMED.c.url_key, keys))
    query = (
        select(*documents.c["url_key", "url", "sha256", "gone"], files.c.record)
        .join(files)
        .where(documents.c.sha256.in_(digests))
    )
    return {
        row.url_key: HeldDocument(
            row.url, row.sha256, row.gone, row.record and Record.from_csl(row.record)
        )
        for row in connection.execute(query)
    }


def load_copies(connection: Connection, keys: Collection[int]) -> dict[int, list[HeldDocument]]:
    """For each key, every document with its bytes."""
    held = load_documents(connection, keys)
    by_digest = defaultdict(list)
    for document in held.values():
        by_digest[document.sha256].append(document)
    return {key: by_digest[document.sha256] for key, document in held.items()}


def is_full_text_of(entry: Record, document: HeldDocument) -> bool:
    """The link is believed unless the file is plainly something else."""
    header = document.header
    if header is None:
        return True
    if header.custom["kind"] in _NEVER_A_FULL_TEXT:
        return False
    return is_only_a_link(entry) or not header.title or not plainly_different(entry, header)


def complete_entry(entry: Record, document: HeldDocument) -> Record | None:
    """The record to match for an entry that says too little by itself; else None."""
    paper = document.paper
    if paper is None or not is_only_a_link(entry):
        return None
    if entry.title and not plainly_different(entry, paper):
        completed, _ = merge_records([entry, paper], [PAPER_WEIGHT, 1.0])
    else:
        completed = replace(paper, year=paper.year or entry.year)
    return replace(completed, raw=entry.raw, pdf=entry.pdf, custom={})


def is_only_a_link(entry: Record) -> bool:
    has_names = entry.editors or len(entry.authors) > ("authors" in entry.inferred)
    return not entry.title or not (has_names or entry.container or entry.publisher)


def supplement(work: Record, document: HeldDocument) -> Record | None:
    """What a full text may add to its work's record."""
    if (paper := document.paper) is None:
        return None
    relation = compare(work, paper).relation
    if relation is Relation.SAME:
        # The licence is the file's, and stays with the item.
        return replace(paper, type="document", license="", custom={})
    if relation is Relation.DIFFERENT:
        return None
    # Another version's DOI, venue and year are not this work's.
    return Record(
        abstract=paper.abstract,
        keywords=paper.keywords,
        language=paper.language,
        confidence=paper.confidence,
        field_confidence=paper.field_confidence,
    )


def admit_documents(connection: Connection, limit: int) -> bool:
    """Wake the entries that link to new documents, and give unlinked papers a sighting.

    Returns whether there were any.
    """
    query = select(documents).where(documents.c.pending).order_by(documents.c.url_key).limit(limit)
    rows = connection.execute(query).all()
    if not rows:
        return False
    keys = [row.url_key for row in rows]
    queue_files(connection, {row.sha256 for row in rows})
    held = load_documents(connection, keys)
    linking = among(connection, sightings.c.link_key, links_leading_to(connection, held))
    connection.execute(sightings.update().where(linking), {"pending": True})
    entries = select(sightings.c.link_key).where(linking, sightings.c.kind == SightingKind.LIST)
    reached = follow_links(connection, set(connection.scalars(entries)))
    listed = {held[key].sha256 for key in reached.values() if key in held}
    unlisted = [
        NewSighting(provenance_of(row), paper.title, replace(paper, pdf=row.url, custom={}))
        for row in rows
        if (paper := held[row.url_key].paper) and row.sha256 not in listed and not row.gone
    ]
    write_sightings(connection, SightingKind.PAPER, unlisted)
    connection.execute(
        documents.update().where(among(connection, documents.c.url_key, keys)), {"pending": False}
    )
    return True
