"""Removing from the catalogue all that an exclusion covers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, select

from citation_styles import Record
from extractor.pages.hit import Hit
from harvester.catalogue.erasure.decisions import erase_decisions, works_given_the_name
from harvester.catalogue.erasure.people import erase_people, erase_person_decisions
from harvester.catalogue.matching.recognition import Claim
from harvester.catalogue.merging import merge_sightings
from harvester.catalogue.schema.evidence import (
    SightingKind,
    documents,
    files,
    pages,
    redirects,
    runs,
    sightings,
)
from harvester.catalogue.schema.services import oai_checkpoints
from harvester.catalogue.schema.works import items, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import Exclusions, describe_page
from harvester.catalogue.store.redrawn import redrawn_sightings
from harvester.catalogue.store.sightings import record_columns
from harvester.catalogue.store.sql import among, update_rows
from harvester.core.fingerprints import fingerprint

_ROWS_AT_ONCE = 2000


@dataclass
class Traces:
    """What is to go. `work_ids` lose all their evidence; `touched_work_ids` at least some.

    `urls` are the captures that hold any of it, and `warc_paths` the archives known to have them.
    `holdings` are the archive system's own records among the sightings. `hits` are what remains of
    the surviving hits that name the person in their context, by sighting. `imported_holdings` are
    fingerprints. `doubtful_work_ids` may be the person's, and stay. `their_pages` are the keys of
    the person's own lists.
    """

    sighting_ids: set[int] = field(default_factory=set)
    document_keys: set[int] = field(default_factory=set)
    file_names: set[str] = field(default_factory=set)
    work_ids: set[str] = field(default_factory=set)
    touched_work_ids: set[str] = field(default_factory=set)
    urls: set[str] = field(default_factory=set)
    warc_paths: set[str] = field(default_factory=set)
    holdings: set[str] = field(default_factory=set)
    hits: dict[int, Hit] = field(default_factory=dict)
    imported_holdings: set[str] = field(default_factory=set)
    doubtful_work_ids: set[str] = field(default_factory=set)
    their_pages: set[int] = field(default_factory=set)

    def note_sighting(self, row: Row[Any], record: Record) -> None:
        self.sighting_ids.add(row.id)
        self.note_capture(row)
        self.touched_work_ids.update(filter(None, [row.work_id]))
        if row.holding:
            self.holdings.add(f"the archive's record {record.id} in {row.url}")
            if row.kind == SightingKind.IMPORT:
                self.imported_holdings.add(fingerprint(record))

    def note_capture(self, row: Row[Any]) -> None:
        self.urls.add(row.url)
        if row.warc_path:
            self.warc_paths.add(row.warc_path)


def find_traces(
    catalogue: Catalogue, target: Exclusions, confirmed: Collection[str] = ()
) -> Traces:
    """`confirmed` are the ids of works that a user knows to be the person's."""
    traces = Traces()
    with catalogue.reading() as connection:
        claims = _claims_to_works(connection, target) | dict.fromkeys(confirmed, Claim.SURE)
        orphaned, still_linked, surviving = set(), set(), set()
        redrawn = redrawn_sightings(connection)
        for row, record, hit in _sightings(connection):
            if (
                # A person's work goes whole, including the entries that hide the name in "et al.".
                claims.get(row.work_id) is Claim.SURE
                # The archive may be on an erased site, and what it holds must still not be sent.
                or (target.excludes_url(row.url) and not row.holding)
                or target.excludes_record(record, hit, row.title or "")
                # What was joined or cut may hold two citations, of which its record shows one.
                or (row.id in redrawn and target.is_named_in(row.text))
            ):
                traces.note_sighting(row, record)
                orphaned.add(row.document_key)
                if target.is_named_in(describe_page(hit, row.title or "")):
                    traces.their_pages.add(row.url_key)
            else:
                still_linked.add(row.document_key)
                surviving.add(row.work_id)
                if hit and (rest := target.without_people(hit)) != hit:
                    traces.hits[row.id] = rest
                    traces.note_capture(row)
        traces.work_ids = traces.touched_work_ids - surviving
        traces.touched_work_ids |= works_given_the_name(connection, target)
        traces.doubtful_work_ids = {id_ for id_ in claims.keys() & surviving if claims[id_]}
        _find_documents(connection, target, orphaned - still_linked, traces)
    return traces


