"""A person's word on what became of a deposit."""

from harvester.catalogue.schema.ledger import DeliveryState
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.errors import HarvesterError, UsageError


def settle(
    catalogue: Catalogue,
    work_id: str,
    *,
    stored: bool,
    target: str = "",
    remote_id: str = "",
    again: bool = False,
) -> LedgerEntry:
    """What is not stored will be sent again; if it has a receipt, that takes `again`."""
    with ledger.delivery_lock(catalogue):
        entry = _chosen(catalogue, work_id, target)
        if entry.has_receipt and not stored and not again:
            raise UsageError(
                f"{work_id}: {entry.target} gave a receipt; "
                "if the deposit has been deleted there, add --again"
            )
        if stored:
            entry.state, entry.remote_id = DeliveryState.DELIVERED, remote_id or entry.remote_id
        else:
            entry.state, entry.remote_id, entry.url = DeliveryState.FAILED, "", ""
        entry.reason = f"settled as {'stored' if stored else 'not stored'}"
        ledger.save(catalogue, entry)
    return entry


def _chosen(catalogue: Catalogue, work_id: str, target: str) -> LedgerEntry:
    """The entry of this id or of a work merged into it; of several, the one that is open."""
    entries = ledger.entries_of(catalogue, work_id) if work_id.isalnum() else []
    entries = [entry for entry in entries if target in ("", entry.target)]
    if not entries:
        raise HarvesterError(f"{work_id}: never sent to {target or 'any target'}")
    unsettled = [e for e in entries if e.state in (DeliveryState.UNKNOWN, DeliveryState.PUBLIC)]
    entries = unsettled or entries
    if len(targets := sorted({entry.target for entry in entries})) > 1:
        raise UsageError(f"{work_id}: name one with --target: {', '.join(targets)}")
    return next((entry for entry in entries if entry.work_id == work_id), entries[0])
