"""The references of held papers, and the works that they resolve to.

References belong to a file. The citing work is whichever has that file as an item.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
    UniqueConstraint,
)

from harvester.catalogue.schema.base import Json, Serial, metadata

# Files whose references have yet to be resolved.
unresolved_files = Table(
    "unresolved_files",
    metadata,
    Column("sha256", String(64), ForeignKey("files.sha256", ondelete="CASCADE"), primary_key=True),
)

file_references = Table(
    "file_references",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("sha256", String(64), ForeignKey("files.sha256", ondelete="CASCADE"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("record", Json, nullable=False),
    UniqueConstraint("sha256", "position"),
)

# Blocking keys, by which a work that arrives later finds the references to it.
reference_keys = Table(
    "reference_keys",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column(
        "reference_id",
        Serial,
        ForeignKey("file_references.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    sqlite_with_rowid=False,
)

# Every work that a reference fits. It is `linked` to the best, unless two fit equally; the
# others are kept for the day when one of them merges or retires.
reference_fits = Table(
    "reference_fits",
    metadata,
    Column(
        "reference_id",
        Serial,
        ForeignKey("file_references.id", ondelete="CASCADE"),
        primary_key=True,
    ),
    Column("work_id", String(16), ForeignKey("works.id"), primary_key=True, index=True),
    Column("linked", Boolean, nullable=False),
)
