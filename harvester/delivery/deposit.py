"""One work as it leaves: its record, the files that may go along, and where it all came from."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from citation_styles import Name, Record
from citation_styles.text.folding import fold
from harvester.catalogue.query.works import Item, Work
from harvester.core.errors import HarvesterError
from harvester.core.file_store import FileStore
from harvester.delivery.licences import is_open_licence
from harvester.delivery.ownership import PersonIds

_UNCLEARED = "rights not cleared"
_MAX_STEM_LENGTH = 60


@dataclass(frozen=True)
class DepositFile:
    """`name` is plain ASCII. `basis` says why the file may go."""

    name: str
    media_type: str
    data: bytes
    sha256: str
    url: str
    license: str
    basis: str

    @property
    def may_be_shown(self) -> bool:
        return self.basis != _UNCLEARED

    @property
    def md5(self) -> str:
        return hashlib.md5(self.data, usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class Deposit:
    work: Work
    people: Mapping[Name, PersonIds]
    files: list[DepositFile]

    @property
    def key(self) -> str:
        """What the deposit is called at every target."""
        return deposit_key(self.work.id)

    @property
    def record(self) -> Record:
        """With the files' licence, if they have one and the same."""
        licences = {file.license for file in self.files}
        shared = licences.pop() if len(licences) == 1 else ""
        return replace(self.work.record, license=shared or self.work.record.license)

    def ids_of(self, name: Name) -> PersonIds:
        return self.people.get(name, PersonIds())


def deposit_key(work_id: str) -> str:
    return f"harvester-{work_id}"


def permitted_items(work: Work, send_uncleared: bool) -> dict[Item, str]:
    """Each file that may go, once, with the basis for that."""
    permitted: dict[str, tuple[Item, str]] = {}
    for item in work.items:
        if item.sha256 and (basis := _basis(item, send_uncleared)):
            permitted.setdefault(item.sha256, (item, basis))
    return dict(permitted.values())


def _basis(item: Item, send_uncleared: bool) -> str:
    if item.cleared:
        return "cleared by a reviewer"
    if item.gone:  # Whoever took it down may have had to.
        return ""
    if is_open_licence(item.license):
        return "open licence"
    return _UNCLEARED if send_uncleared else ""


def load_files(items: Mapping[Item, str], store: FileStore) -> list[DepositFile]:
    """Raises HarvesterError if one is missing or damaged."""
    files: list[DepositFile] = []
    for item, basis in items.items():
        stored = item.file_name or ""
        try:
            data = store.read(stored)
        except OSError as error:
            raise HarvesterError(f"{store.path(stored)}: {error.strerror or error}") from None
        if (sha256 := hashlib.sha256(data).hexdigest()) != item.sha256:
            raise HarvesterError(f"{store.path(stored)}: damaged; delete it and crawl again")
        name = _file_name(item.url, PurePosixPath(stored).suffix, (file.name for file in files))
        media_type = item.media_type or "application/octet-stream"
        files.append(DepositFile(name, media_type, data, sha256, item.url, item.license, basis))
    return files


def _file_name(url: str, extension: str, taken: Iterable[str]) -> str:
    """A name that is the same in a zip, a manifest, a header and any file system."""
    stem = PurePosixPath(unquote(url.partition("?")[0])).stem
    words = fold(stem).encode("ascii", "ignore").decode().split()
    stem = "-".join(words)[:_MAX_STEM_LENGTH] or "fulltext"
    taken = set(taken)
    numbered = (f"{stem}-{number}{extension}" for number in range(2, len(taken) + 2))
    return next(name for name in (stem + extension, *numbered) if name not in taken)
