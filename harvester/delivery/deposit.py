"""One work as it leaves: its record, the files that may go along, and where it all came from."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import TypeVar
from urllib.parse import unquote

from citation_styles import Name, Record
from citation_styles.text.folding import fold
from harvester.catalogue.query.units import unit_key
from harvester.catalogue.query.works import Item, Work
from harvester.catalogue.schema.evidence import SightingKind
from harvester.core.errors import HarvesterError
from harvester.core.file_store import FileStore
from harvester.core.http_client import without_credentials
from harvester.core.licences import is_open_licence
from harvester.core.urls import is_web_url
from harvester.delivery.evidence import Evidence
from harvester.delivery.ownership import PersonIds
from harvester.delivery.publication_status import is_unpublished_status
from harvester.delivery.publication_types import TypeTerms

_UNCLEARED = "rights not cleared"
_MAX_STEM_LENGTH = 60

Place = TypeVar("Place")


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
    """With a `follow_up` number, it brings files to a deposit that has gone out without them."""

    work: Work
    people: Mapping[Name, PersonIds]
    files: list[DepositFile]
    evidence: list[Evidence]
    types: TypeTerms
    follow_up: int = 0

    @property
    def key(self) -> str:
        """What the deposit is called at every target."""
        return deposit_key(self.work.id, self.follow_up)

    @property
    def follows(self) -> str:
        """The key of the first deposit, if this is a follow-up."""
        return deposit_key(self.work.id) if self.follow_up else ""

    @cached_property
    def record(self) -> Record:
        """The work's record, with nothing that is private or no longer true."""
        record = self.work.record
        record = replace(
            record,
            # That of an imported record may hold its owner's notes and folders.
            raw=next((evidence.entry for evidence in self.evidence if evidence.entry), ""),
            url=without_credentials(record.url) if is_web_url(record.url) else "",
            pdf=next((without_credentials(i.url) for i in self.work.items if not i.gone), ""),
            license=self._licence(),
            status="" if is_unpublished_status(record.status) else record.status,
        )
        if record.series and not record.series_number and record.type != "article-journal":
            return replace(record, series_number=record.number, number="")
        return record

    def _licence(self) -> str:
        """An archive reads it as that of the files, for which nothing but the file can speak."""
        origin = self.work.origins.get("license", "")
        if origin.startswith("decision:"):
            return self.work.record.license
        if self.files:
            licences = {file.license for file in self.files}
            return licences.pop() if len(licences) == 1 else ""
        # One from a database may begin years later, or cover another version.
        stated_here = (SightingKind.LIST, SightingKind.IMPORT)
        own = {f"sighting:{s.key}" for s in self.work.sightings if s.kind in stated_here}
        return self.work.record.license if origin in own else ""

    def places(self, by_unit: Mapping[str, Place]) -> list[Place]:
        """Those that a target has for the work's units, in the order of its settings."""
        own = set(map(unit_key, self.work.units))
        return list(dict.fromkeys(by_unit[unit] for unit in by_unit if unit_key(unit) in own))

    def ids_of(self, name: Name) -> PersonIds:
        return self.people.get(name, PersonIds())


def deposit_key(work_id: str, follow_up: int = 0) -> str:
    return f"harvester-{work_id}-files-{follow_up}" if follow_up else f"harvester-{work_id}"


def permitted_items(work: Work, send_uncleared: bool) -> dict[Item, str]:
    """Each file that may go, once, with the basis for that."""
    permitted: dict[str, tuple[Item, str]] = {}
    for item in work.items:
        if item.sha256 and (basis := _basis(item, send_uncleared)):
            permitted.setdefault(item.sha256, (item, basis))
    return dict(permitted.values())


def late_items(permitted: Mapping[Item, str], sent: Collection[str]) -> dict[Item, str]:
    """Those that a work's deposits lack. Once one file has gone, only a person adds another:
    a server that stamps each download would else give a new file every night."""
    return {
        item: basis
        for item, basis in permitted.items()
        if item.sha256 not in sent and (item.cleared or not sent)
    }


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
        url = without_credentials(item.url)
        files.append(DepositFile(name, media_type, data, sha256, url, item.license, basis))
    return files


def _file_name(url: str, extension: str, taken: Iterable[str]) -> str:
    """A name that is the same in a zip, a manifest, a header and any file system."""
    stem = PurePosixPath(unquote(url.partition("?")[0])).stem
    words = fold(stem).encode("ascii", "ignore").decode().split()
    stem = "-".join(words)[:_MAX_STEM_LENGTH] or "fulltext"
    taken = set(taken)
    numbered = (f"{stem}-{number}{extension}" for number in range(2, len(taken) + 2))
    return next(name for name in (stem + extension, *numbered) if name not in taken)
