"""The table of formats, and reading and writing by a format's name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from citation_styles.formats.detection import detect_format, text_of
from citation_styles.formats.entries import MAX_FILE_BYTES, BrokenEntry, FormatError
from citation_styles.record import Record


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    label: str
    extension: str
    media_type: str


# By the module of this package that has the format's `read` and `write`.
_BY_MODULE = {
    "csl": Format("csl-json", "CSL-JSON", ".json", "application/vnd.citationstyles.csl+json"),
    "json_lines": Format("jsonl", "JSON Lines", ".jsonl", "application/x-ndjson"),
    "bibtex": Format("bibtex", "BibTeX", ".bib", "application/x-bibtex"),
    "ris": Format("ris", "RIS", ".ris", "application/x-research-info-systems"),
    "endnote": Format("endnote", "EndNote", ".enw", "application/x-endnote-refer"),
    "endnote_xml": Format("endnote-xml", "EndNote XML", ".xml", "application/xml"),
    "spreadsheet": Format("csv", "CSV", ".csv", "text/csv"),
    "dublin_core": Format("dc", "Dublin Core", ".xml", "application/xml"),
    "mods": Format("mods", "MODS", ".xml", "application/mods+xml"),
}
FORMATS = {known.name: known for known in _BY_MODULE.values()}


def read_file(path: Path) -> Iterator[Record | BrokenEntry]:
    """As `read_records`, and a file that cannot be opened is a FormatError too."""
    try:
        with path.open("rb") as stream:
            # One byte more than is allowed, so that a huge file is refused without being read.
            return read_records(stream.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise FormatError(error.strerror) from None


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
    for module, known in _BY_MODULE.items():
        if known.name == format_name:
            return import_module(f"{__package__}.{module}")
    raise FormatError(f"unknown format '{format_name}': choose from {', '.join(FORMATS)}")
