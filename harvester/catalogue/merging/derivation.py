"""One work's record and items, from its sightings, their files and its decisions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from citation_styles import Record
from harvester.catalogue.matching import merge_records
from harvester.catalogue.merging.grouping import Group
from harvester.catalogue.merging.members import Member
from harvester.catalogue.merging.papers import PAPER_WEIGHT, HeldDocument, supplement
from harvester.catalogue.merging.rulings import Ruling, Rulings
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.works import DecisionKind
from harvester.core.urls import is_web_url, url_key

_WEIGHTS = {
    SightingKind.LIST: 1.0,
    SightingKind.PAPER: PAPER_WEIGHT,
    SightingKind.IMPORT: 2.0,
    SightingKind.OAI: 2.0,
    SightingKind.CROSSREF: 3.0,
    SightingKind.DATACITE: 2.0,
    # Its names are not split and its types are guessed, so it mostly fills gaps.
    SightingKind.OPENALEX: 0.6,
}
# An entry that has left its page was often replaced by a better one.
_GONE_FACTOR = 0.4


@dataclass
class Derived:
    """`origins` maps a field to "sighting:KEY", "file:SHA256" or "decision:ID"."""

    record: Record
    origins: dict[str, str]
    items: list[dict[str, Any]]


def derive(group: Group, copies: Mapping[int, list[HeldDocument]], rulings: Rulings) -> Derived:
    """`copies` gives, for a document's key, every document with its bytes."""
    members = sorted(group.members, key=lambda member: member.key)
    full_texts = [copy for m in members if m.document_key for copy in copies[m.document_key]]
    record, origins = _merge(members, full_texts)
    for correction in rulings.about(group.sighting_ids, DecisionKind.CORRECT):
        _apply(correction, record, origins)
    clearances = rulings.about(group.sighting_ids, DecisionKind.CLEAR_RIGHTS)
    cleared = {clearance.details["sha256"] for clearance in clearances}
    items = _items(members, full_texts, cleared)
    record.id, record.custom = group.work_id, {}
    record.pdf = items[0]["url"] if items else ""
    origins.pop("pdf", None)
    return Derived(record, origins, items)


def _merge(members: list[Member], full_texts: list[HeldDocument]) -> tuple[Record, dict[str, str]]:
    records = [member.record for member in members]
    weights = [_WEIGHTS[m.kind] * (_GONE_FACTOR if m.gone else 1) for m in members]
    sources = [f"sighting:{member.key}" for member in members]
    record, origins = merge_records(records, weights)
    for sha256, document in {document.sha256: document for document in full_texts}.items():
        if addition := supplement(record, document):
            records.append(addition)
            weights.append(PAPER_WEIGHT)
            sources.append(f"file:{sha256}")
    if len(records) > len(members):
        raw = record.raw
        record, origins = merge_records(records, weights)
        record.raw = raw
    return record, {name: sources[index] for name, index in origins.items()}


def _apply(correction: Ruling, record: Record, origins: dict[str, str]) -> None:
    corrected = Record.from_csl(correction.details["record"])
    names = correction.details["fields"]
    for name in names:
        setattr(record, name, getattr(corrected, name))
        origins[name] = f"decision:{correction.id}"
    record.field_confidence = record.field_confidence | dict.fromkeys(names, 1.0)
    record.inferred = [name for name in record.inferred if name not in names]


def _items(
    members: list[Member], full_texts: list[HeldDocument], cleared: set[str]
) -> list[dict[str, Any]]:
    """Present files first; then links that were not fetched; last what has gone."""
    items: dict[int, dict[str, Any]] = {
        url_key(document.url): {
            "url": document.url,
            "sha256": document.sha256,
            "license": document.header.license if document.header else "",
            "cleared": document.sha256 in cleared,
            "gone": document.gone,
        }
        for document in full_texts
    }
    for member in sorted(members, key=lambda member: member.gone):
        if member.document_key is None and is_web_url(link := member.record.pdf):
            unfetched = {"sha256": None, "license": "", "cleared": False, "gone": member.gone}
            items.setdefault(url_key(link), {"url": link, **unfetched})
    return sorted(items.values(), key=lambda item: (item["gone"], not item["sha256"], item["url"]))
