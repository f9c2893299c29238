"""Statements that SQLite and PostgreSQL spell differently, or that need batching."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ARRAY,
    BindParameter,
    Column,
    ColumnElement,
    Connection,
    CursorResult,
    Delete,
    Executable,
    FromClause,
    Insert,
    Row,
    Select,
    Table,
    Text,
    Update,
    any_,
    bindparam,
    func,
    select,
    type_coerce,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.operators import custom_op

from harvester.catalogue.schema.base import Json

Values = Mapping[str, Any]
Rows = Sequence[Row[*tuple[Any, ...]]]

_IN = custom_op[bool]("IN", is_comparison=True)
_SQLITE = sqlite.dialect()
_WANTED = "wanted_key"
_json_with = cache(Json)


def among(
    connection: Connection, column: ColumnElement[Any], values: Collection[Any]
) -> ColumnElement[bool]:
    """`column IN values` as one parameter, since databases limit how many there may be."""
    dialect = connection.dialect.name
    return _among(dialect, column, None, _as_array(dialect, values))


def rows_with(
    connection: Connection, column: Column[Any], values: Collection[Any], *names: str
) -> Rows:
    """The named columns, or else all, of the rows that have one of the values in `column`."""
    return rows_of(connection, _select(column.table, names), column, values)


def rows_of(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    column: ColumnElement[Any],
    values: Collection[Any],
) -> Rows:
    """The same for a query, which should be a constant: building one costs more than running it."""
    return _execute_among(connection, query, column, values).all() if values else ()


def delete_rows(connection: Connection, column: Column[Any], values: Collection[Any]) -> None:
    if values:
        _execute_among(connection, _delete(column.table), column, values)


def _execute_among(
    connection: Connection,
    statement: Select[*tuple[Any, ...]] | Delete,
    column: ColumnElement[Any],
    values: Collection[Any],
) -> CursorResult[*tuple[Any, ...]]:
    dialect = connection.dialect.name
    return connection.execute(
        _narrowed(dialect, statement, column), {_WANTED: _as_array(dialect, values)}
    )


@lru_cache(maxsize=256)
def _narrowed(
    dialect: str, statement: Select[*tuple[Any, ...]] | Delete, column: ColumnElement[Any]
) -> Executable:
    return statement.where(_among(dialect, column, _WANTED, None))


def _among(
    dialect: str, column: ColumnElement[Any], name: str | None, array: Any
) -> ColumnElement[bool]:
    if dialect == "postgresql":
        return column == any_(bindparam(name, array, ARRAY(column.type), unique=not name))
    return column.operate(_IN, _Elements(name, array, Text, unique=not name))


def _as_array(dialect: str, values: Collection[Any]) -> list[Any] | str:
    return list(values) if dialect == "postgresql" else json.dumps(list(values))


class _Elements(BindParameter[str]):
    """Those of a JSON array. Building this subquery from its parts takes ten times as long."""

    inherit_cache = True


@compiles(_Elements)
def _select_elements(elements: _Elements, compiler: SQLCompiler, **options: Any) -> str:
    array = compiler.visit_bindparam(elements, **options)  # type: ignore[no-untyped-call]
    return f"(SELECT value FROM json_each({array}))"


def only_keys(column: Column[Any], *keys: str) -> ColumnElement[Any]:
    """A column of JSON objects, without their other keys."""
    return type_coerce(column, _json_with(keys)).label(column.name)


def count_rows(connection: Connection, source: FromClause, *conditions: ColumnElement[bool]) -> int:
    query = select(func.count()).select_from(source).where(*conditions)
    return connection.execute(query).scalar_one()


def first_batch(connection: Connection, query: Select[Any, Any], size: int) -> list[Any]:
    """The query gives keys with their sizes. Returns the first, up to `size` but at least one."""
    keys: list[Any] = []
    with connection.execute(query.limit(size)) as rows:
        for key, cost in rows:
            if (size := size - max(cost, 1)) < 0 and keys:
                break
            keys.append(key)
    return keys


def insert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    _write(connection, _insert(table), _columns(rows))


def insert_tuples(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Each with a value for every column, in the table's order."""
    if rows:
        columns = dict(zip(table.c.keys(), zip(*rows, strict=True), strict=True))
        _write(connection, _insert(table), columns)


def upsert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Insert, or where the primary key exists, set the other columns that the rows name."""
    if rows:
        _write(connection, _upsert(connection.dialect.name, table, tuple(rows[0])), _columns(rows))


def update_rows(connection: Connection, table: Table, key: str, rows: Sequence[Values]) -> None:
    """Set the other columns of each row, found by its column `key`."""
    if columns := _columns(rows):
        columns[_WANTED] = columns.pop(key)
        _write(connection, _update(table, key), columns)


def _columns(rows: Sequence[Values]) -> dict[str, Sequence[Any]]:
    return {name: list(map(itemgetter(name), rows)) for name in rows[0]} if rows else {}


@cache
def _select(table: Table, names: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    return select(*(table.c[name] for name in names or table.c.keys()))


@cache
def _delete(table: Table) -> Delete:
    return table.delete()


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


def _write(
    connection: Connection, statement: Insert | Update, columns: Mapping[str, Sequence[Any]]
) -> None:
    if not columns:
        return
    if connection.dialect.name == "postgresql":
        rows = zip(*columns.values(), strict=True)
        connection.execute(statement, [dict(zip(columns, row, strict=True)) for row in rows])
        return
    # SQLAlchemy converts row by row, which takes as long as SQLite needs to store them.
    sql, converters = _compile(statement, tuple(columns))
    converted = [_converted(columns[name], convert) for name, convert in converters]
    connection.exec_driver_sql(sql, list(zip(*converted, strict=True)))


def _converted(values: Sequence[Any], convert: Callable[[Any], Any] | None) -> Sequence[Any]:
    if not convert:
        return values
    if values[0] is values[-1] and len(set(map(id, values))) == 1:
        return [convert(values[0])] * len(values)
    return list(map(convert, values))


@lru_cache(maxsize=256)
def _compile(
    statement: Insert | Update, names: tuple[str, ...]
) -> tuple[str, list[tuple[str, Callable[[Any], Any] | None]]]:
    """The SQL, and for each of its placeholders a name and how its value is converted."""
    compiled = statement.compile(dialect=_SQLITE, column_keys=list(names), for_executemany=True)
    return compiled.string, [
        (name, compiled.binds[name].type.dialect_impl(_SQLITE).bind_processor(_SQLITE))
        for name in compiled.positiontup or ()
    ]
