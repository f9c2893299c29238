"""What the lists say about venues, and what ties today's sightings to earlier works."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, String, Table

from harvester.catalogue.schema.base import HarvestedText, Json, Serial, metadata

# An entry that prints a name and its acronym has a row for each; `is_own` marks the name's.
# `ballot` is a hash of the name and the page, which has one vote however often it prints the name.
venue_mentions = Table(
    "venue_mentions",
    metadata,
    Column("ballot", BigInteger, primary_key=True, autoincrement=False),
    Column(
        "sighting_id",
        Serial,
        ForeignKey("sightings.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    Column("name", HarvestedText, nullable=False, index=True),
    Column("is_own", Boolean, nullable=False),
    Column("acronym", HarvestedText, nullable=False),
    Column("type", String(32), nullable=False),
    Column("is_stated", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# The mentions, counted: under "stated", "guessed" and "acronym", the pages for each value.
venue_votes = Table(
    "venue_votes",
    metadata,
    Column("name", HarvestedText, primary_key=True),
    Column("votes", Json, nullable=False),
)

# A sighting once belonged to this work, or took over some of the text of its entry.
former_works = Table(
    "former_works",
    metadata,
    Column("sighting_id", Serial, ForeignKey("sightings.id", ondelete="CASCADE"), primary_key=True),
    Column("work_id", String(16), ForeignKey("works.id"), primary_key=True, index=True),
)

# Pages whose entries an earlier release cut. A migration fills it when the reader has changed.
outdated_pages = Table(
    "outdated_pages",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
)
