"""The steps of a night. One that fails is noted, and the others go on where that is safe."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.list_review import waiting_lists
from harvester.catalogue.query.overview import about_lists
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import count_works, iter_works
from harvester.catalogue.review.list_decisions import follow_never_rules
from harvester.catalogue.store import runs
from harvester.catalogue.store.database import Catalogue
from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.config.section import locate
from harvester.core.errors import HarvesterError, UsageError, explain
from harvester.core.phrases import command_of, short_reference
from harvester.core.stages import StageOptions
from harvester.core.summary import Summary
from harvester.delivery import check_delivery, check_target_names, deliver
from harvester.nightly.outcome import Outcome
from harvester.nightly.report import save_report
from harvester.nightly.retention import expire_reports, expire_warcs
from harvester.sources.archives.discovery import ArchiveFile, find_archives
from harvester.sources.archives.locations import MEMBER_SEPARATOR
from harvester.spiders.launching import Job, run_spiders


def run_night(
    config: Config, *, dry_run: bool, harvest: bool, watch: Callable[[Summary], None]
) -> Outcome:
    _check(config, harvest)
    with _nightly_lock(config), Catalogue.open(config.db, create=True) as catalogue:
        check_target_names(catalogue, config)
        run_id = runs.start_run(catalogue, "nightly" if harvest else "delivery")
        outcome = Outcome(datetime.now(UTC), dry_run, config.web.address, only_delivers=not harvest)
        night = _Night(catalogue, config, outcome)
        follow_never_rules(catalogue, config.pages.options())
        holdings_are_known = night.learn_holdings()
        if harvest:
            night.harvest(watch)
        night.note_new_works()
        if not night.was_interrupted:
            if config.nightly.enrich:
                night.enrich()
            # A long crawl gives the archive time to change, so its last changes are read again.
            if holdings_are_known and (not harvest or night.learn_holdings()):
                night.deliver()
        night.tidy_and_report()
        runs.finish_run(catalogue, run_id, night.outcome.to_json())
        return night.outcome


def _check(config: Config, harvest: bool) -> None:
    if harvest and not (config.crawl.sites or config.nightly.archives):
        raise UsageError(
            "nothing to harvest: set crawl.sites or nightly.archives in harvester.toml, "
            "or run 'harvester init DOMAIN'"
        )
    StageOptions.from_config(config)
    check_delivery(config)


@contextmanager
def _nightly_lock(config: Config) -> Iterator[None]:
    config.data_folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(config.data_folder / ".nightly.lock").acquire(timeout=0)
    except Timeout as error:
        raise HarvesterError(f"{error.lock_file}: another nightly run is still going") from None
    with held:
        yield


def _without_unreadable(sizes: dict[str, int], replay: Summary) -> dict[str, int]:
    """Damage stays, but a file that could not be opened or fetched is tried again."""
    failed = tuple(f.source for f in replay.failures if f.status in ("unreadable", "missing"))
    return {path: size for path, size in sizes.items() if not path.startswith(failed)}


class _Night:
    def __init__(self, catalogue: Catalogue, config: Config, outcome: Outcome) -> None:
        self._catalogue = catalogue
        self._config = config
        self.outcome = outcome

    @property
    def was_interrupted(self) -> bool:
        return any(failure.status == "interrupted" for failure in self.outcome.failures)

    @contextmanager
    def _step(self, name: str, consequence: str = "") -> Iterator[None]:
        try:
            yield
        except (HarvesterError, OSError) as error:
            self.outcome.own_failures.append(Failure(name, "step", explain(error) + consequence))

    def learn_holdings(self) -> bool:
        """Whether all of them could be read."""
        from harvester.sources.oai import harvest_repository

        failures_before = len(self.outcome.own_failures)
        for source in self._config.nightly.holdings:
            with self._step("holdings", "; nothing is delivered tonight"):
                harvest_repository(
                    self._catalogue,
                    source.url,
                    set_spec=source.set,
                    metadata_prefix=source.metadata_prefix,
                    holding=True,
                    contact=self._config.contact,
                )
        return len(self.outcome.own_failures) == failures_before

    def harvest(self, watch: Callable[[Summary], None]) -> None:
        archives = self._new_archives()
        # A package is replayed whole, whichever of its members is new.
        paths = sorted({path.partition(MEMBER_SEPARATOR)[0] for path in archives})
        sites = self._config.crawl.sites
        jobs = [Job("warc", {"path": paths, "domain": sites})] if paths else []
        jobs += [Job("uni", {})] if sites else []
        results = run_spiders(self._config, jobs, watch) if jobs else []
        for job, result in zip(jobs, results, strict=False):
            if isinstance(result, HarvesterError):
                failure = Failure(command_of(job.spider), "step", str(result))
                self.outcome.own_failures.append(failure)
                continue
            self.outcome.harvests.append(result)
            self.outcome.unread_lists += about_lists(self._catalogue, result.problem_examples)
            if job.spider == "warc" and result.complete:
                runs.mark_replayed(self._catalogue, _without_unreadable(archives, result))

    def _new_archives(self) -> dict[str, int]:
        locations = [locate(place, self._config.folder) for place in self._config.nightly.archives]
        known = runs.replayed_sizes(self._catalogue)
        sizes = {}
        for found in find_archives(locations):
            if isinstance(found, ArchiveFile):
                if known.get(found.path) != found.size:
                    sizes[found.path] = found.size
            # A folder in which archives arrive is often empty.
            elif not (found.status == "missing" and Path(found.source).is_dir()):
                self.outcome.own_failures.append(found)
        return sizes

    def note_new_works(self) -> None:
        merge_pending(self._catalogue)
        new = iter_works(self._catalogue, Selection(created_since=self.outcome.started, held=False))
        self.outcome.new_works = {
            work.id: short_reference(work.record) for work in new if work.source.is_harvested
        }

    def enrich(self) -> None:
        from harvester.sources.authorities import Outcome as Found
        from harvester.sources.authorities import enrich_works

        config = self._config
        findings = enrich_works(self._catalogue, config.enrich, contact=config.contact)
        with self._step("authorities"), closing(findings):
            for finding in findings:
                self.outcome.enriched += finding.outcome is Found.ENRICHED

    def deliver(self) -> None:
        with self._step("delivery"):
            self.outcome.delivery = deliver(
                self._catalogue, self._config, dry_run=self.outcome.dry_run
            )

    def tidy_and_report(self) -> None:
        self.outcome.works = count_works(self._catalogue)
        if self.outcome.dry_run:
            return
        self.outcome.waiting_lists = waiting_lists(self._catalogue)
        with self._step("retention"):
            expire_warcs(self._catalogue, self._config)
            expire_reports(self._config)
        with self._step("report"):
            save_report(self.outcome, self._config.reports_folder)
