"""A folder of BagIt 1.0 packages (RFC 8493)."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from citation_styles.formats import mods
from citation_styles.formats.markup import add_element, add_text, children, texts
from harvester import __version__
from harvester.core.config.delivery import BagItTarget
from harvester.core.config.model import Config
from harvester.delivery.deposit import Deposit
from harvester.delivery.provenance import provenance_data, provenance_lines
from harvester.delivery.publication_types import add_type_terms
from harvester.delivery.targets.folder import FolderTarget
from harvester.delivery.targets.packing import xml_document


class BagFolder(FolderTarget):
    holds_evidence = True
    takes_follow_ups = True

    def __init__(self, settings: BagItTarget, config: Config) -> None:
        super().__init__(settings.name, settings.folder or config.data_folder / "outbox")

    def preview(self, deposit: Deposit) -> str:
        record = replace(deposit.record, custom=provenance_data(deposit))
        return json.dumps(record.to_csl(), ensure_ascii=False, indent=2) + "\n"

    def write(self, deposit: Deposit, folder: Path) -> None:
        """The `bagit` library can write only version 0.97, which is older than the RFC."""
        contents = {
            "metadata.json": self.preview(deposit).encode(errors="replace"),
            "mods.xml": _mods(deposit),
            "provenance.txt": "\n".join([*provenance_lines(deposit), ""]).encode(errors="replace"),
            "evidence.warc.gz": _evidence(deposit),
            **{file.name: file.data for file in deposit.files},
        }
        payload = {f"data/{name}": data for name, data in contents.items() if data}
        info = {
            "Bag-Software-Agent": f"harvester {__version__}",
            "Bagging-Date": f"{datetime.now(UTC):%Y-%m-%d}",
            "External-Identifier": deposit.key,
            "Bag-Group-Identifier": deposit.follows,
            "Payload-Oxum": f"{sum(map(len, payload.values()))}.{len(payload)}",
        }
        tags = {
            "bagit.txt": _fields({"BagIt-Version": "1.0", "Tag-File-Character-Encoding": "UTF-8"}),
            "bag-info.txt": _fields(info),
            "manifest-sha256.txt": _manifest(payload),
        }
        (folder / "data").mkdir()
        for name, data in (payload | tags | {"tagmanifest-sha256.txt": _manifest(tags)}).items():
            (folder / name).write_bytes(data)


def _fields(values: Mapping[str, str], line_end: str = "\n") -> bytes:
    lines = (f"{name}: {value}{line_end}" for name, value in values.items() if value)
    return "".join(lines).encode(errors="replace")


def _manifest(files: Mapping[str, bytes]) -> bytes:
    lines = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    return "".join(lines).encode()


def _evidence(deposit: Deposit) -> bytes:
    """A metadata record for each entry, which refers to the capture that it was read from."""
    from warcio.warcwriter import WARCWriter

    stream = io.BytesIO()
    writer = WARCWriter(stream, warc_version="1.1")
    for evidence in deposit.evidence:
        if not (evidence.entry and evidence.captured):
            continue
        capture = {
            "capture-date": f"{evidence.captured:%Y-%m-%dT%H:%M:%SZ}",
            "capture-digest": evidence.digest,
        }
        block = _fields({"entry": evidence.entry, **capture}, "\r\n")
        record = writer.create_warc_record(
            evidence.url,
            "metadata",
            io.BytesIO(block),
            len(block),
            warc_content_type="application/warc-fields",
            warc_headers_dict={"WARC-Refers-To": evidence.record_id},
        )
        writer.write_record(record)
    return stream.getvalue()


def _mods(deposit: Deposit) -> bytes:
    root = mods.to_element(deposit.record)
    people = {
        tuple(filter(None, (name.family, name.given, name.suffix))): ids
        for name, ids in deposit.people.items()
    }
    for element in children(root, "name") + children(root, "relatedItem/name"):
        if ids := people.get(tuple(texts(element, "namePart"))):
            for scheme, value in ids._asdict().items():
                add_text(element, "nameIdentifier", value, type=scheme)
    add_type_terms(root, deposit.types)
    add_element(root, "note", "\n".join(provenance_lines(deposit)), type="provenance")
    return xml_document(root).encode()
