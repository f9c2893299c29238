"""Which works go to which target, and why the others wait."""

from dataclasses import dataclass, field

from harvester.catalogue.erasure.doubts import Doubts
from harvester.catalogue.matching import Relation
from harvester.catalogue.merging.succession import predecessors
from harvester.catalogue.people.staff_file import configured_staff
from harvester.catalogue.query.deleted_holdings import load_deleted_holdings
from harvester.catalogue.query.directories import names_like
from harvester.catalogue.query.works import UnknownWorkError, Work, get_work, iter_works_with_ids
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import stored_paper
from harvester.catalogue.store.ledger import Entry, entries_by_work
from harvester.core.config.model import Config
from harvester.core.file_store import FileStore
from harvester.core.fingerprints import fingerprint
from harvester.delivery.deposit import Deposit, load_files, permitted_items
from harvester.delivery.ownership import identify_people, why_not_ours
from harvester.delivery.targets import Target, configured_targets
from harvester.delivery.waiting import Wait, WaitReason

_DELIVERABLE_SOURCES = (SightingKind.LIST, SightingKind.PAPER, SightingKind.IMPORT)


@dataclass
class Ruling:
    """The targets that a work is due at, and what keeps it from the others that lack it."""

    due: list[Target] = field(default_factory=list)
    wait: Wait | None = None


class Policy:
    """The rules of [delivery], with the staff list and the ledger as they were when it was made.

    It needs no secret and no server. Raises UsageError if the staff list is unreadable.
    """

    def __init__(self, catalogue: Catalogue, config: Config) -> None:
        self._catalogue = catalogue
        self._rules = config.delivery
        self._store = FileStore(config.files_location)
        self._deleted_holdings = load_deleted_holdings(catalogue)
        self._doubts = Doubts(catalogue)
        self.targets = configured_targets(config)
        self.staff = configured_staff(self._rules)
        self.read_ledger()

    def read_ledger(self) -> None:
        self.ledger = entries_by_work(self._catalogue)
        self._by_fingerprint: dict[tuple[str, str], list[Entry]] = {}
        for entries in self.ledger.values():
            for entry in entries:
                self._by_fingerprint.setdefault((entry.target, entry.fingerprint), []).append(entry)

    def why_waiting(self, work: Work) -> Wait | None:
        """None if the work is due, delivered, held, rejected or not ours to deliver."""
        return self.rule(work).wait

    def rule(self, work: Work) -> Ruling:
        sent = {entry.target for entry in self.ledger.get(work.id, ()) if entry.may_be_stored}
        lacking = [target for target in self.targets if target.name not in sent]
        is_wanted = work.source in _DELIVERABLE_SOURCES and work.status is not WorkStatus.REJECTED
        if work.held or not is_wanted or not lacking:
            return Ruling()
        ruling = Ruling(wait=_doubtful_match(work) or self._need_of_review(work))
        for target in () if ruling.wait else lacking:
            if obstacle := self._sent_as_another(work, target) or _missing_fields(work, target):
                ruling.wait = ruling.wait or obstacle
            else:
                ruling.due.append(target)
        return ruling

    def deposit(self, work: Work) -> Deposit:
        """Raises HarvesterError if a file that should go along cannot be read."""
        items = permitted_items(work, self._rules.send_uncleared_files)
        others = names_like(self._catalogue, work.record.authors + work.record.editors)
        people = identify_people(work.record, self.staff, others) if self.staff else {}
        return Deposit(work, people, load_files(items, self._store))

    def _need_of_review(self, work: Work) -> Wait | None:
        if self._doubts.hold_back(work):
            return Wait(WaitReason.MAY_BE_FORGOTTEN)
        if work.status is WorkStatus.APPROVED:
            return None
        if deleted := self._deleted_holdings.match(work.record):
            return Wait(WaitReason.DELETED_FROM_ARCHIVE, {"record": deleted.id})
        if work.source is SightingKind.IMPORT:
            return Wait(WaitReason.IMPORTED)
        if work.source is SightingKind.PAPER:
            return Wait(WaitReason.UNCLAIMED_PAPER)
        if work.gone:
            return Wait(WaitReason.GONE)
        if foreign := self._why_not_ours(work):
            return foreign
        if self._rules.send == "approved":
            return Wait(WaitReason.NOT_APPROVED)
        confidence, minimum = work.record.confidence, self._rules.min_confidence
        if confidence < minimum:
            values = {"confidence": f"{confidence:g}", "minimum": f"{minimum:g}"}
            return Wait(WaitReason.LOW_CONFIDENCE, values)
        return self._edited_from_another(work)

    def _edited_from_another(self, work: Work) -> Wait | None:
        """An edit on its page must not get an entry past the ledger, a rejection or a holding."""
        for earlier in iter_works_with_ids(self._catalogue, predecessors(self._catalogue, work.id)):
            was_sent = any(entry.may_be_stored for entry in self.ledger.get(earlier.id, ()))
            if was_sent or earlier.held or earlier.status is WorkStatus.REJECTED:
                return Wait(WaitReason.DOUBTFUL_MATCH, {"other": earlier.id})
        return None

    def _why_not_ours(self, work: Work) -> Wait | None:
        institution = self._rules.institution
        digests = sorted({item.sha256 for item in work.items if item.sha256}) if institution else []
        papers = [paper for digest in digests if (paper := stored_paper(self._catalogue, digest))]
        return why_not_ours(work.record, papers, self.staff, institution)

    def _sent_as_another(self, work: Work, target: Target) -> Wait | None:
        """After a split or an erasure, a deposit may describe another work than its id names."""
        for entry in self._by_fingerprint.get((target.name, fingerprint(work.record)), ()):
            if entry.may_be_stored and not self._still_describes_its_work(entry):
                values = {"target": target.name, "other": entry.work_id}
                return Wait(WaitReason.RESEMBLES_DELIVERED, values)
        return None

    def _still_describes_its_work(self, entry: Entry) -> bool:
        work = find_work(self._catalogue, entry.work_id)
        return work is not None and fingerprint(work.record) == entry.fingerprint


def find_work(catalogue: Catalogue, work_id: str) -> Work | None:
    """None if it has been withdrawn."""
    try:
        return get_work(catalogue, work_id)
    except UnknownWorkError:
        return None


def _doubtful_match(work: Work) -> Wait | None:
    for relative in work.relatives:
        if relative.relation == Relation.DOUBTFUL:
            return Wait(WaitReason.DOUBTFUL_MATCH, {"other": relative.work_id})
    return None


def _missing_fields(work: Work, target: Target) -> Wait | None:
    if names := target.missing_fields(work.record):
        return Wait(WaitReason.MISSING_FIELDS, {"target": target.name, "fields": ", ".join(names)})
    return None
