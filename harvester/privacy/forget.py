"""Erasing a URL, a site or a person from everything that harvester keeps."""

import html
from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from citation_styles.names import parse_name, parse_names
from harvester.catalogue.erasure import sightings as erasure
from harvester.catalogue.erasure.forgotten_works import stored_work_exclusions, work_exclusions
from harvester.catalogue.erasure.namesakes import has_namesake
from harvester.catalogue.erasure.sightings import Traces
from harvester.catalogue.matching.recognition import ForgottenPerson
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.query.works import (
    UnknownWorkError,
    WithdrawnWorkError,
    Work,
    get_work,
    iter_works_with_ids,
)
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
from harvester.core.own_files import own_warcs, saved_reports
from harvester.core.urls import is_web_url, site_of, url_key
from harvester.delivery import Policy, check_delivery
from harvester.privacy.mentions import captures_naming
from harvester.privacy.packages import erase_deliveries
from harvester.sources.archives import ArchiveError
from harvester.sources.archives.rewriting import remove_records

_ASKED_FOR = (ExclusionKind.URL, ExclusionKind.SITE, ExclusionKind.PERSON)


@dataclass
class Listed:
    id: str
    title: str
    url: str


@dataclass
class Forgotten:
    """`erased` describes the `works`. The `doubtful` ones stay, and are held back. `pages` are
    the URLs whose captures go. `out_of_reach` lists the copies that a person has to see to."""

    sightings: int = 0
    works: list[str] = field(default_factory=list)
    erased: list[Listed] = field(default_factory=list)
    doubtful: list[Listed] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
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
    catalogue: Catalogue,
    config: Config,
    kind: ExclusionKind,
    value: str,
    dry_run: bool,
    work_ids: Collection[str] = (),
) -> Forgotten:
    """`work_ids` are doubtful works that the user knows to be the person's."""
    # Whatever could stop the erasure of packages must do so before the catalogue is erased.
    check_delivery(config, servers=False)
    with catalogue.harvest_lock(), nullcontext() if dry_run else ledger.delivery_lock(catalogue):
        confirmed = [work.id for id_ in work_ids if (work := _work_to_erase(catalogue, id_))]
        entries = [(kind, value)]
        if kind is ExclusionKind.PERSON:
            entries = _exclusions_of_person(catalogue, config, value, confirmed)
        target = Exclusions(entries)
        traces = erasure.find_traces(catalogue, target, confirmed)
        entries += [(ExclusionKind.HOLDING, one) for one in sorted(traces.imported_holdings)]
        ours = own_warcs(config.warcs_folder)
        for path in ours:
            traces.urls |= captures_naming(path, target)
        reports = _reports_naming(config, target, traces)
        result = _outlook(catalogue, traces, ours, reports)
        if not dry_run:
            # The catalogue goes last, so that after a kill it still knows what else must go.
            for entry in entries:
                add_exclusion(catalogue, *entry)
            _erase_warc_records(catalogue, ours, target, traces, result)
            for path in reports:
                path.unlink()
            _erase_from_catalogue(catalogue, config, target, traces)
        deliveries = erase_deliveries(catalogue, config, target, traces, dry_run)
        result.packages = len(deliveries.removed) + len(deliveries.rewritten)
        result.out_of_reach += deliveries.out_of_reach
        if not dry_run:
            upkeep.compact(catalogue)
    return result


def _work_to_erase(catalogue: Catalogue, work_id: str) -> Work | None:
    """None if an interrupted run has erased it already."""
    try:
        return get_work(catalogue, work_id)
    except WithdrawnWorkError:
        return None
    except UnknownWorkError as error:
        raise UsageError(f"--work {error}") from None


def _exclusions_of_person(
    catalogue: Catalogue, config: Config, value: str, confirmed: Collection[str]
) -> list[tuple[ExclusionKind, str]]:
    person = ForgottenPerson(parse_name(value))
    if not spelling_of(person.name).is_full:
        raise UsageError(f"--person {value}: write the given name out, as in 'Weiß, Eva'")
    staff = Policy(catalogue, config).staff
    entries = [(ExclusionKind.PERSON, value)]
    if (
        (ExclusionKind.NAMESAKE, value) in list_exclusions(catalogue)
        or any(person.is_namesake(member.name) for member in (staff.members if staff else ()))
        or has_namesake(catalogue, person)
    ):
        entries.append((ExclusionKind.NAMESAKE, value))
    work_ids = erasure.find_traces(catalogue, Exclusions(entries), confirmed).work_ids
    works = work_exclusions(value, iter_works_with_ids(catalogue, sorted(work_ids)))
    return entries + [(ExclusionKind.WORK, work) for work in sorted(works)]


def _outlook(
    catalogue: Catalogue, traces: Traces, own_archives: list[Path], reports: list[Path]
) -> Forgotten:
    def described(ids: Collection[str]) -> list[Listed]:
        return [
            Listed(work.id, work.record.title, work.sightings[0].provenance.url)
            for work in iter_works_with_ids(catalogue, sorted(ids))
        ]

    foreign = traces.warc_paths - set(map(str, own_archives))
    return Forgotten(
        sightings=len(traces.sighting_ids),
        works=sorted(traces.work_ids),
        erased=described(traces.work_ids),
        doubtful=described(traces.doubtful_work_ids),
        pages=sorted(traces.urls),
        files=len(traces.file_names),
        reports=len(reports),
        out_of_reach=[*sorted(foreign), *sorted(traces.holdings)],
    )


def kept_out(catalogue: Catalogue) -> list[tuple[str, str]]:
    """The kind and value of all that a user has had forgotten, oldest first."""
    return [(kind, value) for kind, value in list_exclusions(catalogue) if kind in _ASKED_FOR]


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
            remove_exclusion(catalogue, ExclusionKind.NAMESAKE, value)
        remove_exclusion(catalogue, kind, value)


def _reports_naming(config: Config, target: Exclusions, traces: Traces) -> list[Path]:
    def names(text: str) -> bool:
        return target.is_named_in(html.unescape(text)) or any(i in text for i in traces.work_ids)

    reports = saved_reports(config.reports_folder)
    return [path for path in reports if names(path.read_text("utf-8", "replace"))]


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
