"""The linked text of a work, or of a file that is in no catalogue."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from citation_styles import Record
from extractor.papers import Paper, PaperOptions, Status, extract_paper
from harvester.catalogue.merging.reference_resolution import match_references
from harvester.catalogue.query.links import references_in
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import Item, Work, get_work, load_works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import stored_paper
from harvester.core.errors import UsageError
from harvester.core.file_store import FileStore
from harvester.core.urls import is_web_url
from harvester.core.workers.pool import WorkerError, WorkerPool
from harvester.reports.linking.marking import LINKABLE_FORMATS, LinkedText, add_links
from harvester.reports.linking.plan import LinkingError, first_link, identifier_link

_MEDIA_TYPES = {kind.media_type for kind in LINKABLE_FORMATS}

_Result = TypeVar("_Result")


def linked_text(
    catalogue: Catalogue, store: FileStore, pool: WorkerPool, work_id: str, base_url: str = ""
) -> LinkedText:
    """A copy of the work's full text, in which references lead to the catalogue's works.

    `base_url` is where the web application is served, for works with no copy and no identifier.
    """
    _check_base_url(base_url)
    work = get_work(catalogue, work_id)
    item, paper = _best_file(catalogue, work)
    with catalogue.reading() as connection:
        listed = references_in(connection, item.sha256 or "", work.id, Selection())
    # Until merging has caught up with a new reading of the file, its list may be another.
    cited = {reference.record.raw: reference.work_id for reference in listed}
    ids = [cited.get(reference.raw) for reference in paper.references]
    targets = _targets(catalogue, paper.references, ids, base_url)
    try:
        data = store.read(item.file_name or "")
    except FileNotFoundError:
        raise LinkingError(f"{work_id}: {item.file_name} is missing from the file store") from None
    return _linked(pool, work_id, data, paper, targets)


def linked_file(
    path: Path,
    catalogue: Catalogue | None,
    pool: WorkerPool,
    options: PaperOptions,
    base_url: str = "",
) -> LinkedText:
    """Without a catalogue, references lead only to the identifiers and URLs that they print."""
    _check_base_url(base_url)
    paper = _in_worker(pool, str(path), extract_paper, path, options)
    if paper.status is not Status.OK:
        raise LinkingError(f"{path}: {paper.error}")
    if catalogue:
        with catalogue.reading() as connection:
            ids = match_references(connection, paper.references)
        targets = _targets(catalogue, paper.references, ids, base_url)
    else:
        targets = [_printed_link(reference) for reference in paper.references]
    return _linked(pool, str(path), path.read_bytes(), paper, targets)


def _check_base_url(base_url: str) -> None:
    if base_url and not is_web_url(base_url):
        raise UsageError(f"{base_url}: a base URL starts with http:// or https://")


def _best_file(catalogue: Catalogue, work: Work) -> tuple[Item, Paper]:
    """The first linkable file that has references, or else the first."""
    held = [
        (item, paper)
        for item in work.items
        if item.sha256 and item.media_type in _MEDIA_TYPES
        if (paper := stored_paper(catalogue, item.sha256))
    ]
    if not held:
        raise LinkingError(f"{work.id}: the catalogue holds no PDF or PostScript of this work")
    item, paper = min(held, key=lambda pair: (not pair[1].references, bool(pair[1].error)))
    if paper.status is not Status.OK:
        raise LinkingError(f"{work.id}: its file could not be read: {paper.error}")
    return item, paper


def _targets(
    catalogue: Catalogue, references: Sequence[Record], ids: Sequence[str | None], base_url: str
) -> list[str]:
    with catalogue.reading() as connection:
        found = load_works(connection, list(filter(None, ids)))
    links: dict[str | None, str] = {
        work.id: _work_link(work, base_url) for work in found if work.status in Selection.statuses
    }
    return [
        links.get(work_id) or _printed_link(reference)
        for reference, work_id in zip(references, ids, strict=True)
    ]


def _work_link(work: Work, base_url: str) -> str:
    present = (item.url for item in work.items if not item.gone)
    page = base_url and f"{base_url.rstrip('/')}/works/{work.id}"
    return first_link(*present, identifier_link(work.record), page, work.record.url)


def _printed_link(reference: Record) -> str:
    return first_link(identifier_link(reference), reference.url)


def _linked(
    pool: WorkerPool, name: str, data: bytes, paper: Paper, targets: list[str]
) -> LinkedText:
    result = _in_worker(pool, name, add_links, data, paper, targets)
    if isinstance(result, LinkingError):
        raise LinkingError(f"{name}: {result}")
    return result


def _in_worker(
    pool: WorkerPool, name: str, function: Callable[..., _Result], *arguments: Any
) -> _Result:
    try:
        return pool.submit(function, *arguments).result()
    except WorkerError as error:
        raise LinkingError(f"{name}: {error}") from error
