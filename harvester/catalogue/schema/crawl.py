"""What live crawls remember. Emptying these tables costs requests, never publications."""

from sqlalchemy import BigInteger, Column, Float, Integer, LargeBinary, Table, Text

from harvester.catalogue.schema.base import HarvestedText, Json, UtcTime, metadata

# The last reading of each URL, kept from night to night.
crawl_visits = Table(
    "crawl_visits",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("site", Text, nullable=False, index=True),
    Column("url", Text, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("reader", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("etag", HarvestedText, nullable=False),
    Column("last_modified", HarvestedText, nullable=False),
    Column("outlook", LargeBinary, nullable=False),
)

# The targets of each unfinished crawl. `done_until` is null while a target waits.
crawl_frontier = Table(
    "crawl_frontier",
    metadata,
    Column("crawl", BigInteger, primary_key=True),
    Column("key", BigInteger, primary_key=True),
    Column("url", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("score", Float, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("trail", Json, nullable=False),
    Column("done_until", UtcTime),
)
