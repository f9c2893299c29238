"""What was found: pages, sightings, documents and files. Works are derived from these.

Columns named `*_key` hold `url_key` of a URL. `pending` marks what merging has yet to see.
"""

from enum import StrEnum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    false,
    true,
)

from harvester.catalogue.schema.base import HarvestedText, Json, Serial, UtcTime, metadata


class SightingKind(StrEnum):
    LIST = "list"
    PAPER = "paper"  # The header of a paper that no list links.
    IMPORT = "import"
    OAI = "oai"
    CROSSREF = "crossref"
    DATACITE = "datacite"
    OPENALEX = "openalex"

    @property
    def is_authority(self) -> bool:
        """It completes works, but is no evidence that the university has one."""
        return self in (SightingKind.CROSSREF, SightingKind.DATACITE, SightingKind.OPENALEX)

    MISCUT = "miscut"  # An entry that a reviewer has joined or cut. It is no evidence.

    @property
    def is_harvested(self) -> bool:
        """Found on the university's pages, as opposed to taken from another database."""
        return self in (SightingKind.LIST, SightingKind.PAPER)


def _provenance_columns() -> list[Column[Any]]:
    return [
        Column("url", HarvestedText, nullable=False),
        Column("site", HarvestedText, nullable=False),
        Column("first_seen", UtcTime, nullable=False),
        Column("last_seen", UtcTime, nullable=False),
        Column("gone", Boolean, nullable=False),
        Column("warc_path", HarvestedText),
        Column("warc_offset", BigInteger),
        Column("warc_record_id", HarvestedText),
        Column("warc_time", UtcTime),
        Column("warc_digest", HarvestedText),
    ]


# Pages that have, or once had, a list.
pages = Table(
    "pages",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("url", HarvestedText, nullable=False),
    Column("site", HarvestedText, nullable=False, index=True),
    Column("title", HarvestedText, nullable=False),
    Column("entries", Integer, nullable=False),
    Column("last_seen", UtcTime, nullable=False),
    # Why its entries wait: its newest archived capture is "noindex", or says it was "removed".
    Column("withheld", String(16)),
)

sightings = Table(
    "sightings",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", String(32), nullable=False, unique=True),
    Column("kind", String(16), nullable=False),
    Column("url_key", BigInteger, nullable=False, index=True),
    *_provenance_columns(),
    Column("position", Integer, nullable=False),
    Column("text", HarvestedText, nullable=False),
    Column("hit", Json),
    Column("record", Json, nullable=False),
    Column("parser_version", String(64), nullable=False),
    # Whether this is a record of the archive system that we deliver to.
    Column("holding", Boolean, nullable=False),
    # The entry's link to its full text or landing page, and the document accepted for it.
    Column("link_key", BigInteger, index=True),
    Column("document_key", BigInteger, index=True),
    # The record that is matched, if a paper had to supply what the entry lacks.
    Column("completed_record", Json),
    # The start of the title: merging in this order brings duplicates into one batch.
    Column("merge_order", HarvestedText, nullable=False),
    Column("pending", Boolean, nullable=False),
    Column("work_id", String(16), ForeignKey("works.id")),
    # Of a list's entry: the probability that it is the institution's own.
    Column("ownership", Float),
    Index(None, "site", "work_id"),
    # Rows are wide. Settling persons reads a work's own lists from this index alone.
    Index(None, "work_id", "ownership", "url_key"),
)
# SQLite uses a partial index only for a query that repeats its condition word for word.
IS_PENDING = sightings.c.pending == true()
Index(
    "ix_sightings_pending",
    sightings.c.merge_order,
    sightings.c.key,
    sqlite_where=IS_PENDING,
    postgresql_where=IS_PENDING,
)

blocking_keys = Table(
    "blocking_keys",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column(
        "sighting_id",
        Serial,
        ForeignKey("sightings.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    sqlite_with_rowid=False,
)

files = Table(
    "files",
    metadata,
    Column("sha256", String(64), primary_key=True),
    Column("name", String(96), nullable=False),
    Column("media_type", String(128), nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("paper", Json, nullable=False),
    # The paper's header as a record, apart, because merging needs nothing else.
    Column("record", Json),
    # An earlier release found a licence in it, which must be read again before anything goes out.
    Column("outdated", Boolean, nullable=False, server_default=false()),
)

# The file last seen at each URL.
documents = Table(
    "documents",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    *_provenance_columns(),
    Column("sha256", String(64), ForeignKey("files.sha256"), nullable=False, index=True),
    Column("pending", Boolean, nullable=False, index=True),
)

# Redirects and landing pages, by which a link reaches a document.
redirects = Table(
    "redirects",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("target_key", BigInteger, nullable=False, index=True),
)

# The entries' links whose file is still to come, as after a 503 or a timeout.
unavailable_links = Table(
    "unavailable_links",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("url", HarvestedText, nullable=False),
    Column("since", UtcTime, nullable=False),
    Column("reason", HarvestedText, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", String(32), nullable=False),
    Column("started", UtcTime, nullable=False),
    Column("finished", UtcTime),
    Column("summary", Json),
)

# The archives that nightly runs have read.
replayed_archives = Table(
    "replayed_archives",
    metadata,
    Column("path", HarvestedText, primary_key=True),
    Column("size", BigInteger, nullable=False),
)

# What `forget` keeps out.
exclusions = Table(
    "exclusions",
    metadata,
    Column("kind", String(16), primary_key=True),
    Column("value", HarvestedText, primary_key=True),
    Column("added", UtcTime, nullable=False),
)
