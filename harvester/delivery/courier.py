"""Taking works to one target, with the ledger kept at every step."""

from contextlib import closing
from datetime import UTC, datetime

from harvester.catalogue.schema.ledger import DeliveryState
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.errors import HarvesterError
from harvester.core.fingerprints import fingerprint
from harvester.core.phrases import short_reference
from harvester.delivery.deposit import Deposit
from harvester.delivery.policy import Policy, find_work
from harvester.delivery.report import Delivered, DeliveryReport, Problem, TargetReport, describe
from harvester.delivery.targets.base import (
    Attempt,
    NotStoredError,
    Receipt,
    Target,
    TargetError,
    UnavailableError,
)

_MAX_FAILURES_IN_A_ROW = 3
_INTERRUPTED = "the run ended before there was a receipt"


class Courier:
    def __init__(
        self, catalogue: Catalogue, policy: Policy, target: Target, report: DeliveryReport
    ) -> None:
        self.name = target.name
        self._catalogue, self._policy, self._target = catalogue, policy, target
        self._dry_run, self._warnings = report.dry_run, report.warnings
        self._report = TargetReport(target.name)
        self._is_open = False
        self._failures_in_a_row = 0
        self._entries = [
            entry
            for entries in policy.ledger.values()
            for entry in entries
            if entry.target == target.name
        ]

    def settle_open_entries(self) -> None:
        """Find out what became of the deposits that earlier runs got no receipt for."""
        for entry in self._entries:
            if entry.state is not DeliveryState.UNKNOWN:
                continue
            if not self._dry_run and self._open():
                self._reconcile(entry)
            if entry.state is DeliveryState.UNKNOWN:
                self._settle_by_holdings(entry)

    def run(self, work_ids: list[str], cap: int) -> TargetReport:
        report = self._report
        for entry in self._entries:
            self._stop_if_public(entry)
        # What failed before goes last, so that it cannot block the rest night after night.
        failed = {entry.work_id: entry.time.timestamp() for entry in self._entries}
        queue = sorted(work_ids, key=lambda work_id: failed.get(work_id, 0))
        limit = cap + len(report.unknown)
        with closing(self._target):
            for position, work_id in enumerate(queue):
                if len(report.delivered) + len(report.unknown) >= limit:
                    report.over_cap = len(queue) - position
                    break
                if not self._open():
                    report.not_tried = len(queue) - position
                    break
                self._deliver(work_id)
        return report

    def _open(self) -> bool:
        """Whether the target can be used. It is contacted only once there is a reason to."""
        if not (self._is_open or self._dry_run or self._report.error):
            try:
                self._target.open()
                self._is_open = True
            except TargetError as error:
                self._report.error = str(error)
        return not self._report.error

    def _deliver(self, work_id: str) -> None:
        # A reviewer may have decided otherwise since the run began.
        work = find_work(self._catalogue, work_id)
        if not (work and work.id == work_id and self._target in self._policy.rule(work).due):
            return
        try:
            deposit = self._policy.deposit(work, self._target)
        except HarvesterError as error:
            self._report.failed.append(Problem(work.id, short_reference(work.record), str(error)))
            return
        entry = self._intent(deposit)
        if self._dry_run:
            names, preview = list(entry.files), self._target.preview(deposit)
            planned = Delivered(entry.work_id, describe(entry), files=names, preview=preview)
            self._report.delivered.append(planned)
        elif ledger.claim(self._catalogue, entry, work.id, work.revision):
            self._entries.append(entry)
            self._send(deposit, entry)

    def _intent(self, deposit: Deposit) -> LedgerEntry:
        return LedgerEntry(
            work_id=deposit.work.id,
            target=self.name,
            follow_up=deposit.follow_up,
            state=DeliveryState.UNKNOWN,
            time=datetime.now(UTC),
            reason=_INTERRUPTED,
            record=deposit.work.record,
            sources=sorted({sighting.provenance.url for sighting in deposit.work.sightings}),
            files={file.name: file.sha256 for file in deposit.files},
            fingerprint=fingerprint(deposit.record),
        )

    def _send(self, deposit: Deposit, entry: LedgerEntry) -> None:
        try:
            receipt = self._target.send(deposit, self._attempt(entry))
        except NotStoredError as error:
            self._save(entry, DeliveryState.FAILED, str(error))
            if isinstance(error, UnavailableError):
                self._report.error = str(error)
        except TargetError as error:
            self._save(entry, DeliveryState.UNKNOWN, str(error))
            self._reconcile(entry)
        else:
            self._accept(entry, receipt)
        if entry.state in (DeliveryState.FAILED, DeliveryState.UNKNOWN):
            self._count_failure(entry)
        else:
            self._failures_in_a_row = 0

    def _count_failure(self, entry: LedgerEntry) -> None:
        problems = self._report.unknown if entry.may_be_stored else self._report.failed
        problems.append(Problem(entry.work_id, describe(entry), entry.reason))
        self._failures_in_a_row += 1
        if self._failures_in_a_row == _MAX_FAILURES_IN_A_ROW and not self._report.error:
            self._report.error = f"given up after {_MAX_FAILURES_IN_A_ROW} failures in a row"

    def _reconcile(self, entry: LedgerEntry) -> None:
        try:
            receipt = self._target.reconcile(self._attempt(entry))
        except TargetError:
            return
        if receipt:
            self._accept(entry, receipt)
        else:
            self._save(entry, DeliveryState.FAILED, entry.reason)

    def _settle_by_holdings(self, entry: LedgerEntry) -> None:
        work = find_work(self._catalogue, entry.work_id)
        if not (work and work.held):
            self._report.unknown.append(Problem(entry.work_id, describe(entry), entry.reason))
        elif not self._dry_run:
            self._save(entry, DeliveryState.DELIVERED, "found in the archive's holdings")

    def _accept(self, entry: LedgerEntry, receipt: Receipt) -> None:
        entry.remote_id, entry.url = receipt.remote_id, receipt.url
        archived = [name for name in entry.files if name in receipt.files]
        doubtful = [name for name in entry.files if name not in receipt.files]
        state = DeliveryState.PUBLIC if receipt.is_public else DeliveryState.DELIVERED
        self._save(entry, state, f"not confirmed: {', '.join(doubtful)}" if doubtful else "")
        self._report.delivered.append(
            Delivered(
                entry.work_id, describe(entry), entry.remote_id, entry.url, archived, doubtful
            )
        )
        self._warnings += [f"{self.name}: {entry.work_id}: {note}" for note in receipt.warnings]
        self._stop_if_public(entry)

    def _stop_if_public(self, entry: LedgerEntry) -> None:
        if entry.state is DeliveryState.PUBLIC:
            self._report.error = (
                f"{entry.url or entry.remote_id} was published without review; set up a review "
                f"step there, then run: harvester deliveries settle {entry.work_id} --stored"
            )

    def _attempt(self, entry: LedgerEntry) -> Attempt:
        def note_progress(remote_id: str) -> None:
            entry.remote_id = remote_id
            ledger.save(self._catalogue, entry)

        def is_taken(remote_id: str) -> bool:
            return any(e.remote_id == remote_id and e is not entry for e in self._entries)

        return Attempt(entry, note_progress, is_taken)

    def _save(self, entry: LedgerEntry, state: DeliveryState, reason: str) -> None:
        entry.state, entry.reason = state, reason
        ledger.save(self._catalogue, entry)
