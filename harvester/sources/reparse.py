"""Running today's parsers and matching rules over what earlier harvests stored."""

from dataclasses import dataclass, field

from extractor.papers import Status
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import count_works
from harvester.catalogue.store import reparsing
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import stored_paper
from harvester.core import stages
from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.stages import StageOptions
from harvester.core.workers.pool import WorkerError, WorkerPool


@dataclass
class ReparseSummary:
    entries: int = 0
    changed: int = 0
    files: int = 0
    works: int = 0
    failures: list[Failure] = field(default_factory=list)


def reparse(catalogue: Catalogue, config: Config, with_papers: bool) -> ReparseSummary:
    """What cannot be read again keeps its earlier reading."""
    summary = ReparseSummary()
    options = StageOptions.from_config(config)
    with catalogue.harvest_lock():
        for stored in reparsing.stored_lists(catalogue):
            records = stages.read_hits(stored.hits, options)
            summary.entries += len(records)
            summary.changed += reparsing.replace_records(catalogue, stored, records)
        if with_papers:
            digests = reparsing.stored_files(catalogue, only_outdated=False)
            _read_papers_again(catalogue, config, digests, summary)
        reparsing.mark_all_pending(catalogue)
        merge_pending(catalogue)
    summary.works = count_works(catalogue)
    return summary


def check_outdated_licences(catalogue: Catalogue, config: Config) -> None:
    """A file that cannot be read now loses its licence until it can."""
    if not (digests := reparsing.stored_files(catalogue, only_outdated=True)):
        return
    _read_papers_again(catalogue, config, digests, ReparseSummary())
    for digest in reparsing.stored_files(catalogue, only_outdated=True).values():
        if (paper := stored_paper(catalogue, digest)) and paper.license:
            paper.license = ""
            reparsing.replace_paper(catalogue, digest, paper, outdated=True)
    merge_pending(catalogue)


def _read_papers_again(
    catalogue: Catalogue, config: Config, digests: dict[str, str], summary: ReparseSummary
) -> None:
    options = StageOptions.from_config(config)
    with WorkerPool(config.worker_count, config.papers.timeout, config.papers.memory_mb) as pool:
        for name, reading in pool.submit_each(stages.read_stored_paper, digests, options):
            try:
                paper = reading.result()
            except (WorkerError, OSError) as error:
                reason = getattr(error, "strerror", None) or str(error)
                summary.failures.append(Failure(options.files.path(name), "unreadable", reason))
                continue
            if paper.status is Status.OK:
                reparsing.replace_paper(catalogue, digests[name], paper)
                summary.files += 1
