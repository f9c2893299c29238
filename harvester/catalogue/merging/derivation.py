"""One work's record and items, from its sightings, their files and its decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from citation_styles import Record
from citation_styles.text.identifiers import normalize_doi
from citation_styles.text.language import language_of
from harvester.catalogue.matching import merge_records
from harvester.catalogue.matching.containers import borrows_doi
from harvester.catalogue.merging.grouping import Group
from harvester.catalogue.merging.list_rulings import apply_lessons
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


@dataclass
class Derived:
    """`origins` maps a field to "sighting:KEY", "file:SHA256" or "decision:ID"."""

    record: Record
    origins: dict[str, str]
    items: list[dict[str, Any]]


def derive(group: Group, copies: Mapping[int, list[HeldDocument]], rulings: Rulings) -> Derived:
    """`copies` gives, for a document's key, every document with its bytes."""
    members = sorted(group.members, key=lambda member: member.key)
    witnesses = witnesses_among(members)
    full_texts = _full_texts(witnesses, copies)
    record, origins = _merge(witnesses, full_texts, group.container_dois)
    # A file that only a vanished entry linked is kept, as one that has gone.
    unlinked = [copy for copy in _full_texts(members, copies) if copy not in full_texts]
    full_texts += [copy._replace(gone=True) for copy in unlinked]
    apply_lessons(witnesses, record, origins)
    for_sections = rulings.of_lists([member.id for member in witnesses], DecisionKind.SET_FIELDS)
    for correction in (*for_sections, *rulings.about(group.sighting_ids, DecisionKind.CORRECT)):
        _apply(correction, record, origins)
    # A language that a reviewer has cleared has an origin too.
    if (
        not record.language
        and "language" not in origins
        and (language := language_of(record.title))
    ):
        record.language, record.inferred = language, [*record.inferred, "language"]
    clearances = rulings.about(group.sighting_ids, DecisionKind.CLEAR_RIGHTS)
    cleared = {clearance.details["sha256"] for clearance in clearances}
    items = _items(members, full_texts, cleared)
    record.id, record.custom = group.work_id, {}
    record.pdf = items[0]["url"] if items else ""
    origins.pop("pdf", None)
    return Derived(record, origins, items)


def witnesses_among(members: list[Member]) -> list[Member]:
    """The sightings that speak for a work. What an author took off a page may have been wrong,
    so vanished entries speak only if no list has the work any more, and only a page's last."""
    if any(member.kind is SightingKind.LIST and not member.gone for member in members):
        return [member for member in members if not member.gone]
    last = {m.url_key: m.last_seen for m in sorted(members, key=lambda m: m.last_seen)}
    return [m for m in members if not m.gone or m.last_seen == last[m.url_key]]


def _full_texts(
    members: list[Member], copies: Mapping[int, list[HeldDocument]]
) -> list[HeldDocument]:
    return [copy for m in members if m.document_key for copy in copies[m.document_key]]


def _merge(
    members: list[Member], full_texts: list[HeldDocument], containers: set[str]
) -> tuple[Record, dict[str, str]]:
    is_part = any(borrows_doi(member.profile, containers) for member in members)

    def own(record: Record) -> Record:
        is_borrowed = is_part and normalize_doi(record.doi) in containers
        return replace(record, doi="") if is_borrowed else record

    records = [own(member.record) for member in members]
    weights = [_WEIGHTS[member.kind] for member in members]
    sources = [f"sighting:{member.key}" for member in members]
    record, origins = merge_records(records, weights)
    for sha256, document in {document.sha256: document for document in full_texts}.items():
        if addition := supplement(record, document):
            records.append(own(addition))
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
