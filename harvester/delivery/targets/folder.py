"""Targets that are a folder of packages, which another program collects."""

import os
import shutil
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harvester.catalogue.store.ledger import LedgerEntry
from harvester.core.errors import UsageError
from harvester.delivery.deposit import Deposit, deposit_key
from harvester.delivery.targets.base import Attempt, Receipt, Target, TargetError, UnavailableError


class FolderTarget(Target):
    """A package is written under a hidden name, noted in the ledger, and then renamed.

    So an interrupted attempt was completed exactly if it was noted and the hidden folder is gone,
    whether or not the package has been collected since.
    """

    holds_evidence = False

    def __init__(self, name: str, folder: Path, subfolder: str = "") -> None:
        self.name = name
        self._folder = folder
        self._packages = folder / subfolder

    @abstractmethod
    def write(self, deposit: Deposit, folder: Path) -> None:
        """Fill an empty folder."""

    def check(self) -> None:
        existing = next(path for path in (self._folder, *self._folder.parents) if path.exists())
        if not (existing.is_dir() and os.access(existing, os.W_OK)):
            raise UsageError(f"folder: {existing} is no folder that you may write to; name another")

    def open(self) -> None:
        with self._errors_as(UnavailableError):
            self._packages.mkdir(parents=True, exist_ok=True)

    def send(self, deposit: Deposit, attempt: Attempt) -> Receipt:
        package = self.package(attempt.entry)
        if package.exists():
            return Receipt(package.name, str(package), warnings=["its package was there already"])
        with self._errors_as(UnavailableError):
            staged = self._stage(deposit, attempt.entry)
        attempt.note_progress(package.name)
        with self._errors_as(TargetError):
            staged.rename(package)
            _sync(self._packages)
        return Receipt(package.name, str(package), attempt.entry.files)

    def reconcile(self, attempt: Attempt) -> Receipt | None:
        entry = attempt.entry
        package, staged = self.package(entry), self._staged(entry)
        if entry.remote_id and not staged.exists():
            return Receipt(package.name, str(package), entry.files)
        attempt.note_progress("")
        shutil.rmtree(staged, ignore_errors=True)
        return None

    def package(self, entry: LedgerEntry) -> Path:
        return self._packages / deposit_key(entry.work_id, entry.follow_up)

    def rewrite(self, deposit: Deposit, entry: LedgerEntry) -> None:
        """Replace a package that has not been collected."""
        staged = self._stage(deposit, entry)
        self._discard(self.package(entry))
        staged.rename(self.package(entry))

    def remove(self, entry: LedgerEntry) -> None:
        self._discard(self.package(entry))
        if (staged := self._staged(entry)).exists():
            # Emptied only, since it is the proof that the package never appeared.
            shutil.rmtree(staged)
            staged.mkdir()

    def _staged(self, entry: LedgerEntry) -> Path:
        return self._folder / f".{self.package(entry).name}.partial"

    def _stage(self, deposit: Deposit, entry: LedgerEntry) -> Path:
        staged = self._staged(entry)
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        try:
            self.write(deposit, staged)
            for path in (*staged.rglob("*"), staged, self._folder):
                _sync(path)
        except OSError:
            shutil.rmtree(staged, ignore_errors=True)
            raise
        return staged

    def _discard(self, package: Path) -> None:
        """Hidden first, so that nobody collects half of it."""
        hidden = self._folder / f".{package.name}.removed"
        shutil.rmtree(hidden, ignore_errors=True)
        if package.exists():
            shutil.rmtree(package.rename(hidden))

    @contextmanager
    def _errors_as(self, kind: type[TargetError]) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise kind(f"{self._folder}: {error.strerror or error}") from error


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
