"""Erasing a URL, a site or a person from everything that harvester keeps."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from citation_styles.names import parse_name, parse_names
from harvester.catalogue.erasure import sightings as erasure
from harvester.catalogue.erasure.forgotten_works import stored_work_exclusions, work_exclusions
from harvester.catalogue.erasure.sightings import Traces
from harvester.catalogue.query.works import iter_works_with_ids
from harvester.catalogue.store import ledger, upkeep
from harvester.catalogue.store.crawl_state import forget_crawl_state
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import (
    ExclusionKind,
    Exclusions,
    add_exclusion,
    list_exclusions,
    remove_exclusion,
)
from harvester.catalogue.store.service_state import drop_answers_before
from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.errors import HarvesterError, UsageError
from harvester.core.file_store import FileStore
from harvester.core.urls import is_web_url, site_of, url_key
from harvester.delivery import check_delivery, erase_deliveries
from harvester.nightly.report import saved_reports
from harvester.nightly.retention import own_warcs
from harvester.sources.archives import ArchiveError
from harvester.sources.archives.rewriting import remove_records


@dataclass
class Forgotten:
    """`out_of_reach` lists the copies that a person has to see to."""

    sightings: int = 0
    works: list[str] = field(default_factory=list)
    files: int = 0
    warc_records: int = 0
    packages: int = 0
    reports: int = 0
    out_of_reach: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def exclusion_value(kind: ExclusionKind, text: str) -> str:
    """What the user typed, checked, in the form in which it is stored."""
    text = text.strip()
    if kind is ExclusionKind.PERSON:
        # The reader of lists drops academic titles, but may take one long name for two.
        names = parse_names(text)
        name = names[0] if len(names) == 1 else parse_name(text)
        if not (name.family and name.given):
            raise UsageError(f"--person {text}: give both names, as in 'Weiß, Eva'")
        return name.inverted()
    if kind is ExclusionKind.URL:
        if not (is_web_url(text) and site_of(text)):
            raise UsageError(
                f"--url {text}: expected an address that starts with http:// or https://"
            )
        return text
    host, _, path = text.rpartition("://")[2].partition("/")
    if path or not (site := site_of(f"http://{host}")):
        raise UsageError(f"--site {text}: expected a host; for a part of one, use --url")
    return site


def forget(
    catalogue: Catalogue, config: Config, kind: ExclusionKind, value: str, dry_run: bool
) -> Forgotten:
    # Whatever could stop the erasure of packages must do so before the catalogue is erased.
    check_delivery(config, servers=False)
    with catalogue.harvest_lock(), nullcontext() if dry_run else ledger.delivery_lock(catalogue):
        entries = _exclusions_for(catalogue, kind, value)
        for entry in () if dry_run else entries:
            add_exclusion(catalogue, *entry)
        target = Exclusions(entries)
        traces = erasure.find_traces(catalogue, target)
        result = Forgotten(
            len(traces.sighting_ids), sorted(traces.work_ids), len(traces.file_names)
        )
        ours = own_warcs(config)
        result.out_of_reach = sorted(traces.warc_paths - set(map(str, ours)))
        result.out_of_reach += sorted(traces.holdings)
        reports = _reports_mentioning(config, target, traces)
        result.reports = len(reports)
        if not dry_run:
            # The catalogue goes last, so that after a kill it still knows what else must go.
            _erase_warc_records(catalogue, ours, target, traces, result)
            for path in reports:
                path.unlink()
            _erase_from_catalogue(catalogue, config, target, traces)
        deliveries = erase_deliveries(
            catalogue, config, traces.touched_work_ids, traces.work_ids, dry_run, urls=traces.urls
        )
        result.packages = len(deliveries.removed) + len(deliveries.rewritten)
        result.out_of_reach += deliveries.out_of_reach
        if not dry_run:
            upkeep.compact(catalogue)
    return result


def _exclusions_for(
    catalogue: Catalogue, kind: ExclusionKind, value: str
) -> list[tuple[ExclusionKind, str]]:
    if kind is not ExclusionKind.PERSON:
        return [(kind, value)]
    work_ids = erasure.find_traces(catalogue, Exclusions([(kind, value)])).work_ids
    works = work_exclusions(value, iter_works_with_ids(catalogue, sorted(work_ids)))
    return [(kind, value), *((ExclusionKind.WORK, work) for work in sorted(works))]


def kept_out(catalogue: Catalogue) -> list[tuple[str, str]]:
    """The kind and value of all that a user has had forgotten, oldest first."""
    return [
        (kind, value) for kind, value in list_exclusions(catalogue) if kind != ExclusionKind.WORK
    ]


def lift(catalogue: Catalogue, kind: ExclusionKind, value: str) -> None:
    """Sources that have not changed are read again, or they would stay without what was kept out.

    For the archive's holdings, that would mean delivering what it has.
    """
    if (kind, value) not in list_exclusions(catalogue):
        raise HarvesterError(f"{value}: not being kept out; see 'harvester forget --list'")
    with catalogue.harvest_lock():
        erasure.reread_repositories(catalogue)
        if kind is ExclusionKind.PERSON:
            forget_crawl_state(catalogue, lambda url: True)
            for work in stored_work_exclusions(catalogue, value):
                remove_exclusion(catalogue, ExclusionKind.WORK, work)
        remove_exclusion(catalogue, kind, value)


def _reports_mentioning(config: Config, target: Exclusions, traces: Traces) -> list[Path]:
    def mentions(text: str) -> bool:
        return target.is_mentioned_in(text) or any(id_ in text for id_ in traces.work_ids)

    reports = saved_reports(config.reports_folder)
    return [path for path in reports if mentions(path.read_text("utf-8", "replace"))]


def _erase_warc_records(
    catalogue: Catalogue, paths: list[Path], target: Exclusions, traces: Traces, result: Forgotten
) -> None:
    keys = set(map(url_key, traces.urls))
    for path in paths:
        try:
            rewrite = remove_records(
                path, lambda url: url_key(url) in keys or target.excludes_url(url)
            )
        except ArchiveError as error:
            result.failures.append(error.failure)
            continue
        if rewrite.removed:
            upkeep.move_warc_pointers(catalogue, path, rewrite.moved)
            result.warc_records += rewrite.removed


def _erase_from_catalogue(
    catalogue: Catalogue, config: Config, target: Exclusions, traces: Traces
) -> None:
    store = FileStore(config.files_location)
    for name in traces.file_names:
        store.remove(name)
    forget_crawl_state(catalogue, lambda url: url in traces.urls or target.excludes_url(url))
    drop_answers_before(catalogue, datetime.now(UTC))
    erasure.erase(catalogue, target, traces)
