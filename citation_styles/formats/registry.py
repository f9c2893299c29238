"""The table of formats, and reading and writing by a format's name."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from citation_styles.formats.detection import decoded_file, detect_format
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
_READ_ONLY = {
    "pubmed": Format("pubmed", "PubMed", ".nbib", "application/nbib"),
    "web_of_science": Format("wos", "Web of Science", ".txt", "text/plain"),
}
Remark = Callable[[str], None]


def read_file(
    path: Path, encoding: str = "", remark: Remark | None = None
) -> Iterator[Record | BrokenEntry]:
    """As `read_records`, and a file that cannot be opened is a FormatError too."""
    try:
        with path.open("rb") as stream:
            # One byte more than is allowed, so that a huge file is refused without being read.
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FormatError(error.strerror) from None
    named = remark and (lambda message: remark(f"{path}: {message}"))
    return read_records(data, encoding=encoding, remark=named)


def read_records(
    data: bytes | str,
    format_name: str | None = None,
    *,
    encoding: str = "",
    remark: Remark | None = None,
) -> Iterator[Record | BrokenEntry]:
    """The entries of a file in order; without `format_name`, the content tells the format.

    A record's `id` is the entry's key, if it has one, and its `raw` is the entry's source.
    `encoding` is that of a file that is not Unicode. `remark` is told of a guessed encoding and
    of a table's unused columns.
    Raises FormatError, at once, for a file that is too large or in no known format.
    """
    decoded = decoded_file(data, encoding)
    text = decoded.text
    if not text or text.isspace():
        return iter(())
    name = format_name or detect_format(text)
    module = _module(name, _READ_ONLY | _BY_MODULE)
    entries: Iterator[Record | BrokenEntry] = module.read(text)
    if remark and decoded.assumed:
        remark(decoded.remark("--encoding"))
    if remark and name == "csv" and (unused := module.unused_columns(text)):
        remark(f"columns not used: {', '.join(unused)}")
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
    return iter([BrokenEntry(1, f"no entry in the format {format_name} was found")])


def write_records(records: Iterable[Record], format_name: str, stream: BinaryIO) -> None:
    """Write the records as UTF-8, one at a time. The stream stays open."""
    for chunk in _module(format_name, _BY_MODULE).write(records):
        # Only JSON passes on a lone surrogate, and there the replacement is a valid escape.
        stream.write(chunk.encode("utf-8", "backslashreplace"))


def _module(format_name: str, formats: dict[str, Format]) -> ModuleType:
    for module, known in formats.items():
        if known.name == format_name:
            return import_module(f"{__package__}.{module}")
    raise FormatError(f"unknown format '{format_name}': choose from {', '.join(FORMATS)}")
