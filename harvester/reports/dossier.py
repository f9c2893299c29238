"""All that the catalogue knows about one work."""

from dataclasses import dataclass, replace
from typing import Any

from citation_styles import Record
from harvester.catalogue.query.links import Citation, Reference, cited_by, references_of
from harvester.catalogue.query.works import Work, get_work, load_works
from harvester.catalogue.review.decisions import Decision, decisions_about
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import LedgerEntry, entries_of
from harvester.core.file_store import FileStore
from harvester.reports.export import exported_record


@dataclass(frozen=True)
class Dossier:
    """`relatives` has the records of the work's versions and possible duplicates, by id."""

    work: Work
    relatives: dict[str, Record]
    decisions: list[Decision]
    deliveries: list[LedgerEntry]
    references: list[Reference]
    citations: list[Citation]

    def to_record(self, store: FileStore) -> Record:
        """The exported record, with the rest under `custom`."""
        record = exported_record(self.work, store)
        record.custom |= {
            "items": [item._asdict() for item in self.work.items],
            "decisions": [_decision(decision) for decision in self.decisions],
            "deliveries": [_delivery(entry) for entry in self.deliveries],
            "references": [
                _with_contexts(entry, label=entry.label, work=entry.work_id)
                for entry in self.references
            ],
            "cited_by": [_with_contexts(citation) for citation in self.citations],
        }
        return record


def load_dossier(catalogue: Catalogue, work_id: str) -> Dossier:
    work = get_work(catalogue, work_id)
    with catalogue.reading() as connection:
        relatives = load_works(connection, [relative.work_id for relative in work.relatives])
    return Dossier(
        work=work,
        relatives={relative.id: relative.record for relative in relatives},
        decisions=decisions_about(catalogue, work.id),
        deliveries=entries_of(catalogue, work.id),
        references=references_of(catalogue, work.id),
        citations=cited_by(catalogue, work.id),
    )


def _with_contexts(link: Reference | Citation, **custom: Any) -> dict[str, Any]:
    return replace(link.record, custom={"contexts": list(link.sentences), **custom}).to_csl()


def _decision(decision: Decision) -> dict[str, Any]:
    undone = decision.undone_at and decision.undone_at.isoformat(timespec="seconds")
    made = decision.made_at.isoformat(timespec="seconds")
    return decision._asdict() | {"made_at": made, "undone_at": undone}


def _delivery(entry: LedgerEntry) -> dict[str, Any]:
    names = ("target", "state", "remote_id", "url", "reason")
    time = entry.time.isoformat(timespec="seconds")
    return {name: getattr(entry, name) for name in names} | {"time": time}
