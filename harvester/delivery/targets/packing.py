"""What several targets' packages have in common."""

import io
import zipfile
from collections.abc import Iterable

from lxml import etree

from citation_styles import Record
from citation_styles.formats.markup import Element
from harvester.delivery.deposit import DepositFile


def xml_document(root: Element) -> str:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


def zipped(manifest_name: str, manifest: str, files: Iterable[DepositFile]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(manifest_name, manifest)
        for file in files:
            archive.writestr(file.name, file.data)
    return buffer.getvalue()


def host_citation(record: Record) -> str:
    """Where the work appeared, for a system that has no fields for the parts of that."""
    parts = {
        "{}": record.container,
        "ed. {}": record.edition,
        "vol. {}": record.volume,
        "no. {}": record.issue or record.number,
        "pp. {}": record.pages,
    }
    return ", ".join(form.format(value) for form, value in parts.items() if value)


def series_statement(record: Record) -> str:
    return record.series and "; ".join(filter(None, (record.series, record.series_number)))


def remarks(record: Record) -> list[str]:
    """In words, the facts that few systems have a field for."""
    university = record.publisher if record.type == "thesis" else ""
    translators = "; ".join(map(str, record.translators))
    facts = (
        record.genre and ", ".join(filter(None, (record.genre, university))),
        translators and f"Translated by {translators}",
        "The source does not name everybody (et al.)" if record.et_al else "",
        "Peer-reviewed" if record.peer_reviewed else "",
        record.status,
    )
    return list(filter(None, facts))
