"""Persons, the staff list, and what is known of whole lists. All but `staff` is derived."""

from enum import IntEnum

from sqlalchemy import BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table

from harvester.catalogue.schema.base import HarvestedText, Json, metadata


class ListState(IntEnum):
    SETTLED = 0
    TO_JUDGE = 1  # What other lists say of its people has changed.
    TO_READ = 2  # It has changed itself.


list_standings = Table(
    "list_standings",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("state", Integer, nullable=False, index=True),
    # The person whose page it is: a name in CSL-JSON.
    Column("owner", Json),
    # The mean of its entries'.
    Column("ownership", Float),
    Column("domain", HarvestedText),
    Column("is_plainly_own", Boolean),
    Index(None, "domain", "is_plainly_own"),
)

# `is_member`: the list shows that this name publishes here.
list_names = Table(
    "list_names",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("name_key", HarvestedText, primary_key=True),
    Column("is_member", Boolean, nullable=False),
    Index(None, "name_key", "is_member", "url_key"),
)

list_units = Table(
    "list_units",
    metadata,
    Column("url_key", BigInteger, primary_key=True, autoincrement=False),
    Column("unit", HarvestedText, primary_key=True, index=True),
)

# An id that is `merged_into` another still resolves.
persons = Table(
    "persons",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("merged_into", String(16), index=True),
    Column("name", Json, nullable=False),
    Column("name_key", HarvestedText, nullable=False, index=True),
    Column("orcid", String(19), nullable=False),
    Column("gnd", String(16), nullable=False),
)

# Who each row of `work_authors` is. Unlike those rows, these outlast a change of the work until
# their name is settled anew, and so carry the persons' ids over.
authorships = Table(
    "authorships",
    metadata,
    Column("name_key", HarvestedText, primary_key=True),
    Column("work_id", String(16), primary_key=True, index=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("name", HarvestedText, nullable=False),
    Column("person_id", String(16), nullable=False, index=True),
    # An author, or an editor of a work without authors.
    Column("is_maker", Boolean, nullable=False),
    # Whether the person's identifiers may go out with the work.
    Column("is_firm", Boolean, nullable=False),
)

unsettled_names = Table(
    "unsettled_names", metadata, Column("name_key", HarvestedText, primary_key=True)
)

# The staff list as it was last read. The rows of one person share an `identity`.
staff = Table(
    "staff",
    metadata,
    Column("key", String(32), primary_key=True),
    Column("identity", String(32), nullable=False, index=True),
    Column("name", Json, nullable=False),
    Column("name_key", HarvestedText, nullable=False, index=True),
    Column("orcid", String(19), nullable=False),
    Column("gnd", String(16), nullable=False),
    Column("first_year", Integer),
    Column("last_year", Integer),
    Column("person_id", String(16), index=True),
)

# `rank` is 0 for the widest.
staff_units = Table(
    "staff_units",
    metadata,
    Column("staff_key", String(32), ForeignKey("staff.key", ondelete="CASCADE"), primary_key=True),
    Column("rank", Integer, primary_key=True, autoincrement=False),
    Column("unit", HarvestedText, nullable=False, index=True),
)
