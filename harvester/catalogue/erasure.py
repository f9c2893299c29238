"""Removing from the catalogue all that an exclusion covers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, Select, select

from citation_styles import Record
from harvester.catalogue.database import Catalogue
from harvester.catalogue.exclusions import Exclusions
from harvester.catalogue.merging import merge_sightings
from harvester.catalogue.schema.evidence import documents, files, pages, redirects, runs, sightings
from harvester.catalogue.schema.works import decision_sightings, decisions, works
from harvester.catalogue.sightings import record_columns
from harvester.catalogue.sql import among, update_rows

_ROWS_AT_ONCE = 2000


@dataclass
class Traces:
    """What is to go. `work_ids` lose all their evidence; `touched_work_ids` at least some.

    `urls` are the captures that hold any of it, and `warc_paths` the archives known to have them.
    """

    sighting_ids: set[int] = field(default_factory=set)
    document_keys: set[int] = field(default_factory=set)
    file_names: set[str] = field(default_factory=set)
    work_ids: set[str] = field(default_factory=set)
    touched_work_ids: set[str] = field(default_factory=set)
    urls: set[str] = field(default_factory=set)
    warc_paths: set[str] = field(default_factory=set)

    def note_capture(self, row: Row[Any]) -> None:
        self.urls.add(row.url)
        if row.warc_path:
            self.warc_paths.add(row.warc_path)


def find_traces(catalogue: Catalogue, target: Exclusions) -> Traces:
    traces = Traces()
    with catalogue.reading() as connection:
        # A person's work goes whole, including the entries that hide the name in an "et al.".
        personal = {
            row.id
            for row in _stream(connection, select(*works.c["id", "record"]))
            if target.excludes_record(Record.from_csl(row.record))
        }
        orphaned, still_linked, surviving = set(), set(), set()
        for row in _stream(connection, select(sightings)):
            record = Record.from_csl(row.completed_record or row.record)
            if (
                row.work_id in personal
                or target.excludes_url(row.url)
                or target.excludes_record(record)
            ):
                traces.sighting_ids.add(row.id)
                traces.note_capture(row)
                traces.touched_work_ids.update(filter(None, [row.work_id]))
                orphaned.add(row.document_key)
            else:
                still_linked.add(row.document_key)
                surviving.add(row.work_id)
        traces.work_ids = traces.touched_work_ids - surviving
        _find_documents(connection, target, orphaned - still_linked, traces)
    return traces


def _find_documents(
    connection: Connection, target: Exclusions, orphaned: Collection[int], traces: Traces
) -> None:
    in_use = set()
    for row in _stream(connection, select(documents, *files.c["name", "record"]).join(files)):
        names_person = row.record and target.excludes_record(Record.from_csl(row.record))
        if row.url_key in orphaned or names_person or target.excludes_url(row.url):
            traces.document_keys.add(row.url_key)
            traces.note_capture(row)
        else:
            in_use.add(row.name)
    # Earlier versions of a document go too: nothing says any more where they came from.
    traces.file_names = set(connection.scalars(select(files.c.name))) - in_use
    linking = select(sightings.c.work_id).where(
        among(connection, sightings.c.document_key, traces.document_keys)
    )
    traces.touched_work_ids.update(filter(None, connection.scalars(linking)))


def erase(catalogue: Catalogue, target: Exclusions, traces: Traces) -> None:
    with catalogue.writing() as connection:
        erased = among(connection, sightings.c.id, traces.sighting_ids)
        _erase_decisions(connection, traces.sighting_ids)
        linking = select(sightings.c.id).where(
            among(connection, sightings.c.document_key, traces.document_keys)
        )
        concerned = traces.sighting_ids | set(connection.scalars(linking))
        for table, column, values in (
            (documents, documents.c.url_key, traces.document_keys),
            (redirects, redirects.c.target_key, traces.document_keys),
            (files, files.c.name, traces.file_names),
        ):
            connection.execute(table.delete().where(among(connection, column, values)))
        # Emptied first, so that merging retires their works in the usual way and ids still answer.
        connection.execute(sightings.update().where(erased), record_columns(Record()))
        merge_sightings(connection, concerned)
        connection.execute(sightings.delete().where(erased))
        _erase_pages_and_logs(connection, target)


def _erase_decisions(connection: Connection, sighting_ids: Collection[int]) -> None:
    bindings = decision_sightings
    connection.execute(
        bindings.delete().where(among(connection, bindings.c.sighting_id, sighting_ids))
    )
    connection.execute(
        decisions.delete().where(decisions.c.id.not_in(select(bindings.c.decision_id)))
    )


def _erase_pages_and_logs(connection: Connection, target: Exclusions) -> None:
    listed = pages.c.url_key.in_(select(sightings.c.url_key))
    connection.execute(pages.delete().where(~listed))
    finished = connection.execute(
        select(*runs.c["id", "summary"]).where(runs.c.summary.is_not(None))
    )
    update_rows(
        connection,
        runs,
        "id",
        [{"id": row.id, "summary": _scrubbed(row.summary, target)} for row in finished.all()],
    )


def _scrubbed(value: Any, target: Exclusions) -> Any:
    """A summary without the list entries and keys that mention the target."""
    if isinstance(value, list):
        return [item for item in value if not target.is_mentioned_in(str(item))]
    if isinstance(value, dict):
        kept = (key for key in value if not ("://" in key and target.is_mentioned_in(key)))
        return {key: _scrubbed(value[key], target) for key in kept}
    return value


def _stream(connection: Connection, query: Select[Any]) -> Iterator[Row[Any]]:
    return iter(connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)))
