"""Statements that SQLite and PostgreSQL spell differently, or that need batching."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from msgspec.json import encode
from sqlalchemy import (
    ARRAY,
    BindParameter,
    Column,
    ColumnElement,
    Connection,
    FromClause,
    Insert,
    Select,
    Table,
    Text,
    Update,
    any_,
    bindparam,
    func,
    literal,
    select,
    type_coerce,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.operators import custom_op

from harvester.catalogue.schema.base import Json

Values = Mapping[str, Any]

_IN = custom_op[bool]("IN", is_comparison=True)
_SQLITE = sqlite.dialect()
_WANTED = "wanted_key"
_json_with = cache(Json)


def among(
    connection: Connection, column: ColumnElement[Any], values: Collection[Any]
) -> ColumnElement[bool]:
    """`column IN values` as one parameter, since databases limit how many there may be."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), ARRAY(column.type)))
    return column.operate(_IN, _Elements(None, encode(list(values)).decode(), Text, unique=True))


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
