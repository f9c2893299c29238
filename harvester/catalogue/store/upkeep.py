"""Looking after the database as a whole: copying it, compacting it, and its pointers to WARCs."""

from collections.abc import Mapping
from pathlib import Path

from sqlalchemy import Connection, Table, func, select

from harvester.catalogue.schema import whole_schema
from harvester.catalogue.schema.evidence import documents, files, sightings
from harvester.catalogue.store.database import Catalogue, CatalogueError
from harvester.catalogue.store.sql import insert_rows, update_rows

_ROWS_AT_ONCE = 2000
_NO_WARC = {column.name: None for column in documents.c if column.name.startswith("warc_")}


def copy_catalogue(source: Catalogue, destination: Catalogue) -> int:
    """Copy one moment's state into an empty catalogue, all or nothing. Returns the rows copied."""
    tables = whole_schema().sorted_tables
    copied = 0
    with source.reading() as reader, destination.writing() as writer:
        if any(writer.execute(select(table).limit(1)).first() for table in tables):
            raise CatalogueError(f"{destination.name}: this catalogue is not empty")
        for table in tables:
            rows = reader.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE))
            for batch in rows.mappings().partitions():
                insert_rows(writer, table, [dict(row) for row in batch])
                copied += len(batch)
            _continue_numbering(writer, table)
    return copied


def _continue_numbering(connection: Connection, table: Table) -> None:
    column = table.autoincrement_column
    if column is not None and connection.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))


def file_names(catalogue: Catalogue) -> list[str]:
    with catalogue.reading() as connection:
        return list(connection.scalars(select(files.c.name)))


def compact(catalogue: Catalogue) -> None:
    """Make deleted rows leave the disk, and not merely the tables."""
    if catalogue.path:
        # FTS5 keeps the terms of deleted rows until the parts of its index are merged.
        with catalogue.writing() as connection:
            connection.exec_driver_sql("INSERT INTO search_index (search_index) VALUES ('rebuild')")
    statements = ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"] if catalogue.path else ["VACUUM"]
    with catalogue.outside_transaction() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def move_warc_pointers(catalogue: Catalogue, path: Path, moved: Mapping[int, int]) -> None:
    """The file was rewritten, or deleted. Records that are not in `moved` no longer exist."""
    with catalogue.writing() as connection:
        for table in (sightings, documents):
            (key,) = table.primary_key
            query = select(key, table.c.warc_offset).where(table.c.warc_path == str(path))
            found = connection.execute(query).all()
            kept = [{key.name: id_, "warc_offset": moved[at]} for id_, at in found if at in moved]
            lost = [{key.name: id_, **_NO_WARC} for id_, at in found if at not in moved]
            update_rows(connection, table, key.name, kept)
            update_rows(connection, table, key.name, lost)
