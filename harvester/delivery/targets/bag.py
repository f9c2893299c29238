"""A folder of BagIt packages (RFC 8493)."""

import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import bagit

from citation_styles.formats import mods
from citation_styles.formats.markup import add_element, add_text, children
from harvester import __version__
from harvester.catalogue.schema.evidence import SightingKind
from harvester.core.captures import WarcPointer
from harvester.core.config.delivery import BagItTarget
from harvester.core.config.model import Config
from harvester.core.errors import HarvesterError
from harvester.delivery.deposit import Deposit
from harvester.delivery.provenance import provenance_data, provenance_lines
from harvester.delivery.targets.folder import FolderTarget
from harvester.delivery.targets.packing import xml_document
from harvester.sources.archives import read_capture, read_record

_CACHED_PAGES = 64


class BagFolder(FolderTarget):
    holds_evidence = True

    def __init__(self, settings: BagItTarget, config: Config) -> None:
        folder = settings.folder or config.data_folder / "outbox"
        super().__init__(settings.name, folder)
        # The works of one list all have the same page as their evidence.
        self._warc_record = lru_cache(_CACHED_PAGES)(self._read_warc_record)

    def preview(self, deposit: Deposit) -> str:
        record = replace(deposit.record, custom=provenance_data(deposit))
        return json.dumps(record.to_csl(), ensure_ascii=False, indent=2) + "\n"

    def write(self, deposit: Deposit, folder: Path) -> None:
        lines, evidence = provenance_lines(deposit), []
        for pointer, url in _evidence_pointers(deposit).items():
            evidence.append(self._warc_record(pointer))
            if not evidence[-1]:
                lines.append(f"The capture of {url} is no longer available as evidence.")
        contents = {
            "metadata.json": self.preview(deposit).encode(errors="replace"),
            "mods.xml": _mods(deposit),
            "provenance.txt": "\n".join([*lines, ""]).encode(errors="replace"),
            "evidence.warc.gz": b"".join(evidence),
            **{file.name: file.data for file in deposit.files},
        }
        for name, data in contents.items():
            if data:
                (folder / name).write_bytes(data)
        info = {
            "External-Identifier": deposit.key,
            "Bag-Software-Agent": f"harvester {__version__}",
        }
        bagit.make_bag(str(folder), info, checksums=["sha256"])

    def _read_warc_record(self, pointer: WarcPointer) -> bytes:
        """Nothing if the archive has expired, or the page names what was to be forgotten."""
        try:
            if self._exclusions.is_named_in_page(read_capture(pointer).body):
                return b""
            return read_record(pointer)
        except (HarvesterError, OSError):
            return b""


def _evidence_pointers(deposit: Deposit) -> dict[WarcPointer, str]:
    """The capture of a document is that document, and must not carry an uncleared one out."""
    sent = {file.url for file in deposit.files}
    withheld = {item.url for item in deposit.work.items} - sent
    return {
        warc: url
        for sighting in deposit.work.sightings
        if (warc := sighting.provenance.warc) and (url := sighting.provenance.url) not in withheld
        if sighting.kind is SightingKind.LIST or url in sent
    }


def _mods(deposit: Deposit) -> bytes:
    record = deposit.record
    root = mods.to_element(record)
    elements = children(root, "name") + children(root, "relatedItem/name")
    for name, element in zip(record.authors + record.editors, elements, strict=True):
        for scheme, value in deposit.ids_of(name)._asdict().items():
            add_text(element, "nameIdentifier", value, type=scheme)
    add_element(root, "note", "\n".join(provenance_lines(deposit)), type="provenance")
    return xml_document(root).encode()
