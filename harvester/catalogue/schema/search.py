"""The terms of each work, and the full-text index that the database keeps over them."""

from typing import Any

from sqlalchemy import BigInteger, Column, Connection, ForeignKey, Table, Text, event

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

_ADD = """
    INSERT INTO search_index (rowid, title, authors, keywords, abstract)
    VALUES (new.number, new.title, new.authors, new.keywords, new.abstract);"""
_REMOVE = """
    INSERT INTO search_index (search_index, rowid, title, authors, keywords, abstract)
    VALUES ('delete', old.number, old.title, old.authors, old.keywords, old.abstract);"""
_STATEMENTS = {
    "sqlite": (
        # The terms are folded already, and this tokenizer leaves all but ASCII alone.
        """CREATE VIRTUAL TABLE search_index USING fts5 (
            title, authors, keywords, abstract,
            content = work_terms, content_rowid = number, tokenize = ascii)""",
        f"CREATE TRIGGER search_index_insert AFTER INSERT ON work_terms BEGIN {_ADD} END",
        f"CREATE TRIGGER search_index_update AFTER UPDATE ON work_terms BEGIN {_REMOVE}{_ADD} END",
        f"CREATE TRIGGER search_index_delete AFTER DELETE ON work_terms BEGIN {_REMOVE} END",
    ),
    "postgresql": (
        """ALTER TABLE work_terms ADD COLUMN search_index tsvector GENERATED ALWAYS AS (
            setweight(to_tsvector('simple', title), 'A') ||
            setweight(to_tsvector('simple', authors), 'B') ||
            setweight(to_tsvector('simple', keywords), 'C') ||
            setweight(to_tsvector('simple', abstract), 'D')) STORED""",
        "CREATE INDEX search_index_gin ON work_terms USING gin (search_index)",
    ),
}


def create_search_index(connection: Connection) -> None:
    """What the metadata cannot express. The names of all its parts start with `search_index`."""
    for statement in _STATEMENTS[connection.dialect.name]:
        connection.exec_driver_sql(statement)


@event.listens_for(work_terms, "after_create")
def _create_with_table(_: Table, connection: Connection, **__: Any) -> None:
    create_search_index(connection)
