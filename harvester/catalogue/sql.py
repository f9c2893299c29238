"""Statements that SQLite and PostgreSQL spell differently, or that need batching."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Insert,
    Table,
    any_,
    bindparam,
    func,
    literal,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

Values = Mapping[str, Any]


def among(
    connection: Connection, column: ColumnElement[Any], values: Collection[Any]
) -> ColumnElement[bool]:
    """`column IN values` as one parameter, since databases limit how many there may be."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), ARRAY(column.type)))
    elements = func.json_each(json.dumps(list(values))).table_valued("value")
    return column.in_(select(elements.c.value))


def insert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def upsert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Insert, or where the primary key exists, set the other columns that the rows name."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table, tuple(rows[0])), rows)


@cache
def _upsert(dialect: str, table: Table, columns: tuple[str, ...]) -> Insert:
    insert = (postgresql if dialect == "postgresql" else sqlite).insert(table)
    keys = [column.name for column in table.primary_key]
    if changes := {name: insert.excluded[name] for name in columns if name not in keys}:
        statement: Insert = insert.on_conflict_do_update(index_elements=keys, set_=changes)
    else:
        statement = insert.on_conflict_do_nothing()
    return statement


def update_rows(connection: Connection, table: Table, key: str, rows: Sequence[Values]) -> None:
    """Set the other columns of each row, found by its column `key`."""
    if rows:
        connection.execute(
            table.update().where(table.c[key] == bindparam("wanted_key")),
            [
                {"wanted_key" if name == key else name: value for name, value in row.items()}
                for row in rows
            ],
        )
