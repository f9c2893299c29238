"""What a delivery did, or in a dry run would do."""

from dataclasses import dataclass, field

from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.phrases import short_reference
from harvester.delivery.deposit import deposit_key
from harvester.delivery.waiting import Wait


@dataclass
class Delivered:
    """`files` are known to be archived; `unconfirmed_files` were sent, and may have been dropped.

    In a dry run `files` are those that would be sent, and `preview` is the metadata, in the very
    form that the target would get.
    """

    work_id: str
    description: str
    remote_id: str = ""
    url: str = ""
    files: list[str] = field(default_factory=list)
    unconfirmed_files: list[str] = field(default_factory=list)
    preview: str = ""


@dataclass
class Problem:
    work_id: str
    description: str
    reason: str


@dataclass
class Waiting:
    work_id: str
    description: str
    wait: Wait


@dataclass
class TargetReport:
    """`failed` works are tried again; `unknown` ones never, until their outcome is settled.

    `error` says why the target was given up for this run, with `not_tried` works left.
    """

    name: str
    delivered: list[Delivered] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    unknown: list[Problem] = field(default_factory=list)
    over_cap: int = 0
    not_tried: int = 0
    error: str = ""

    @property
    def failures(self) -> int:
        return len(self.failed) + len(self.unknown) + bool(self.error)


@dataclass
class DeliveryReport:
    """`already_held` counts the harvested works that the archive had without our sending them."""

    dry_run: bool = False
    targets: list[TargetReport] = field(default_factory=list)
    already_held: int = 0
    waiting: list[Waiting] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def delivered(self) -> int:
        """How many works went to at least one target."""
        return len({sent.work_id for target in self.targets for sent in target.delivered})

    @property
    def failures(self) -> int:
        return sum(target.failures for target in self.targets)


def describe(entry: LedgerEntry) -> str:
    described = short_reference(entry.record) if entry.record else "(erased)"
    return (
        f"Files to add to {deposit_key(entry.work_id)}: {described}"
        if entry.follow_up
        else described
    )
