"""The table of formats, and reading and writing by a format's name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import BinaryIO

from citation_styles.formats.detection import detect_format, text_of
from citation_styles.formats.entries import BrokenEntry, FormatError
from citation_styles.record import Record


@dataclass(frozen=True, slots=True)
class Format:
    """`module` names the module of this package that has the format's `read` and `write`."""

    name: str
    label: str
    extension: str
    media_type: str
    module: str


FORMATS = {
    known.name: known
    for known in (
        Format("csl-json", "CSL-JSON", ".json", "application/vnd.citationstyles.csl+json", "csl"),
        Format("jsonl", "JSON Lines", ".jsonl", "application/x-ndjson", "json_lines"),
        Format("bibtex", "BibTeX", ".bib", "application/x-bibtex", "bibtex"),
        Format("ris", "RIS", ".ris", "application/x-research-info-systems", "ris"),
        Format("endnote", "EndNote", ".enw", "application/x-endnote-refer", "endnote"),
        Format("endnote-xml", "EndNote XML", ".xml", "application/xml", "endnote_xml"),
        Format("csv", "CSV", ".csv", "text/csv", "spreadsheet"),
        Format("dc", "Dublin Core", ".xml", "application/xml", "dublin_core"),
        Format("mods", "MODS", ".xml", "application/mods+xml", "mods"),
    )
}


def read_records(
    data: bytes | str, format_name: str | None = None
) -> Iterator[Record | BrokenEntry]:
    """The entries of a file in order; without `format_name`, the content tells the format.

    A record's `id` is the entry's key, if it has one, and its `raw` is the entry's source.
    Raises FormatError, at once, for a file that is too large or in no known format.
    """
    text = text_of(data)
    if not text or text.isspace():
        return iter(())
    entries: Iterator[Record | BrokenEntry] = _module(format_name or detect_format(text)).read(text)
    return _never_silent(entries, text, format_name) if format_name else entries


def _never_silent(
    entries: Iterator[Record | BrokenEntry], text: str, format_name: str
) -> Iterator[Record | BrokenEntry]:
    """Readers skip what is no entry, so a file in another format would pass for an empty one."""
    if (first := next(entries, None)) is not None:
        return chain([first], entries)
    with suppress(FormatError):
        if detect_format(text) == format_name:
            return iter(())
    return iter([BrokenEntry(1, f"no {FORMATS[format_name].label} entry was found")])


def write_records(records: Iterable[Record], format_name: str, stream: BinaryIO) -> None:
    """Write the records as UTF-8, one at a time. The stream stays open."""
    for chunk in _module(format_name).write(records):
        # Only JSON passes on a lone surrogate, and there the replacement is a valid escape.
        stream.write(chunk.encode("utf-8", "backslashreplace"))


def _module(format_name: str) -> ModuleType:
    if format_name not in FORMATS:
        raise FormatError(f"unknown format '{format_name}': choose from {', '.join(FORMATS)}")
    return import_module(f"{__package__}.{FORMATS[format_name].module}")
