"""The interface of a target."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from citation_styles import Record
from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.errors import HarvesterError
from harvester.delivery.deposit import Deposit


class TargetError(HarvesterError):
    """Something went wrong, and the deposit may or may not be stored."""


class NotStoredError(TargetError):
    """The deposit is surely not stored."""


class UnavailableError(NotStoredError):
    """The deposit is surely not stored, and no other would be."""


@dataclass(frozen=True)
class Receipt:
    """`files` names only those that the target has confirmed."""

    remote_id: str
    url: str = ""
    files: Collection[str] = ()
    warnings: Sequence[str] = ()
    is_public: bool = False


@dataclass(frozen=True)
class Attempt:
    """A target's view of the ledger.

    `note_progress` makes a value durable as `entry.remote_id`, for `reconcile` to go by.
    `is_taken` says whether a remote id belongs to another work's deposit.
    """

    entry: LedgerEntry
    note_progress: Callable[[str], None]
    is_taken: Callable[[str], bool]


class Target(ABC):
    """Making one has no effect and cannot fail. Only `open`, `send` and `reconcile` reach out."""

    name: str
    # Whether a file without rights stays out of public view once the deposit is accepted.
    can_hide_files = True
    # Whether a second package can add files to a deposit, without becoming a second record.
    takes_follow_ups = False

    def missing_fields(self, record: Record) -> list[str]:
        """The attributes that the target requires and the record lacks."""
        return []

    @abstractmethod
    def check(self) -> None:
        """Raise UsageError, starting with the key, if a setting cannot work."""

    @abstractmethod
    def preview(self, deposit: Deposit) -> str:
        """The metadata exactly as `send` would send it."""

    @abstractmethod
    def open(self) -> None:
        """Get ready to send, or raise TargetError."""

    @abstractmethod
    def send(self, deposit: Deposit, attempt: Attempt) -> Receipt:
        """Put the deposit into the review queue, or raise TargetError."""

    def reconcile(self, attempt: Attempt) -> Receipt | None:
        """The receipt of an earlier attempt, or None if it is safe to send again.

        Raises TargetError if there is no telling.
        """
        raise TargetError("this target cannot be asked what it has received")

    def close(self) -> None:  # noqa: B027 (optional)
        """Release what `open` took."""
