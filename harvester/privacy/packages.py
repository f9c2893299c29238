"""The part of `forget` that concerns deliveries."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from harvester.catalogue.erasure.sightings import Traces
from harvester.catalogue.query.works import Work
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import Exclusions
from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.config.model import Config
from harvester.core.errors import HarvesterError
from harvester.delivery.deposit import Deposit
from harvester.delivery.policy import Policy, find_work
from harvester.delivery.targets.folder import FolderTarget
from harvester.privacy.mentions import captures_naming


@dataclass
class ErasedDeliveries:
    """Paths of packages, and the deposits of which a person must see to the archive's copy."""

    removed: list[str] = field(default_factory=list)
    rewritten: list[str] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)


def erase_deliveries(
    catalogue: Catalogue, config: Config, target: Exclusions, traces: Traces, dry_run: bool = False
) -> ErasedDeliveries:
    """Call it under the delivery lock, once the catalogue is erased.

    An erased work's package is removed. That of a surviving work, which may cite an erased page or
    hold it whole as evidence, is written anew under its old name, so it is no second delivery.
    """
    eraser = _Eraser(catalogue, config, target, traces)
    result = ErasedDeliveries()
    for work_id, entry in eraser.concerned_entries():
        work = None if work_id in traces.work_ids else find_work(catalogue, work_id)
        if package := eraser.package_of(entry):
            (result.rewritten if work else result.removed).append(str(package))
        elif entry.may_be_stored:
            place = entry.url or entry.remote_id or f"work {entry.work_id}, outcome unknown"
            result.out_of_reach.append(f"{entry.target}: {place}")
        if not dry_run:
            eraser.erase(entry, work)
    return result


class _Eraser:
    def __init__(
        self, catalogue: Catalogue, config: Config, target: Exclusions, traces: Traces
    ) -> None:
        self._catalogue, self._exclusions = catalogue, target
        self._work_ids, self._urls = traces.touched_work_ids, set(traces.urls)
        self._policy = Policy(catalogue, config)
        self._outboxes = {t.name: t for t in self._policy.targets if isinstance(t, FolderTarget)}
        self._entries = [(id_, e) for id_, entries in self._policy.ledger.items() for e in entries]
        # After a kill, only the person's own entries still tell which pages list them.
        self._entries.sort(key=lambda pair: self._names_person(pair[1]))
        self._urls.update(u for _, e in self._entries if self._names_person(e) for u in e.sources)

    def concerned_entries(self) -> Iterator[tuple[str, LedgerEntry]]:
        for work_id, entry in self._entries:
            if {work_id, entry.work_id} & self._work_ids or self._has_traces(entry):
                yield work_id, entry

    def _names_person(self, entry: LedgerEntry) -> bool:
        return entry.record is not None and self._exclusions.excludes_record(entry.record)

    def package_of(self, entry: LedgerEntry) -> Path | None:
        """Unless it has been collected."""
        outbox = self._outboxes.get(entry.target)
        return path if outbox and (path := outbox.package(entry)).is_dir() else None

    def erase(self, entry: LedgerEntry, work: Work | None) -> None:
        if outbox := self._outboxes.get(entry.target):
            if work and self.package_of(entry):
                outbox.open()
                outbox.rewrite(self._remains(entry, work, outbox), entry)
            else:
                outbox.remove(entry)
        # The entry itself stays, with its fingerprint: it is what prevents a second delivery.
        entry.record, entry.reason = work.record if work else None, ""
        entry.sources = [u for u in entry.sources if work and not self._exclusions.excludes_url(u)]
        kept = {item.sha256 for item in work.items} if work else set()
        entry.files = {name: digest for name, digest in entry.files.items() if digest in kept}
        ledger.save(self._catalogue, entry)

    def _has_traces(self, entry: LedgerEntry) -> bool:
        """What was sent can name a person or page that the work has lost since."""
        outbox = self._outboxes.get(entry.target)
        return bool(
            (outbox and outbox.holds_evidence and self._urls.intersection(entry.sources))
            or self._names_person(entry)
            or any(map(self._exclusions.excludes_url, entry.sources))
            or self._evidence_names_person(entry)
        )

    def _evidence_names_person(self, entry: LedgerEntry) -> bool:
        """The first release put whole pages into its bags, whose archive may have expired since."""
        package = self.package_of(entry)
        archives = package.rglob("*.warc.gz") if package else ()
        found = {url for path in archives for url in captures_naming(path, self._exclusions)}
        self._urls |= found
        return bool(found)

    def _remains(self, entry: LedgerEntry, work: Work, outbox: FolderTarget) -> Deposit:
        sightings = [
            replace(sighting, provenance=replace(sighting.provenance, warc=None))
            if sighting.provenance.url in self._urls
            else sighting
            for sighting in work.sightings
        ]
        items = [item for item in work.items if item.sha256 in entry.files.values()]
        remains = replace(work, id=entry.work_id, sightings=sightings, items=items)
        try:
            permitted = self._policy.permitted_items(remains, outbox)
            return self._policy.pack(remains, permitted, entry.follow_up)
        except HarvesterError:  # A lost file must not stand in the way of an erasure.
            return self._policy.pack(replace(remains, items=[]), {}, entry.follow_up)
