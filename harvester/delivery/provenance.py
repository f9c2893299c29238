"""Where a deposit's record and files came from, as far as anybody may read it."""

from typing import Any

from harvester import __version__
from harvester.catalogue.schema.works import WorkStatus
from harvester.core.http_client import without_credentials
from harvester.delivery.deposit import Deposit
from harvester.delivery.evidence import Evidence


def provenance_data(deposit: Deposit) -> dict[str, Any]:
    """For programs, under the names that an export uses."""
    work = deposit.work
    data = {
        "software": f"harvester {__version__}",
        "review": work.status.value,
        "coar": deposit.types.coar,
        "dini": deposit.types.dini,
        "units": work.units,
        "origins": work.origins,
        "sightings": [_evidence_data(evidence) for evidence in deposit.evidence],
        "files": [
            {key: getattr(file, key) for key in ("name", "url", "sha256", "license", "basis")}
            for file in deposit.files
        ],
        "people": [
            {"name": name.inverted(), **ids._asdict()} for name, ids in deposit.people.items()
        ],
    }
    return data | {"follows": deposit.follows} if deposit.follows else data


def provenance_lines(deposit: Deposit) -> list[str]:
    """For the cataloguer who reviews the deposit."""
    work, record = deposit.work, deposit.record
    review = "approved" if work.status is WorkStatus.APPROVED else "not reviewed"
    lines = [
        f"{deposit.key}, sent by harvester {__version__}: {review}, "
        f"confidence {record.confidence:.2f}."
    ]
    if deposit.follows:
        lines.append(f"This is no new work: add its files to the deposit {deposit.follows}.")
    lines.append(f"Type: {deposit.types.coar} (COAR), {deposit.types.dini} (DINI)")
    if work.units:
        lines.append(f"Units: {'; '.join(work.units)}")
    for evidence in deposit.evidence:
        lines += _evidence_lines(evidence)
    lines += [f"{', '.join(names)}: {origin}" for origin, names in _origins(deposit).items()]
    if record.inferred:
        lines.append(f"Inferred, not printed in the entry: {', '.join(record.inferred)}")
    for name, ids in deposit.people.items():
        known = ", ".join(f"{key.upper()} {value}" for key, value in ids._asdict().items() if value)
        lines.append(f"{name}: {known}")
    for file in deposit.files:
        terms = ", ".join(filter(None, (file.basis, file.license)))
        lines.append(f"File {file.name} from {file.url} (SHA-256 {file.sha256}): {terms}")
    sent = {file.sha256 for file in deposit.files}
    left = [item.url for item in work.items if item.sha256 not in sent and not item.gone]
    return lines + [f"Full text, not included: {without_credentials(url)}" for url in left]


def _evidence_lines(evidence: Evidence) -> list[str]:
    sighting = evidence.sighting
    seen = f"{sighting.provenance.time:%Y-%m-%d}{', since gone' if sighting.gone else ''}"
    text = evidence.entry and f": {evidence.entry}"
    lines = [f"Seen at {_place(evidence)} ({sighting.kind}, {seen}){text}"]
    if evidence.captured:
        time = f"{evidence.captured:%Y-%m-%dT%H:%M:%SZ}"
        lines.append(f"Captured {time} as {evidence.record_id}, {evidence.digest}")
    elif evidence.record_id:
        lines.append(f"Captured as {evidence.record_id}, which is no longer available")
    return lines


def _origins(deposit: Deposit) -> dict[str, list[str]]:
    """The fields that each source gave."""
    work = deposit.work
    places = {f"sighting:{shown.sighting.key}": _place(shown) for shown in deposit.evidence}
    places |= {f"file:{i.sha256}": without_credentials(i.url) for i in work.items if not i.gone}
    fields: dict[str, list[str]] = {}
    for name, origin in work.origins.items():
        if origin.startswith("decision:"):
            fields.setdefault("corrected by a reviewer", []).append(name)
        elif getattr(deposit.record, name, None):
            place = places.get(origin, "a source that is not public")
            fields.setdefault(f"from {place}", []).append(name)
    return fields


def _place(evidence: Evidence) -> str:
    return evidence.url or "a local file"


def _evidence_data(evidence: Evidence) -> dict[str, Any]:
    sighting = evidence.sighting
    return {
        "key": sighting.key,
        "kind": sighting.kind.value,
        "url": evidence.url,
        "seen": sighting.provenance.time.isoformat(timespec="seconds"),
        "first_seen": sighting.first_seen.isoformat(timespec="seconds"),
        "gone": sighting.gone,
        "raw": evidence.entry,
        "warc_record_id": evidence.record_id or None,
        "captured": evidence.captured and evidence.captured.isoformat(timespec="seconds"),
        "digest": evidence.digest or None,
    }
