"""EndNote's tagged import format (.enw)."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from citation_styles.formats import outgoing
from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    LineCounter,
    oversized_entry,
)
from citation_styles.formats.incoming import build_record
from citation_styles.formats.people import read_name_lines, written_name
from citation_styles.formats.tagged import TaggedEntry, tagged_lines
from citation_styles.formats.type_names import csl_type, type_names
from citation_styles.record import Record

_TEXT_TAGS = {
    "id": "F",
    "title": "T",
    "series": "S",
    "volume": "V",
    "pages": "P",
    "edition": "7",
    "publisher": "I",
    "place": "C",
    "genre": "9",
    "doi": "R",
    "language": "G",
    "abstract": "X",
}
_TAGS_READ = _TEXT_TAGS | {"container": "JB", "issue": "N", "year": "D", "date": "8"}
_TAG = re.compile(r"^[ \t]*+%(\S)(?=\s|$)", re.MULTILINE)
_BOUNDARY = re.compile(r"^[ \t]*+%(?:(?P<type>0)|(?P<title>T))\s|(?P<gap>\n[ \t]*+\n)", re.M)


def read(text: str) -> Iterator[Record | BrokenEntry]:
    lines = LineCounter(text)
    for start, end in pairwise([*_starts(text), len(text)]):
        if tag := _TAG.search(text, start, end):
            yield _entry(text[tag.start() : end], lines.at(tag.start()))


def _starts(text: str) -> Iterator[int]:
    """Entries start at `%0`. A second title shows one that lacks it, behind an empty line."""
    yield 0
    gap, has_title = 0, False
    for boundary in _BOUNDARY.finditer(text):
        if boundary["gap"]:
            gap = boundary.end()
        elif boundary["type"]:
            yield boundary.start()
            gap, has_title = 0, False
        else:
            if has_title and gap:
                yield gap
            gap, has_title = 0, True


def _entry(source: str, line: int) -> Record | BrokenEntry:
    if len(source) > MAX_ENTRY_CHARACTERS:
        return oversized_entry(line)
    entry = TaggedEntry(source, _TAG)
    if not entry.first("0"):
        return BrokenEntry(line, "the entry has no '%0' line at its start")
    if not entry.first("T", "A", "E", "R", "Z", "F"):
        return BrokenEntry(line, "the entry has no title, author or DOI")
    fields = entry.fields(_TAGS_READ)
    fields["standard_number"] = "; ".join(entry.lines("@"))
    fields["facts"] = "; ".join(entry.values("Z"))
    fields["pdf"] = next((url for url in entry.lines(">") if url.startswith("http")), "")
    return endnote_record(
        entry.first("0"),
        fields,
        raw=entry.source,
        authors=entry.lines("A"),
        editors=entry.lines("E"),
        translators=entry.lines("?"),
        keywords=entry.lines("K"),
        links=entry.lines("U"),
    )


def endnote_record(
    label: str,
    fields: dict[str, str],
    *,
    raw: str,
    authors: list[str],
    editors: list[str],
    translators: list[str],
    keywords: list[str],
    links: list[str],
) -> Record:
    """EndNote's fields mean different things in different types, in both of its formats."""
    kind = csl_type(label)
    if label == "Edited Book" and not editors:
        authors, editors = [], authors
    if kind == "book":
        fields["series"] = fields["series"] or fields["container"]
        fields["container"] = ""
        if fields["pages"].isdigit():  # the number of pages
            fields["pages"] = ""
    fields[_numbered(kind, fields["series"])] = fields.pop("issue")
    return build_record(
        fields | {"type_label": label},
        csl_type=kind,
        raw=raw,
        authors=read_name_lines(authors),
        editors=read_name_lines(editors),
        translators=[
            n for n in read_name_lines(translators) if n.given or kind != "paper-conference"
        ],
        keywords=keywords,
        links=links,
    )


def _numbered(kind: str, series: str) -> str:
    """The attribute that EndNote's one field for a number stands for."""
    if kind in ("book", "chapter") and series:
        return "series_number"
    return "number" if kind == "report" else "issue"


def written_number(record: Record) -> str:
    return str(getattr(record, _numbered(record.type, record.series)) or record.issue)


def written_note(record: Record) -> str:
    has_field = _numbered(record.type, record.series) == "series_number"
    label = type_names(record.type).endnote
    return outgoing.note(record, label, "" if has_field else record.series_number)


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield tagged_lines("%{} {}\n", _values(record)) + "\n"


def _values(record: Record) -> Iterator[tuple[str, str]]:
    names = type_names(record.type)
    yield "0", names.endnote
    yield from (("A", written_name(name)) for name in record.authors)
    yield from (("E", written_name(name)) for name in record.editors)
    yield from (("?", written_name(name)) for name in record.translators)
    yield from ((tag, getattr(record, attribute)) for attribute, tag in _TEXT_TAGS.items())
    yield "J" if names.bibtex == "article" else "B", record.container
    yield "N", written_number(record)
    yield "D", str(record.year or "")
    yield "8", outgoing.date_text(record) if record.month else ""
    yield from (("@", number) for number in (record.isbn, record.issn))
    yield from (("K", keyword) for keyword in record.keywords)
    yield from (("U", link) for link in outgoing.web_links(record))
    yield ">", outgoing.full_text_link(record)
    yield "Z", written_note(record)
