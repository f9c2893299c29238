"""Works as the records that leave the catalogue."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from citation_styles import Record
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import Sighting, Work, iter_works, unstructured_sightings
from harvester.catalogue.store.database import Catalogue
from harvester.core.file_store import FileStore
from harvester.core.open_copies import OpenCopy


def export_works(catalogue: Catalogue, selection: Selection, store: FileStore) -> Iterator[Record]:
    return (exported_record(work, store) for work in iter_works(catalogue, selection))


def export_unstructured(catalogue: Catalogue, selection: Selection) -> Iterator[Record]:
    for sighting in unstructured_sightings(catalogue, selection):
        yield replace(sighting.record, id=sighting.key, custom={"sightings": [_evidence(sighting)]})


def exported_record(work: Work, store: FileStore) -> Record:
    """The work's record, with its evidence under `custom`. Reviewers' notes stay behind."""
    custom: dict[str, Any] = {
        "review": work.status.value,
        "found_in": work.source.value,
        "held": work.held,
        "ownership": work.ownership,
        "people": [
            one._asdict() | {"name": one.name.inverted(), "person": one.person.inverted()}
            for one in work.people
        ],
        "units": work.units,
        "origins": work.origins,
        "sightings": [_evidence(sighting) for sighting in work.sightings],
        "files": [
            {"url": item.url, "sha256": item.sha256, "path": store.path(item.file_name)}
            for item in work.items
            if item.file_name
        ],
    }
    if copies := open_copies(work):
        custom["open_access"] = {name: copy._asdict() for name, copy in copies.items()}
    for relative in work.relatives:
        key = "versions" if relative.relation == "version" else "possible_duplicates"
        custom.setdefault(key, []).append(relative.work_id)
    return replace(work.record, custom=custom)


def open_copies(work: Work) -> dict[str, OpenCopy]:
    """By the authority that knows of it."""
    found = ((s.kind.value, OpenCopy.of(s.record)) for s in work.sightings if s.kind.is_authority)
    return {authority: copy for authority, copy in found if copy}


def _evidence(sighting: Sighting) -> dict[str, Any]:
    provenance = sighting.provenance
    evidence: dict[str, Any] = {
        "key": sighting.key,
        "kind": sighting.kind.value,
        "url": provenance.url,
        "seen": provenance.time.isoformat(timespec="seconds"),
        "first_seen": sighting.first_seen.isoformat(timespec="seconds"),
        "gone": sighting.gone,
        "raw": sighting.text,
    }
    if warc := provenance.warc:
        evidence["warc"] = {"path": warc.path, "offset": warc.offset, "record_id": warc.record_id}
    return evidence
