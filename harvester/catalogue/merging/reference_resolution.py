"""Resolving references to works, in whichever order the two arrive.

A reference is compared with the works whose sightings share a blocking key with it: with all of
them when its file arrives, and after that only with those that change.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from citation_styles import Record
from harvester.catalogue.matching import Relation, best_match, blocking_keys, judge, read_profile
from harvester.catalogue.merging.blocks import candidates_for, load_blocks
from harvester.catalogue.schema import evidence
from harvester.catalogue.schema.evidence import files, sightings
from harvester.catalogue.schema.links import (
    file_references,
    reference_fits,
    reference_keys,
    unresolved_files,
)
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.sql import among, delete_rows, insert_rows, rows_with, upsert_rows

_REFERENCES_PER_FILE = 40

_Pairs = set[tuple[int, str]]
"""Ids of a reference and a work."""


def queue_files(connection: Connection, digests: Collection[str]) -> None:
    """These files are new, or were read anew."""
    upsert_rows(connection, unresolved_files, [{"sha256": digest} for digest in digests])


def resolve_queued_files(connection: Connection, size: int) -> bool:
    """Resolve about `size` references of the files that wait. Returns whether there were any."""
    waiting = select(unresolved_files).limit(1 + size // _REFERENCES_PER_FILE)
    digests = connection.scalars(waiting).all()
    if not digests:
        return False
    for table in (unresolved_files, file_references):
        delete_rows(connection, table.c.sha256, digests)
    ids = _store_references(connection, digests)
    pairs = _sharing_a_key(connection, among(connection, reference_keys.c.reference_id, ids))
    _store_fits(connection, _fitting(connection, pairs))
    return True


def resolve_to_works(connection: Connection, work_ids: Collection[str]) -> None:
    """These works are new, altered or retired: decide anew which references are to them."""
    if not connection.scalar(select(reference_keys.c.reference_id).limit(1)):
        return
    removal = reference_fits.delete().where(among(connection, reference_fits.c.work_id, work_ids))
    loosened = set(connection.scalars(removal.returning(reference_fits.c.reference_id)))
    their_keys = (
        select(evidence.blocking_keys.c.key)
        .join(sightings)
        .where(among(connection, sightings.c.work_id, work_ids))
    )
    pairs = _sharing_a_key(connection, reference_keys.c.key.in_(their_keys))
    fits = _fitting(connection, {pair for pair in pairs if pair[1] in work_ids})
    concerned = loosened | {reference_id for reference_id, _ in fits}
    rivals = rows_with(connection, reference_fits.c.reference_id, concerned)
    _store_fits(connection, fits | {(row.reference_id, row.work_id) for row in rivals})


def match_references(connection: Connection, references: Sequence[Record]) -> list[str | None]:
    """The work, if any, of each reference of a paper that is not in the catalogue."""
    found = []
    for reference, near in zip(references, candidates_for(connection, references), strict=True):
        best = best_match(reference, list(near.values()))
        found.append(None if best is None else list(near)[best])
    return found


def _store_references(connection: Connection, digests: Collection[str]) -> list[int]:
    rows = [
        {"sha256": sha256, "position": position, "record": reference}
        for sha256, paper in rows_with(connection, files.c.sha256, digests, "sha256", "paper")
        for position, reference in enumerate(paper["references"])
    ]
    insert_rows(connection, file_references, rows)
    stored = _records(connection, file_references.c.sha256, digests)
    keys = [
        {"key": key, "reference_id": id_}
        for id_, reference in stored.items()
        for key in blocking_keys(reference)
    ]
    insert_rows(connection, reference_keys, keys)
    return list(stored)


def _sharing_a_key(connection: Connection, condition: ColumnElement[bool]) -> _Pairs:
    """The candidates for those rows of `reference_keys` that meet the condition."""
    references = defaultdict(list)
    for key, reference_id in connection.execute(select(reference_keys).where(condition)):
        references[key].append(reference_id)
    return {
        (reference_id, work_id)
        for key, block in load_blocks(connection, references).items()
        for work_id in block
        for reference_id in references[key]
    }


def _fitting(connection: Connection, pairs: _Pairs) -> _Pairs:
    references, candidates = (
        {id_: read_profile(record) for id_, record in records.items()}
        for records in _records_of_pairs(connection, pairs)
    )
    return {
        (reference_id, work_id)
        for reference_id, work_id in pairs
        if judge(references[reference_id], candidates[work_id]).relation is Relation.SAME
    }


def _store_fits(connection: Connection, fits: _Pairs) -> None:
    """`fits` must hold all the fits of the references in it."""
    by_reference = defaultdict(list)
    for reference_id, work_id in sorted(fits):
        by_reference[reference_id].append(work_id)
    contested = {pair for pair in fits if len(by_reference[pair[0]]) > 1}
    references, rivals = _records_of_pairs(connection, contested)
    rows = []
    for reference_id, work_ids in by_reference.items():
        best: int | None = 0
        if reference_id in references:
            best = best_match(references[reference_id], [rivals[id_] for id_ in work_ids])
        rows += [
            {"reference_id": reference_id, "work_id": work_id, "linked": index == best}
            for index, work_id in enumerate(work_ids)
        ]
    upsert_rows(connection, reference_fits, rows)


def _records_of_pairs(
    connection: Connection, pairs: _Pairs
) -> tuple[Mapping[int, Record], Mapping[str, Record]]:
    return (
        _records(connection, file_references.c.id, {reference_id for reference_id, _ in pairs}),
        _records(connection, works.c.id, {work_id for _, work_id in pairs}),
    )


def _records(connection: Connection, column: Any, values: Collection[Any]) -> dict[Any, Record]:
    """By id, from the rows of the column's table in which it has one of the values."""
    rows = rows_with(connection, column, values, "id", "record")
    return {id_: Record.from_csl(record) for id_, record in rows}
