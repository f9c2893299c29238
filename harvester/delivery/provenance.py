"""Where a deposit's record and files came from. Reviewers' names and notes stay behind."""

from pathlib import PurePath
from typing import Any

from harvester import __version__
from harvester.catalogue.query.works import Sighting
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.works import WorkStatus
from harvester.delivery.deposit import Deposit


def provenance_data(deposit: Deposit) -> dict[str, Any]:
    """For programs, under the names that an export uses."""
    work = deposit.work
    return {
        "software": f"harvester {__version__}",
        "review": work.status.value,
        "origins": work.origins,
        "sightings": [_sighting_data(sighting) for sighting in work.sightings],
        "files": [
            {key: getattr(file, key) for key in ("name", "url", "sha256", "license", "basis")}
            for file in deposit.files
        ],
        "people": [
            {"name": name.inverted(), **ids._asdict()} for name, ids in deposit.people.items()
        ],
    }


def provenance_lines(deposit: Deposit) -> list[str]:
    """For the cataloguer who reviews the deposit."""
    work, record = deposit.work, deposit.record
    review = "approved" if work.status is WorkStatus.APPROVED else "not reviewed"
    lines = [
        f"{deposit.key}, sent by harvester {__version__}: {review}, "
        f"confidence {record.confidence:.2f}."
    ]
    for sighting in work.sightings:
        seen = f"{sighting.provenance.time:%Y-%m-%d}{', since gone' if sighting.gone else ''}"
        text = f": {sighting.text}" if sighting.kind.is_harvested else ""
        lines.append(f"Seen at {_place(sighting)} ({sighting.kind}, {seen}){text}")
    lines += [f"{', '.join(names)}: {origin}" for origin, names in _origins(deposit).items()]
    if record.inferred:
        lines.append(f"Inferred, not printed in the entry: {', '.join(record.inferred)}")
    for name, ids in deposit.people.items():
        known = ", ".join(f"{key.upper()} {value}" for key, value in ids._asdict().items() if value)
        lines.append(f"On the staff list: {name} ({known})")
    for file in deposit.files:
        terms = ", ".join(filter(None, (file.basis, file.license)))
        lines.append(f"File {file.name} from {file.url} (SHA-256 {file.sha256}): {terms}")
    sent = {file.sha256 for file in deposit.files}
    left = [item.url for item in work.items if item.sha256 not in sent and not item.gone]
    return lines + [f"Full text, not included: {url}" for url in left]


def _origins(deposit: Deposit) -> dict[str, list[str]]:
    """The fields that each source gave."""
    work = deposit.work
    places = {f"sighting:{sighting.key}": _place(sighting) for sighting in work.sightings}
    places |= {f"file:{item.sha256}": item.url for item in work.items}
    fields: dict[str, list[str]] = {}
    for name, origin in work.origins.items():
        is_correction = origin.startswith("decision:")
        source = (
            "corrected by a reviewer" if is_correction else f"from {places.get(origin, origin)}"
        )
        fields.setdefault(source, []).append(name)
    return fields


def _place(sighting: Sighting) -> str:
    """The folders of an imported file are nobody else's business."""
    url = sighting.provenance.url
    return PurePath(url).name if sighting.kind is SightingKind.IMPORT else url


def _sighting_data(sighting: Sighting) -> dict[str, Any]:
    warc = sighting.provenance.warc
    return {
        "key": sighting.key,
        "kind": sighting.kind.value,
        "url": _place(sighting),
        "seen": sighting.provenance.time.isoformat(timespec="seconds"),
        "first_seen": sighting.first_seen.isoformat(timespec="seconds"),
        "gone": sighting.gone,
        "raw": sighting.text if sighting.kind.is_harvested else "",
        "warc_record_id": warc and warc.record_id,
    }
