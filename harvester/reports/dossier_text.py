"""A work's dossier as lines for a terminal."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from citation_styles.record import FIELDS
from harvester.catalogue.matching import Reason, Relation
from harvester.catalogue.query.works import Work
from harvester.catalogue.review.corrections import field_text
from harvester.core.file_store import FileStore
from harvester.core.phrases import short_reference
from harvester.reports.dossier import Dossier

_ORIGIN_DIGITS = 8
_MORE = "    "


def dossier_lines(dossier: Dossier, store: FileStore) -> Iterator[str]:
    work = dossier.work
    yield _flat(f"{work.id}  {short_reference(work.record)}")
    yield _flags(
        work.status,
        f"{work.ownership:.0%} likely to be ours",
        work.held and "held by the archive",
        work.gone and "gone from the web",
    )
    sections = {
        "Metadata": _fields(dossier),
        "People": (_flags(f"{p.person_id}  {p.name}", p.orcid, p.gnd) for p in work.people),
        "Units": work.units,
        "Sightings": _sightings(work),
        "Items": _items(work, store),
        "Versions": _relatives(dossier, Relation.VERSION),
        "Possible duplicates": _relatives(dossier, Relation.DOUBTFUL),
        "Decisions": _decisions(dossier),
        "Deliveries": _deliveries(dossier),
        "References": _references(dossier),
        "Cited by": _citations(dossier),
    }
    for heading, content in sections.items():
        if lines := [f"  {_flat(line)}" for line in content]:
            yield from ("", heading, *lines)


def _fields(dossier: Dossier) -> Iterator[str]:
    record = dossier.work.record
    actions = {str(decision.id): decision.action for decision in dossier.decisions}
    for name in FIELDS:
        if text := field_text(record, name):
            kind, _, key = dossier.work.origins.get(name, "").partition(":")
            origin = kind and f"{kind} {actions.get(key, key)[:_ORIGIN_DIGITS]}"
            notes = _flags(origin, name in record.inferred and "inferred")
            yield f"{name:<10} {text}" + (f"  [{notes}]" if notes else "")


def _sightings(work: Work) -> Iterator[str]:
    for sighting in work.sightings:
        seen = f"seen {_day(sighting.first_seen)} to {_day(sighting.provenance.time)}"
        yield f"{sighting.key}  {_flags(sighting.kind, seen, sighting.gone and 'gone')}"
        yield _MORE + sighting.provenance.url
        yield _MORE + sighting.text


def _items(work: Work, store: FileStore) -> Iterator[str]:
    for item in work.items:
        yield item.url
        file = store.path(item.file_name) if item.file_name else "not held"
        rights = item.cleared and "rights cleared"
        yield _MORE + _flags(file, item.license, rights, item.gone and "gone")


def _relatives(dossier: Dossier, relation: Relation) -> Iterator[str]:
    for relative in dossier.work.relatives:
        if relative.relation == relation and (record := dossier.relatives.get(relative.work_id)):
            yield f"{record.id}  {short_reference(record)}"
            yield _MORE + Reason(relative.reason).wording


def _decisions(dossier: Dossier) -> Iterator[str]:
    for decision in dossier.decisions:
        fields = " ".join(decision.details.get("fields", ()))
        what = _flags(f"{decision.kind} {fields}".strip(), f"by {decision.made_by}")
        undone = decision.undone_at and f"undone {_day(decision.undone_at)} by {decision.undone_by}"
        yield f"{decision.action}  {_day(decision.made_at)}  {_flags(what, undone)}"
        if note := decision.details.get("note"):
            yield _MORE + note


def _deliveries(dossier: Dossier) -> Iterator[str]:
    for entry in dossier.deliveries:
        outcome = _flags(entry.state, entry.url or entry.remote_id, entry.reason)
        yield f"{entry.target}  {_day(entry.time)}  {outcome}"


def _references(dossier: Dossier) -> Iterator[str]:
    for reference in dossier.references:
        yield (f"[{reference.label}] " if reference.label else "") + reference.record.raw
        if reference.work_id:
            yield f"{_MORE}is work {reference.work_id}"
        yield from _quoted(reference.sentences)


def _citations(dossier: Dossier) -> Iterator[str]:
    for citation in dossier.citations:
        yield f"{citation.record.id}  {short_reference(citation.record)}"
        yield from _quoted(citation.sentences)


def _quoted(sentences: Iterable[str]) -> Iterator[str]:
    return (f"{_MORE}> {sentence}" for sentence in sentences)


def _flags(*flags: object) -> str:
    return ", ".join(str(flag) for flag in flags if flag)


def _day(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d}"


def _flat(line: str) -> str:
    """Harvested text must not start a line of its own."""
    return " ".join(line.splitlines())
