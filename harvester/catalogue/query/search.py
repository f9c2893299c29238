"""Full-text search over title, authors, keywords and abstract.

A query has no syntax. It is cut into terms as the works are, and a work must have them all,
each in one of its forms.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Subquery,
    column,
    false,
    func,
    literal_column,
    select,
    table,
)

from citation_styles import Record
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.terms import record_terms, split_terms
from harvester.catalogue.query.word_forms import WordForms, forms_of
from harvester.catalogue.schema.search import FIELDS, work_terms
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, count_rows, rows_of, upsert_rows
from harvester.core.errors import UsageError

MAX_QUERY_LENGTH = 1000

_EVERY_WORK = Selection()
_FIELD_WEIGHTS = {"title": 1.0, "authors": 0.8, "keywords": 0.5, "abstract": 0.1}
# At this scale BM25 counts a word of the abstract once.
_BM25_SCALE = 10
_DIVIDED_BY_LOG_LENGTH = 1
# All rows in one statement, since SQLite's index writes a segment for each statement.
_UPSERT_TERMS = f"""
    INSERT INTO work_terms ({", ".join(work_terms.c.keys())})
    SELECT {", ".join(f"json_extract(value, '$.{column.name}')" for column in work_terms.c)}
    FROM json_each(?) WHERE true ON CONFLICT (number)
    DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in ("revision", *FIELDS))}
"""
_STORED_TERMS = (
    select(*works.c["id", "number"], *work_terms.c[*FIELDS])
    .outerjoin(work_terms)
    .order_by(works.c.number)
)
_fts = table("search_index", column("rowid"))
_index: ColumnElement[Any] = literal_column("search_index")


@dataclass(frozen=True, slots=True)
class Match:
    """A work that was found. `record.id` is its id; a higher `score` is a better match."""

    record: Record
    score: float


def search_works(
    catalogue: Catalogue,
    query: str,
    selection: Selection = _EVERY_WORK,
    offset: int = 0,
    limit: int | None = None,
) -> list[Match]:
    """Best first. Scores can be compared within one search only."""
    with catalogue.reading() as connection:
        page = best_first(connection, query, selection.conditions(connection))
        scores = dict(connection.execute(page.offset(offset).limit(limit)).all())
        return load_matches(connection, scores)


def count_matches(catalogue: Catalogue, query: str, selection: Selection = _EVERY_WORK) -> int:
    with catalogue.reading() as connection:
        conditions = [matches(connection, query), *selection.conditions(connection)]
        return count_rows(connection, works, *conditions)


def matches(connection: Connection, query: str) -> ColumnElement[bool]:
    """A condition on the table `works`, for counting and for other orders than by score."""
    found = _search(connection, query)
    return works.c.number.in_(found.with_only_columns(found.selected_columns.number))


def ranked_matches(connection: Connection, query: str) -> Subquery:
    """The columns `number`, to join with that of `works`, and `score`."""
    return _search(connection, query).subquery("found")


def best_first(
    connection: Connection, query: str, conditions: Iterable[ColumnElement[bool]]
) -> Select[Any, Any]:
    """The `number` and `score` of the matching works that meet the conditions, in order."""
    found = ranked_matches(connection, query)
    # A join would read each match's wide row, where this reads an index. Without the sum,
    # SQLite would run the search once for every work.
    selected = select(works.c.number).where(matches(connection, query), *conditions)
    is_selected = (found.c.number + 0).in_(selected)
    return select(found).where(is_selected).order_by(found.c.score.desc(), found.c.number)


def load_matches(connection: Connection, scores: Mapping[int, float]) -> list[Match]:
    """The works with these numbers, in the order given."""
    query = select(*works.c["number", "record"]).where(among(connection, works.c.number, scores))
    records: dict[int, Any] = dict(connection.execute(query).all())
    return [Match(Record.from_csl(records[number]), score) for number, score in scores.items()]


def _search(connection: Connection, query: str) -> Select[Any, Any]:
    if len(query) > MAX_QUERY_LENGTH:
        raise UsageError(f"query: longer than {MAX_QUERY_LENGTH:,} characters")
    terms = list(dict.fromkeys(split_terms(query)))
    if not terms:
        return select(work_terms.c.number, literal_column("0.0").label("score")).where(false())
    words = forms_of(connection, terms)
    if connection.dialect.name == "postgresql":
        return _search_postgresql(words)
    return _search_sqlite(words)


def _search_sqlite(words: list[WordForms]) -> Select[Any, Any]:
    score = -func.bm25(_index, *(_BM25_SCALE * _FIELD_WEIGHTS[name] for name in FIELDS))
    choices = (
        [f'"{word.term}"', *(f'- authors : "{other}"' for other in word.others)]
        + [f'- authors : "{word.term}"*'] * word.may_go_on
        for word in words
    )
    wanted = " AND ".join(f"({' OR '.join(forms)})" for forms in choices)
    return select(_fts.c.rowid.label("number"), score.label("score")).where(
        _index.bool_op("MATCH")(wanted)
    )


def _search_postgresql(words: list[WordForms]) -> Select[Any, Any]:
    weights = ",".join(str(_FIELD_WEIGHTS[name]) for name in reversed(FIELDS))
    # Authors have the weight B.
    choices = [
        " | ".join(
            [f"'{word.term}'", *(f"'{other}':ACD" for other in word.others)]
            + [f"'{word.term}':*ACD"] * word.may_go_on
        )
        for word in words
    ]
    simple: ColumnElement[str] = literal_column("'simple'")
    wanted = func.to_tsquery(simple, " & ".join(f"({forms})" for forms in choices))
    # For terms joined by AND, ts_rank measures how near they are; for OR, how often they occur.
    each = func.to_tsquery(simple, " | ".join(choices))
    score = func.ts_rank(literal_column(f"'{{{weights}}}'"), _index, each, _DIVIDED_BY_LOG_LENGTH)
    return select(work_terms.c.number, score.label("score")).where(_index.bool_op("@@")(wanted))


def store_terms(connection: Connection, records: Mapping[str, Record]) -> None:
    """Index the works with these ids. One whose terms are as before is not touched."""
    revision = terms_revision(connection) + 1
    rows = []
    for work_id, number, *old in rows_of(connection, _STORED_TERMS, works.c.id, records):
        terms = record_terms(records[work_id])
        if [terms[name] for name in FIELDS] != old:
            rows.append({"number": number, "revision": revision, **terms})
    if connection.dialect.name == "postgresql":
        upsert_rows(connection, work_terms, rows)
    elif rows:
        connection.exec_driver_sql(_UPSERT_TERMS, (json.dumps(rows, ensure_ascii=False),))


def terms_revision(connection: Connection) -> int:
    return connection.scalar(select(func.max(work_terms.c.revision))) or 0
