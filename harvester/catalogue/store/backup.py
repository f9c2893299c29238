"""A consistent copy of a catalogue and its files, which is itself a catalogue."""

import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from harvester.catalogue.store import upkeep
from harvester.catalogue.store.database import Catalogue
from harvester.core.atomic_files import atomic_write
from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.errors import UsageError
from harvester.core.file_store import FileStore


@dataclass
class Backup:
    files: int = 0
    warcs: int = 0
    failures: list[Failure] = field(default_factory=list)


def back_up(catalogue: Catalogue, config: Config, folder: Path, with_warcs: bool) -> Backup:
    """The folder appears only once it is complete. A harvest may be running meanwhile."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: exists already; name a new or empty folder")
    partial = folder.absolute().with_name(f".{folder.name}-{secrets.token_hex(4)}.partial")
    backup = Backup()
    try:
        with Catalogue.open(partial / "catalogue.db", create=True) as copy:
            upkeep.copy_catalogue(catalogue, copy)
            # Files never change, so those that the copy names are the ones that belong to it.
            names = upkeep.file_names(copy)
        _copy_files(FileStore(config.files_location), names, partial / "files", backup)
        if with_warcs:
            (partial / "warcs").mkdir()
            for path in sorted(config.warcs_folder.glob("*.warc.gz")):
                shutil.copy2(path, partial / "warcs")
                backup.warcs += 1
        partial.replace(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return backup


def _copy_files(store: FileStore, names: list[str], folder: Path, backup: Backup) -> None:
    for name in names:
        try:
            data = store.read(name)
        except FileNotFoundError:
            backup.failures.append(Failure(store.path(name), "missing", "missing from the store"))
            continue
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / name) as stream:
            stream.write(data)
        backup.files += 1
