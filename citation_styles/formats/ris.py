"""RIS, with the tags of both its 2001 and 2011 specifications."""

import re
from collections.abc import Iterable, Iterator

from citation_styles.formats import outgoing
from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    LineCounter,
    oversized_entry,
)
from citation_styles.formats.incoming import build_record
from citation_styles.formats.people import read_name, written_name
from citation_styles.formats.tagged import TaggedEntry, tagged_lines
from citation_styles.formats.type_names import csl_type, type_names
from citation_styles.record import Record

# Attribute -> the tags that may hold it. The first is the one that is written.
_TEXT_TAGS = {
    "id": ("ID",),
    "title": ("TI", "T1", "CT"),
    "container": ("T2", "JF", "BT", "JO", "JA", "J2", "J1"),
    "series": ("T3",),
    "volume": ("VL",),
    "issue": ("IS", "CP"),
    "number": ("M1", "C7"),
    "edition": ("ET",),
    "publisher": ("PB",),
    "place": ("CY", "PP"),
    "genre": ("M3",),
    "doi": ("DO", "DI"),
    "language": ("LA",),
    "abstract": ("AB", "N2"),
}
_TAGS_READ = _TEXT_TAGS | {
    "year": ("PY", "Y1"),
    "date": ("DA", "Y1"),
    "first_page": ("SP",),
    "last_page": ("EP",),
}
_TAG = re.compile(r"^[ \t]*+([A-Z][A-Z0-9])[ \t\xa0]{1,3}[-–](?=\s|$|(?<=  -))", re.MULTILINE)


def read(text: str) -> Iterator[Record | BrokenEntry]:
    lines = LineCounter(text)
    start: int | None = None
    has_type = False
    for tag in _TAG.finditer(text):
        if tag[1] == "TY" and start is not None and has_type:
            yield BrokenEntry(lines.at(start), "the entry has no 'ER  -' line at its end")
            start = None
        if start is None:
            start, has_type = tag.start(), False
        has_type = has_type or tag[1] == "TY"
        if tag[1] == "ER":
            yield _entry(text[start : tag.end()], lines.at(start), has_type)
            start = None
    if start is not None:
        yield BrokenEntry(lines.at(start), "the file ends before the entry's 'ER  -' line")


def _entry(source: str, line: int, has_type: bool) -> Record | BrokenEntry:
    if not has_type:
        return BrokenEntry(line, "the entry has no 'TY  -' line at its start")
    if len(source) > MAX_ENTRY_CHARACTERS:
        return oversized_entry(line)
    entry = TaggedEntry(source, _TAG)
    kind = csl_type(entry.first("TY"))
    fields = entry.fields(_TAGS_READ)
    fields["standard_number"] = "; ".join(entry.lines("SN"))
    fields["pdf"] = next((url for url in entry.lines("L1") if url.startswith("http")), "")
    if kind == "book":
        _move_book_fields(entry, fields)
    if fields["genre"].startswith(("10.", "doi:", "http")):  # where the DOI went before 2011
        fields["doi"], fields["genre"] = fields["doi"] or fields["genre"], ""
    authors, editors = entry.lines("AU", "A1"), entry.lines("A2", "ED")
    if kind == "book" and not editors:
        editors = entry.lines("A3")
    if entry.first("TY") == "EDBOOK" and not editors:
        authors, editors = [], authors
    return build_record(
        fields,
        csl_type=kind,
        raw=entry.source,
        authors=map(read_name, authors),
        editors=map(read_name, editors),
        keywords=entry.lines("KW"),
        links=[url for line in entry.lines("UR", "L2", "LK") for url in line.split("; ")],
    )


def _move_book_fields(entry: TaggedEntry, fields: dict[str, str]) -> None:
    """For a whole book, BT is its title, T2 its series, and SP alone its number of pages."""
    fields["title"] = fields["title"] or entry.first("BT")
    fields["series"] = fields["series"] or entry.first("T2")
    fields["container"] = ""
    if not fields["last_page"] and "-" not in fields["first_page"]:
        fields["first_page"] = ""


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield tagged_lines("{}  - {}\r\n", _values(record)) + "ER  - \r\n\r\n"


def _values(record: Record) -> Iterator[tuple[str, str]]:
    yield "TY", type_names(record.type).ris
    yield from (("AU", written_name(name)) for name in record.authors)
    yield from (("A2", written_name(name)) for name in record.editors)
    yield from ((tags[0], getattr(record, attribute)) for attribute, tags in _TEXT_TAGS.items())
    yield "PY", str(record.year or "")
    if record.year and record.month:
        yield "DA", outgoing.date_text(record, "/") + ("/" if record.day else "//")
    yield from zip(("SP", "EP"), outgoing.page_range(record), strict=True)
    yield from (("SN", number) for number in (record.isbn, record.issn))
    yield from (("KW", keyword) for keyword in record.keywords)
    yield from (("UR", link) for link in outgoing.web_links(record))
    yield "L1", outgoing.full_text_link(record)
    yield "N1", outgoing.unstructured_text(record) or record.status
