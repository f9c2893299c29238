"""What is remembered of outside services between runs."""

from sqlalchemy import BigInteger, Boolean, Column, String, Table

from harvester.catalogue.schema.base import HarvestedText, Json, UtcTime, metadata

# One row for each repository, or set of one, that has been read to its end.
oai_checkpoints = Table(
    "oai_checkpoints",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("metadata_prefix", HarvestedText, nullable=False),
    Column("holding", Boolean, nullable=False),
    # When the last complete harvest began, by the repository's clock.
    Column("response_date", UtcTime),
    # When the whole list was last read, by ours.
    Column("last_full", UtcTime, nullable=False),
)

crossref_answers = Table(
    "crossref_answers",
    metadata,
    # The SHA-256 of the request's URL.
    Column("key", String(64), primary_key=True),
    Column("fetched", UtcTime, nullable=False),
    Column("works", Json, nullable=False),
)
