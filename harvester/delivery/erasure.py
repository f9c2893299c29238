"""The part of `forget` that concerns deliveries."""

from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from harvester.catalogue import ledger
from harvester.catalogue.database import Catalogue
from harvester.catalogue.exclusions import load_exclusions
from harvester.catalogue.ledger import Entry
from harvester.catalogue.works import Work, get_work
from harvester.config.model import Config
from harvester.delivery.policy import Policy
from harvester.delivery.targets.folder import FolderTarget


@dataclass
class ErasedDeliveries:
    """Paths of packages, and the deposits of which a person must see to the archive's copy."""

    removed: list[str] = field(default_factory=list)
    rewritten: list[str] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)


def erase_deliveries(
    catalogue: Catalogue,
    config: Config,
    touched_work_ids: Collection[str],
    erased_work_ids: Collection[str],
    dry_run: bool = False,
    urls: Collection[str] = (),
) -> ErasedDeliveries:
    """Call it once the catalogue is erased. `urls` are the captures that held what was erased.

    An erased work's package is removed. That of a surviving work, which may cite an erased page or
    hold it whole as evidence, is written anew under its old name, so it is no second delivery.
    """
    result, touched, erased = ErasedDeliveries(), set(touched_work_ids), set(erased_work_ids)
    with nullcontext() if dry_run else ledger.delivery_lock(catalogue):
        policy = Policy(catalogue, config)
        outboxes = {t.name: t for t in policy.targets if isinstance(t, FolderTarget)}
        for work_id, entries in policy.ledger.items():
            for entry in entries:
                ids = {work_id, entry.work_id}
                is_touched = not ids.isdisjoint(touched | erased)
                outbox = outboxes.get(entry.target)
                has_evidence = outbox and outbox.holds_evidence
                if is_touched or (has_evidence and any(url in urls for url in entry.sources)):
                    survives = work_id not in erased
                    _account_for(entry, outbox, survives, result)
                    if not dry_run:
                        work = get_work(catalogue, work_id) if survives else None
                        _erase(catalogue, policy, entry, outbox, work, urls)
    return result


def _account_for(
    entry: Entry, outbox: FolderTarget | None, survives: bool, result: ErasedDeliveries
) -> None:
    if outbox and (package := outbox.package(entry.work_id)).is_dir():
        (result.rewritten if survives else result.removed).append(str(package))
    elif entry.may_be_stored:
        place = entry.url or entry.remote_id or f"work {entry.work_id}, outcome unknown"
        result.out_of_reach.append(f"{entry.target}: {place}")


def _erase(
    catalogue: Catalogue,
    policy: Policy,
    entry: Entry,
    outbox: FolderTarget | None,
    work: Work | None,
    urls: Collection[str],
) -> None:
    if outbox and work and outbox.package(entry.work_id).is_dir():
        sightings = [
            replace(s, provenance=replace(s.provenance, warc=None))
            if s.provenance.url in urls
            else s
            for s in work.sightings
        ]
        items = [item for item in work.items if item.sha256 in entry.files.values()]
        remains = replace(work, id=entry.work_id, sightings=sightings, items=items)
        outbox.open(load_exclusions(catalogue))
        outbox.rewrite(policy.deposit(remains))
    elif outbox:
        outbox.remove(entry.work_id)
    # The entry itself stays, with its fingerprint: it is what prevents a second delivery.
    entry.sources = [url for url in entry.sources if work and url not in urls]
    kept = {item.sha256 for item in work.items} if work else set()
    entry.files = {name: digest for name, digest in entry.files.items() if digest in kept}
    entry.record, entry.reason = work and work.record, ""
    ledger.save(catalogue, entry)
