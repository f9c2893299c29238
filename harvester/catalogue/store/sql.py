"""Statements that SQLite and PostgreSQL spell differently, or that need batching."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Dialect,
    Insert,
    Table,
    Update,
    any_,
    bindparam,
    func,
    literal,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite

Values = Mapping[str, Any]

_WANTED = "wanted_key"


def among(
    connection: Connection, column: ColumnElement[Any], values: Collection[Any]
) -> ColumnElement[bool]:
    """`column IN values` as one parameter, since databases limit how many there may be."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), ARRAY(column.type)))
    elements = func.json_each(json.dumps(list(values))).table_valued("value")
    return column.in_(select(elements.c.value))


def insert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    _write(connection, _insert(table), rows)


def upsert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Insert, or where the primary key exists, set the other columns that the rows name."""
    if rows:
        _write(connection, _upsert(connection.dialect.name, table, tuple(rows[0])), rows)


def update_rows(connection: Connection, table: Table, key: str, rows: Sequence[Values]) -> None:
    """Set the other columns of each row, found by its column `key`."""
    renamed = [{**row, _WANTED: row[key]} for row in rows]
    for row in renamed:
        del row[key]
    _write(connection, _update(table, key), renamed)


@cache
def _insert(table: Table) -> Insert:
    return table.insert()


@cache
def _update(table: Table, key: str) -> Update:
    return table.update().where(table.c[key] == bindparam(_WANTED))


@cache
def _upsert(dialect: str, table: Table, columns: tuple[str, ...]) -> Insert:
    insert = (postgresql if dialect == "postgresql" else sqlite).insert(table)
    keys = [column.name for column in table.primary_key]
    if changes := {name: insert.excluded[name] for name in columns if name not in keys}:
        statement: Insert = insert.on_conflict_do_update(index_elements=keys, set_=changes)
    else:
        statement = insert.on_conflict_do_nothing()
    return statement


def _write(connection: Connection, statement: Insert | Update, rows: Sequence[Values]) -> None:
    if not rows:
        return
    if connection.dialect.name == "postgresql":
        connection.execute(statement, rows)
        return
    # SQLAlchemy converts row by row, which takes as long as SQLite needs to store them.
    sql, converters = _compile(connection.dialect, statement, tuple(rows[0]))
    columns = []
    for name, convert in converters:
        values = list(map(itemgetter(name), rows))
        if convert and len(set(map(id, values))) == 1:
            values = [convert(values[0])] * len(rows)
        elif convert:
            values = list(map(convert, values))
        columns.append(values)
    connection.exec_driver_sql(sql, list(zip(*columns, strict=True)))


@lru_cache(maxsize=256)
def _compile(
    dialect: Dialect, statement: Insert | Update, names: tuple[str, ...]
) -> tuple[str, list[tuple[str, Callable[[Any], Any] | None]]]:
    """The SQL, and for each of its placeholders a name and how its value is converted."""
    compiled = statement.compile(dialect=dialect, column_keys=list(names), for_executemany=True)
    return compiled.string, [
        (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
        for name in compiled.positiontup or ()
    ]
