"""What is remembered of outside services between runs."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, String, Table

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

authority_answers = Table(
    "authority_answers",
    metadata,
    # The SHA-256 of the request's URL.
    Column("key", String(64), primary_key=True),
    Column("fetched", UtcTime, nullable=False),
    Column("works", Json, nullable=False),
)

# The works that OpenAlex ascribes to the institution, by its id for them.
institution_works = Table(
    "institution_works",
    metadata,
    Column("id", HarvestedText, primary_key=True),
    Column("ror", String(32), nullable=False),
    Column("fetched", UtcTime, nullable=False),
    Column("year", Integer),
    Column("record", Json, nullable=False),
    Column("work_id", String(16)),
)
