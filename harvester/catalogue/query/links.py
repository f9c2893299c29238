"""Reading the citation graph: what a work cites, and what cites it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Select, exists, func, select

from citation_styles import Record
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import NEWEST_FIRST, resolve_id
from harvester.catalogue.schema.links import file_references, reference_fits
from harvester.catalogue.schema.works import items, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among

_EVERY_WORK = Selection()


@dataclass(frozen=True, slots=True)
class Reference:
    """One entry of a reference list: `record` as it was parsed, and `label` as it is printed.

    `sentences` are those that cite it. `work_id` is None unless it resolves to exactly one work.
    """

    record: Record
    label: str
    sentences: tuple[str, ...]
    work_id: str | None


@dataclass(frozen=True, slots=True)
class Citation:
    """A work that cites another, and the sentences in which it does. `record.id` is its id."""

    record: Record
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CitationGraph:
    """`edges` lead from the id of a citing work to that of a cited one."""

    records: list[Record]
    edges: list[tuple[str, str]]


def references_of(
    catalogue: Catalogue, work_id: str, selection: Selection = _EVERY_WORK
) -> list[Reference]:
    """The list of the first of the work's files that has one. Only selected works are linked."""
    with catalogue.reading() as connection:
        work_id = resolve_id(connection, work_id)
        sha256 = connection.scalar(_citing_files().where(items.c.work_id == work_id))
        return references_in(connection, sha256, work_id, selection) if sha256 else []


def references_in(
    connection: Connection, sha256: str, work_id: str, selection: Selection
) -> list[Reference]:
    """Those of one file of the work."""
    cited = (
        select(works.c.id)
        .join_from(works, reference_fits)
        .where(reference_fits.c.reference_id == file_references.c.id, reference_fits.c.linked)
        .where(works.c.id != work_id, *selection.conditions(connection))
    )
    query = (
        select(file_references.c.record, cited.scalar_subquery())
        .where(file_references.c.sha256 == sha256)
        .order_by(file_references.c.position)
    )
    return [
        as_reference(Record.from_csl(record), cited_id)
        for record, cited_id in connection.execute(query)
    ]


def as_reference(entry: Record, work_id: str | None) -> Reference:
    """From one of a paper's `references`."""
    label, sentences = entry.custom.get("label") or "", entry.custom.get("contexts", ())
    return Reference(replace(entry, custom={}), label, tuple(sentences), work_id)


def cited_by(
    catalogue: Catalogue, work_id: str, selection: Selection = _EVERY_WORK
) -> list[Citation]:
    """The selected works whose reference lists have this one, newest first."""
    with catalogue.reading() as connection:
        query = (
            _edges()
            .add_columns(works.c.record, file_references.c.record.label("reference"))
            .join(works, works.c.id == items.c.work_id)
            .where(reference_fits.c.work_id == resolve_id(connection, work_id))
            .where(*selection.conditions(connection))
            .order_by(*NEWEST_FIRST, file_references.c.position)
        )
        rows = connection.execute(query).all()
    citations = []
    for _, group in groupby(rows, key=lambda row: row.citing):
        entries = list(group)
        references = [as_reference(Record.from_csl(row.reference), None) for row in entries]
        sentences = dict.fromkeys(text for entry in references for text in entry.sentences)
        citations.append(Citation(Record.from_csl(entries[0].record), tuple(sentences)))
    return citations


def citation_graph(
    catalogue: Catalogue, selection: Selection = _EVERY_WORK, with_isolated: bool = False
) -> CitationGraph:
    """The citations among the selected works. Isolated works neither cite nor are cited."""
    with catalogue.reading() as connection:
        ids = set(connection.scalars(select(works.c.id).where(*selection.conditions(connection))))
        edges = sorted({(a, b) for a, b in connection.execute(_edges()) if a in ids and b in ids})
        nodes = ids if with_isolated else {end for edge in edges for end in edge}
        return CitationGraph(list(_records(connection, nodes)), edges)


def _records(connection: Connection, ids: set[str]) -> Iterator[Record]:
    query = select(works.c.record).where(among(connection, works.c.id, ids)).order_by(works.c.id)
    return map(Record.from_csl, connection.scalars(query))


def _citing_files() -> Select[Any]:
    """Of each work, the first item with references. Its other copies would repeat them."""
    copies, entries = items.alias(), file_references.alias()
    first = select(func.min(copies.c.position)).where(
        copies.c.work_id == items.c.work_id, exists().where(entries.c.sha256 == copies.c.sha256)
    )
    return select(items.c.sha256).where(items.c.position == first.scalar_subquery())


def _edges() -> Select[Any, Any]:
    citing, cited = items.c.work_id, reference_fits.c.work_id
    return (
        _citing_files()
        .with_only_columns(citing.label("citing"), cited.label("cited"))
        .select_from(reference_fits)
        .join(file_references)
        .join(items, items.c.sha256 == file_references.c.sha256)
        .where(reference_fits.c.linked, citing != cited)
    )