def _claims_to_works(connection: Connection, target: Exclusions) -> dict[str, Claim]:
    """One sighting that is surely the person's settles a work that may be."""
    claims = {
        row.id: target.claim_to(Record.from_csl(row.record))
        for row in _stream(connection, select(*works.c["id", "record"]))
    }
    doubtful = [id_ for id_, claim in claims.items() if claim is Claim.DOUBTFUL]
    for row, record, hit in _sightings(
        connection, among(connection, sightings.c.work_id, doubtful)
    ):
        if target.excludes_record(record, hit, row.title or ""):
            claims[row.work_id] = Claim.SURE
    return claims


def _sightings(
    connection: Connection, *conditions: ColumnElement[bool]
) -> Iterator[tuple[Row[Any], Record, Hit | None]]:
    query = select(sightings, pages.c.title).outerjoin(
        pages, pages.c.url_key == sightings.c.url_key
    )
    for row in _stream(connection, query.where(*conditions)):
        record = Record.from_csl(row.completed_record or row.record)
        yield row, record, row.hit and Hit.from_json(row.hit)


def _find_documents(
    connection: Connection, target: Exclusions, orphaned: Collection[int], traces: Traces
) -> None:
    in_use = set()
    for row in _stream(connection, select(documents, *files.c["name", "record"]).join(files)):
        # A CV or a list in a file holds what is erased from its entries.
        is_source = row.url_key in orphaned or row.url in traces.urls
        if is_source or _names_person(row, target) or target.excludes_url(row.url):
            traces.document_keys.add(row.url_key)
            traces.note_capture(row)
        else:
            in_use.add(row.name)
    for row in _stream(connection, select(*files.c["name", "record"])):
        # Nothing says where a superseded file came from: it may be any erased document's past.
        if row.name not in in_use and (traces.document_keys or _names_person(row, target)):
            traces.file_names.add(row.name)
    linking = select(sightings.c.work_id).where(
        among(connection, sightings.c.document_key, traces.document_keys)
    )
    # A work also lists the copies of its file that none of its entries links.
    listing = select(items.c.work_id).where(among(connection, items.c.url, traces.urls))
    traces.touched_work_ids.update(filter(None, connection.scalars(linking.union(listing))))


def _names_person(file: Row[Any], target: Exclusions) -> bool:
    return bool(file.record) and target.excludes_record(Record.from_csl(file.record))


def erase(catalogue: Catalogue, target: Exclusions, traces: Traces) -> None:
    with catalogue.writing() as connection:
        erased = among(connection, sightings.c.id, traces.sighting_ids)
        erase_person_decisions(connection, target)
        erase_decisions(connection, target, traces.sighting_ids, traces.their_pages)
        touched = select(sightings.c.id).where(
            among(connection, sightings.c.document_key, traces.document_keys)
            | among(connection, sightings.c.work_id, traces.touched_work_ids)
        )
        concerned = traces.sighting_ids | set(connection.scalars(touched))
        hits = [{"id": id_, "hit": hit.to_json()} for id_, hit in traces.hits.items()]
        update_rows(connection, sightings, "id", hits)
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
        erase_people(connection, target)


def reread_repositories(catalogue: Catalogue) -> None:
    """The next OAI-PMH harvests read their whole lists, and so bring back what was kept out."""
    with catalogue.writing() as connection:
        connection.execute(oai_checkpoints.update(), {"response_date": None})


def _erase_pages_and_logs(connection: Connection, target: Exclusions) -> None:
    listed = pages.c.url_key.in_(select(sightings.c.url_key))
    connection.execute(pages.delete().where(~listed))
    titles = connection.execute(select(*pages.c["url_key", "title"])).all()
    named = [{"url_key": key, "title": ""} for key, title in titles if target.is_named_in(title)]
    update_rows(connection, pages, "url_key", named)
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
        return [item for item in value if not target.is_named_in(str(item))]
    if isinstance(value, dict):
        kept = (key for key in value if not ("://" in key and target.is_named_in(key)))
        return {key: _scrubbed(value[key], target) for key in kept}
    return value


def _stream(connection: Connection, query: Select[Any]) -> Iterator[Row[Any]]:
    return iter(connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)))
