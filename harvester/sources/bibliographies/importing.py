"""Bibliography files into the catalogue."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from citation_styles.formats import BrokenEntry, FormatError
from citation_styles.formats.registry import Remark, read_file
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import count_new_works, count_works
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.catalogue.store.sightings import NewSighting, store_records
from harvester.core.captures import Failure, Provenance

_BATCH_SIZE = 1000
_SITE_OF_FILES = ""


@dataclass
class ImportSummary:
    records: int = 0
    works: int = 0
    new: int = 0
    failures: list[Failure] = field(default_factory=list)


def import_files(
    catalogue: Catalogue,
    paths: Iterable[Path],
    holdings: bool,
    encoding: str = "",
    remark: Remark | None = None,
) -> ImportSummary:
    """With `holdings`, the records are those that the archive system already has."""
    summary = ImportSummary()
    exclusions = load_exclusions(catalogue)
    started = datetime.now(UTC)
    for path in paths:
        sightings = _read(path, summary.failures, encoding, remark)
        found = (s for s in sightings if not exclusions.excludes_record(s.record))
        while batch := list(islice(found, _BATCH_SIZE)):
            store_records(catalogue, SightingKind.IMPORT, batch, holdings)
            summary.records += len(batch)
    merge_pending(catalogue)
    summary.works = count_works(catalogue)
    summary.new = count_new_works(catalogue, started, [_SITE_OF_FILES])
    return summary


def _read(
    path: Path, failures: list[Failure], encoding: str, remark: Remark | None
) -> Iterator[NewSighting]:
    provenance = Provenance(path.absolute().as_uri(), datetime.now(UTC))
    try:
        entries = read_file(path, encoding, remark)
    except FormatError as error:
        failures.append(Failure(str(path), "unreadable", str(error)))
        return
    position = -1
    for position, entry in enumerate(entries):
        if isinstance(entry, BrokenEntry):
            failures.append(Failure(f"{path}:{entry.line}", "broken-entry", entry.reason))
        elif not entry.title:
            failures.append(
                Failure(str(path), "broken-entry", f"entry {entry.id or position + 1} has no title")
            )
        else:
            yield NewSighting(provenance, entry.raw, entry, position=position)
    if position < 0:
        failures.append(Failure(str(path), "empty", "the file holds no entries"))
