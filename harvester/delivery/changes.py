"""How works have changed since they were delivered. The archive's record is never overwritten."""

import hashlib
from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import Work, iter_works
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.config.model import Config
from harvester.delivery.policy import Policy
from harvester.delivery.report import describe

_CATALOGUED_FIELDS = (
    *("type", "title", "authors", "editors", "translators", "year", "container", "volume"),
    *("issue", "pages", "publisher", "edition", "doi", "isbn"),
)


def ledger_with_changes(catalogue: Catalogue, config: Config) -> list[tuple[LedgerEntry, str]]:
    """Every entry, oldest first, with what has happened to its work since, if anything."""
    policy = Policy(catalogue, config)
    changes = {id(entry): change for entry, change in _find_changes(catalogue, policy)}
    entries = sorted(chain.from_iterable(policy.ledger.values()), key=lambda entry: entry.time)
    return [(entry, changes.get(id(entry), "")) for entry in entries]


def _find_changes(catalogue: Catalogue, policy: Policy) -> Iterator[tuple[LedgerEntry, str]]:
    """Each delivered entry whose work is no longer what was sent, with what has happened."""
    entries = policy.ledger
    merges = ledger.last_merges(catalogue, entries.keys())
    selection = Selection(statuses=list(WorkStatus), ids=entries.keys())
    withdrawn = dict(entries)
    for work in iter_works(catalogue, selection):
        for entry in filter(_is_delivered, withdrawn.pop(work.id)):
            if changes := list(_changes(entry, work, merges.get(work.id), policy)):
                yield entry, "; ".join(changes)
    for orphans in withdrawn.values():
        for entry in filter(_is_delivered, orphans):
            if entry.record:
                yield entry, "withdrawn"


def warn_of_changes(catalogue: Catalogue, policy: Policy, remember: bool) -> list[str]:
    """A warning for each change that no earlier report has had."""
    warnings = []
    for entry, change in _find_changes(catalogue, policy):
        digest = hashlib.sha256(change.encode(errors="replace")).hexdigest()[:32]
        if digest != entry.reported:
            warnings.append(
                f"{entry.target}: {entry.url or entry.remote_id or entry.work_id}, "
                f"{describe(entry)}, has changed here since its delivery: {change}"
            )
            if remember:
                entry.reported = digest
                ledger.save(catalogue, entry)
    return warnings


def _is_delivered(entry: LedgerEntry) -> bool:
    return entry.has_receipt and not entry.follow_up


def _changes(
    entry: LedgerEntry, work: Work, merged: datetime | None, policy: Policy
) -> Iterator[str]:
    if work.status is WorkStatus.REJECTED:
        yield "rejected"
    if work.id != entry.work_id:
        yield f"merged into {work.id}"
    elif merged and merged > entry.time:
        yield "merged with another work"
    # What the archive's own cataloguers have made of the record is no news to them.
    from_archive = {f"sighting:{sighting.key}" for sighting in work.sightings if sighting.holding}
    for name in _CATALOGUED_FIELDS if entry.record else ():
        value = getattr(work.record, name)
        if value != getattr(entry.record, name) and work.origins.get(name) not in from_archive:
            shown = " / ".join(map(str, value)) if isinstance(value, list) else value
            yield f"{name} corrected to {shown or 'nothing'}"
    for target in policy.targets if work.status is not WorkStatus.REJECTED else ():
        if target.name == entry.target and not target.takes_follow_ups:
            for item in policy.late_items(work, target):
                yield f"its file may now be archived: {item.url}"
