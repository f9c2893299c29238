"""Which works go to which target, and why the others wait."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta

from citation_styles import Record
from harvester.catalogue.erasure.doubts import Doubts
from harvester.catalogue.matching import Relation
from harvester.catalogue.matching.merging import ESSENTIALS
from harvester.catalogue.merging.succession import predecessors
from harvester.catalogue.people.staff_file import configured_staff
from harvester.catalogue.query.availability import awaited_links, withheld_pages
from harvester.catalogue.query.deleted_holdings import load_deleted_holdings
from harvester.catalogue.query.list_review import is_approved_itself
from harvester.catalogue.query.works import (
    Item,
    UnknownWorkError,
    Work,
    get_work,
    iter_works_with_ids,
)
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import stored_paper
from harvester.catalogue.store.ledger import LedgerEntry, entries_by_work
from harvester.core.config.model import Config
from harvester.core.file_store import FileStore
from harvester.core.fingerprints import fingerprint
from harvester.core.urls import url_key
from harvester.delivery.deposit import Deposit, late_items, load_files, permitted_items
from harvester.delivery.evidence import EvidenceReader
from harvester.delivery.ownership import doubtful_ownership, identify_people, why_not_ours
from harvester.delivery.publication_status import is_unpublished
from harvester.delivery.publication_types import check_site_types, type_terms
from harvester.delivery.targets import Target, configured_targets
from harvester.delivery.waiting import Wait, WaitReason

_CONTAINED = ("article-journal", "paper-conference", "chapter")
_EARLY_VERSIONS = frozenset({"article", "report", "thesis"})
_DELIVERABLE_SOURCES = (SightingKind.LIST, SightingKind.PAPER, SightingKind.IMPORT)
# A file that failed for a passing reason is waited for until one of these is used up.
_FILE_PATIENCE, _FILE_RETRIES = timedelta(days=7), 4


@dataclass
class Ruling:
    """The targets that a work is due at, and what keeps it from the others that lack it."""

    due: list[Target] = field(default_factory=list)
    wait: Wait | None = None


class Policy:
    """The rules of [delivery], with the staff list and the ledger as they were when it was made.

    It needs no secret and no server. Raises UsageError if the staff list is unreadable.
    """

    def __init__(self, catalogue: Catalogue, config: Config, dry_run: bool = False) -> None:
        self._catalogue = catalogue
        self._rules = config.delivery
        check_site_types(self._rules.types)
        self._store = FileStore(config.files_location)
        self._deleted_holdings = load_deleted_holdings(catalogue)
        self._doubts = Doubts(catalogue)
        self._withheld_pages = withheld_pages(catalogue)
        self._awaited_links = awaited_links(catalogue, _FILE_PATIENCE, _FILE_RETRIES)
        self._evidence = EvidenceReader(self._withheld_pages, reads_archives=not dry_run)
        self.targets = configured_targets(config)
        self.staff = configured_staff(self._rules)
        self.read_ledger()

    def read_ledger(self) -> None:
        self.ledger = entries_by_work(self._catalogue)
        self._by_fingerprint: dict[tuple[str, str], list[LedgerEntry]] = {}
        for entries in self.ledger.values():
            for entry in entries:
                self._by_fingerprint.setdefault((entry.target, entry.fingerprint), []).append(entry)

    def why_waiting(self, work: Work) -> Wait | None:
        """None if the work is due, delivered, held, rejected or not ours to deliver."""
        return self.rule(work).wait

    def rule(self, work: Work) -> Ruling:
        if work.status is WorkStatus.REJECTED:
            return Ruling()
        ruling = Ruling(
            [t for t in self.targets if t.takes_follow_ups and self.late_items(work, t)]
        )
        lacking = [target for target in self.targets if not self._sent(work, target)]
        if work.held or work.source not in _DELIVERABLE_SOURCES or not lacking:
            return ruling
        ruling.wait = (
            self._doubtful_match(work)
            or _not_published(work)
            or self._need_of_review(work)
            or self._awaited_file(work)
        )
        for target in () if ruling.wait else lacking:
            if obstacle := self._sent_as_another(work, target) or _missing_fields(work, target):
                ruling.wait = ruling.wait or obstacle
            else:
                ruling.due.append(target)
        return ruling

    def deposit(self, work: Work, target: Target) -> Deposit:
        """What is due. Raises HarvesterError if a file that should go along cannot be read."""
        if not (sent := self._sent(work, target)):
            return self.pack(work, self.permitted_items(work, target))
        number = max(entry.follow_up for entry in sent) + 1
        return self.pack(replace(work, id=sent[0].work_id), self.late_items(work, target), number)

    def pack(self, work: Work, items: Mapping[Item, str], follow_up: int = 0) -> Deposit:
        people = identify_people(work)
        files, types = load_files(items, self._store), type_terms(work.record, self._rules.types)
        return Deposit(work, people, files, self._evidence.read(work), types, follow_up)

    def permitted_items(self, work: Work, target: Target) -> dict[Item, str]:
        return permitted_items(work, self._rules.send_uncleared_files and target.can_hide_files)

    def late_items(self, work: Work, target: Target) -> dict[Item, str]:
        """The files that may now go where the work has gone without them."""
        sent = self._sent(work, target)
        if not sent or not all(entry.has_receipt and entry.record for entry in sent):
            return {}
        digests = {digest for entry in sent for digest in entry.files.values()}
        late = late_items(self.permitted_items(work, target), digests)
        return {} if late and self._doubts.hold_back(work) else late

    def _sent(self, work: Work, target: Target) -> list[LedgerEntry]:
        """What the target may have of the work, starting with its first deposit."""
        entries = self.ledger.get(work.id, ())
        stored = [entry for entry in entries if entry.target == target.name and entry.may_be_stored]
        stored.sort(key=lambda entry: entry.follow_up)
        return stored if stored and not stored[0].follow_up else []

    def _awaited_file(self, work: Work) -> Wait | None:
        if not self._awaited_links or permitted_items(work, send_uncleared=False):
            return None
        for sighting in work.sightings:
            link = "" if sighting.gone else sighting.record.pdf or sighting.record.url
            if link and url_key(link) in self._awaited_links:
                return Wait(WaitReason.FILE_UNAVAILABLE, {"url": link})
        return None

    def _only_on_withheld_pages(self, work: Work) -> Wait | None:
        listings = (s for s in work.sightings if s.kind is SightingKind.LIST and not s.gone)
        reasons = {self._withheld_pages.get(url_key(s.provenance.url)) for s in listings}
        if not reasons or None in reasons:
            return None
        return Wait(WaitReason.NOINDEX if "noindex" in reasons else WaitReason.GONE)

    def _need_of_review(self, work: Work) -> Wait | None:
        if self._doubts.hold_back(work):
            return Wait(WaitReason.MAY_BE_FORGOTTEN)
        is_approved = work.status is WorkStatus.APPROVED
        if is_approved and is_approved_itself(self._catalogue, work.id):
            return None
        if deleted := self._deleted_holdings.match(work.record):
            return Wait(WaitReason.DELETED_FROM_ARCHIVE, {"record": deleted.id})
        if work.source is SightingKind.IMPORT:
            return Wait(WaitReason.IMPORTED)
        if work.source is SightingKind.PAPER:
            return Wait(WaitReason.UNCLAIMED_PAPER)
        if work.gone:
            return Wait(WaitReason.GONE)
        if withheld := self._only_on_withheld_pages(work):
            return withheld
        if not (work.record.authors or work.record.editors):
            return Wait(WaitReason.NO_AUTHOR)
        # An accepted list settles that its works are ours and well read, and no more.
        return (None if is_approved else self._doubt_about(work)) or self._edited_from_another(work)

    def _doubt_about(self, work: Work) -> Wait | None:
        if foreign := self._why_not_ours(work):
            return foreign
        if self._rules.send == "approved":
            return Wait(WaitReason.NOT_APPROVED)
        confidence, minimum = work.record.confidence, self._rules.min_confidence
        if confidence >= minimum:
            return self._twin(work)
        if work.ownership**2 < confidence:  # It is the smaller of the two factors.
            return doubtful_ownership(work)
        values = {"confidence": f"{confidence:g}", "minimum": f"{minimum:g}"}
        return Wait(WaitReason.LOW_CONFIDENCE, values | {"field": _weakest_field(work.record)})

    def _doubtful_match(self, work: Work) -> Wait | None:
        """Of works that may be one, the surest can go: that makes no duplicate."""
        ids = [one.work_id for one in work.relatives if one.relation == Relation.DOUBTFUL]
        for other in iter_works_with_ids(self._catalogue, ids) if ids else ():
            is_weaker = other.source is SightingKind.LIST and _rank(other) < _rank(work)
            if self._is_done_with(other) or not is_weaker:
                return Wait(WaitReason.DOUBTFUL_MATCH, {"other": other.id})
        return None

    def _twin(self, work: Work) -> Wait | None:
        """Lists often give a conference and the journal that printed its papers as two works."""
        ids = [one.work_id for one in work.relatives if one.relation == Relation.VERSION]
        for other in iter_works_with_ids(self._catalogue, ids) if ids else ():
            if (
                fingerprint(other.record) == fingerprint(work.record)
                and _EARLY_VERSIONS.isdisjoint((work.record.type, other.record.type))
                and other.status is not WorkStatus.REJECTED
                and (self._is_done_with(other) or (_rank(other), other.id) > (_rank(work), work.id))
            ):
                return Wait(WaitReason.TWIN, {"other": other.id})
        return None

    def _edited_from_another(self, work: Work) -> Wait | None:
        """An edit on its page must not get an entry past the ledger, a rejection or a holding."""
        for earlier in iter_works_with_ids(self._catalogue, predecessors(self._catalogue, work.id)):
            if self._is_done_with(earlier):
                return Wait(WaitReason.DOUBTFUL_MATCH, {"other": earlier.id})
        return None

    def _is_done_with(self, work: Work) -> bool:
        was_sent = any(entry.may_be_stored for entry in self.ledger.get(work.id, ()))
        return was_sent or work.held or work.status is WorkStatus.REJECTED

    def _why_not_ours(self, work: Work) -> Wait | None:
        institution = self._rules.institution
        digests = sorted({item.sha256 for item in work.items if item.sha256}) if institution else []
        papers = [paper for digest in digests if (paper := stored_paper(self._catalogue, digest))]
        return why_not_ours(work, papers, self.staff, institution)

    def _sent_as_another(self, work: Work, target: Target) -> Wait | None:
        """After a split or an erasure, a deposit may describe another work than its id names."""
        for entry in self._by_fingerprint.get((target.name, fingerprint(work.record)), ()):
            if entry.may_be_stored and not self._still_describes_its_work(entry):
                values = {"target": target.name, "other": entry.work_id}
                return Wait(WaitReason.RESEMBLES_DELIVERED, values)
        return None

    def _still_describes_its_work(self, entry: LedgerEntry) -> bool:
        work = find_work(self._catalogue, entry.work_id)
        return work is not None and fingerprint(work.record) == entry.fingerprint


def find_work(catalogue: Catalogue, work_id: str) -> Work | None:
    """None if it has been withdrawn."""
    try:
        return get_work(catalogue, work_id)
    except UnknownWorkError:
        return None


def _rank(work: Work) -> tuple[bool, float]:
    return work.status is WorkStatus.APPROVED, work.record.confidence


def _weakest_field(record: Record) -> str:
    """One that should be there and is not, or else the one that was read least surely."""
    expected = ("year", "container") if record.type in _CONTAINED else ("year",)
    missing = (name for name in expected if not getattr(record, name))
    present = [name for name in ESSENTIALS if getattr(record, name)]
    return next(missing, "") or min(present, key=lambda n: record.field_confidence.get(n, 1))


def _not_published(work: Work) -> Wait | None:
    return Wait(WaitReason.NOT_PUBLISHED) if is_unpublished(work) else None


def _missing_fields(work: Work, target: Target) -> Wait | None:
    if names := target.missing_fields(work.record):
        return Wait(WaitReason.MISSING_FIELDS, {"target": target.name, "fields": ", ".join(names)})
    return None
