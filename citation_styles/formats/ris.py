"""RIS, with the tags of both its 2001 and 2011 specifications.

Where a tag's meaning depends on the type, it is written as Zotero's importer reads it.
"""

import re
from collections.abc import Iterable, Iterator

from citation_styles.formats import outgoing
from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.incoming import build_record
from citation_styles.formats.people import read_name_lines, written_name
from citation_styles.formats.tagged import TaggedEntry, delimited_entries, tagged_lines
from citation_styles.formats.type_names import csl_type, type_names
from citation_styles.record import Name, Record
from citation_styles.text.identifiers import find_doi, lone_doi

# Attribute -> the tags that may hold it. The first is the one that is written.
_TEXT_TAGS = {
    "id": ("ID",),
    "title": ("TI", "T1", "CT"),
    "container": ("T2", "BT", "JF", "JO", "JA", "J2", "J1"),
    "series": ("T3",),
    "volume": ("VL",),
    "issue": ("IS", "CP"),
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
    "series_number": ("SV",),
    "number": ("C7",),
}
# A2 is a book's or a report's series editor, and in Scopus the authors whom an article cites.
_EDITOR_TAGS = {"BOOK": "A3"} | dict.fromkeys(("JOUR", "RPRT", "THES", "GEN", "DATA"), "ED")
# Among upper-case tags, "er - " is more likely a wrapped line than a tag.
_TAG = re.compile(
    r"^[ \t]*+([A-Z][A-Z0-9]|[A-Za-z][A-Za-z0-9](?=  -))[ \t\xa0]{1,3}[-–](?=\s|$|(?<=  -))",
    re.MULTILINE,
)
_TAG_IN_ANY_CASE = re.compile(_TAG.pattern, re.MULTILINE | re.IGNORECASE)
_UPPER_CASE_TYPE = re.compile(r"^[ \t]*+TY\s", re.MULTILINE)
_NUMBER = re.compile(r"(?=\D*+\d)(?:[^\s@:;,]{1,20}+ ?){1,3}")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    tag = _TAG if _UPPER_CASE_TYPE.search(text) else _TAG_IN_ANY_CASE
    for entry in delimited_entries(text, tag, "TY", "{}  -"):
        yield entry if isinstance(entry, BrokenEntry) else _record(entry)


def _record(entry: TaggedEntry) -> Record:
    label = entry.first("TY")
    kind = csl_type(label)
    fields = entry.fields(_TAGS_READ)
    # Databases fill M1 with affiliations and notes, and EndNote repeats the issue there.
    number = entry.first("M1")
    if not _NUMBER.fullmatch(number) or number == fields["issue"] or lone_doi(number):
        number = ""
    fields |= {
        "type_label": label,
        "container": _container(entry, kind) or fields["container"],
        "standard_number": "; ".join(entry.lines("SN")),
        "pdf": next((url for url in entry.lines("L1") if url.startswith("http")), ""),
        "facts": "; ".join(entry.values("N1")),
    }
    # Before 2011 the DOI had no tag of its own.
    strays = map(lone_doi, entry.values("L3", "M3", "M1", "M2", "N1"))
    fields["doi"] = find_doi(fields["doi"]) or next(filter(None, strays), "")
    if lone_doi(fields["genre"]) or fields["genre"].startswith("http"):
        del fields["genre"]
    numbered = "series_number" if kind == "book" else "number"
    fields[numbered] = fields[numbered] or number
    if kind == "book":
        _move_book_fields(entry, fields)
    authors, editors = read_name_lines(entry.lines("AU", "A1")), _editors(entry, kind)
    if label.upper() == "EDBOOK" and authors and not entry.first("A3", "ED"):
        authors, editors = [], authors
    return build_record(
        fields,
        csl_type=kind,
        raw=entry.source,
        authors=authors,
        editors=editors,
        # For a conference, EndNote has the sponsor here.
        translators=[
            n for n in read_name_lines(entry.lines("A4")) if n.given or kind != "paper-conference"
        ],
        keywords=entry.lines("KW"),
        links=[url for line in entry.lines("UR", "L2", "LK") for url in line.split("; ")],
    )


def _container(entry: TaggedEntry, kind: str) -> str:
    """Beside these tags, T2 is a second title or the name of the conference."""
    if kind == "paper-conference" and not entry.first("AN").startswith("WOS:"):
        return entry.first("C3")  # Web of Science has an affiliation there
    return entry.first("JF") if kind.startswith("article") else ""


def _editors(entry: TaggedEntry, kind: str) -> list[Name]:
    if kind == "book":
        return read_name_lines(entry.lines("A3") or entry.lines("ED") or entry.lines("A2"))
    return read_name_lines(
        entry.lines("ED") if kind == "article-journal" else entry.lines("A2", "ED")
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
    label = type_names(record.type).ris
    yield "TY", label
    yield from (("AU", written_name(name)) for name in record.authors)
    yield from ((_EDITOR_TAGS.get(label, "A2"), written_name(name)) for name in record.editors)
    yield from (("A4", written_name(name)) for name in record.translators)
    yield from ((tags[0], getattr(record, attribute)) for attribute, tags in _TEXT_TAGS.items())
    # Zotero takes the proceedings' title from here; most other programs know only T2.
    yield "C3", record.container if label == "CONF" else ""
    yield "M1" if label == "BOOK" else "SV", record.series_number
    yield "M1" if label == "RPRT" else "C7", record.number
    yield "PY", str(record.year or "")
    if record.year and record.month:
        yield "DA", outgoing.date_text(record, "/") + ("/" if record.day else "//")
    yield from zip(("SP", "EP"), outgoing.page_range(record), strict=True)
    yield from (("SN", number) for number in (record.isbn, record.issn))
    yield from (("KW", keyword) for keyword in record.keywords)
    yield from (("UR", link) for link in outgoing.web_links(record))
    yield "L1", outgoing.full_text_link(record)
    yield "N1", outgoing.note(record, label)
