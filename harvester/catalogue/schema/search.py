"""The terms of each work.

The database keeps a full-text index over them, which the metadata cannot express: the first
migration creates it, and the names of all its parts start with `search_index`.
"""

from sqlalchemy import BigInteger, Column, ForeignKey, Table, Text

from harvester.catalogue.schema.base import Serial, metadata

FIELDS = ("title", "authors", "keywords", "abstract")

# Terms are separated by spaces. A retired work keeps an empty row, so that `revision`, which
# counts writes to the whole table, tells a reader all that has changed since it last looked.
work_terms = Table(
    "work_terms",
    metadata,
    Column("number", Serial, ForeignKey("works.number"), primary_key=True, autoincrement=False),
    Column("revision", BigInteger, nullable=False, index=True),
    *(Column(name, Text, nullable=False) for name in FIELDS),
)
