"""Web of Science's plain-text export. It is read, and never written."""

import re
from collections.abc import Iterator

from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.incoming import build_record
from citation_styles.formats.people import read_name
from citation_styles.formats.tagged import TaggedEntry, delimited_entries
from citation_styles.record import Name, Record
from citation_styles.text.language import language_code

_TAGS = {
    "id": ("UT",),
    "title": ("TI",),
    "container": ("SO",),
    "series": ("SE",),
    "year": ("PY", "EA"),
    "date": ("PD",),
    "volume": ("VL",),
    "issue": ("IS",),
    "first_page": ("BP",),
    "last_page": ("EP",),
    "number": ("AR",),
    "publisher": ("PU",),
    "place": ("PI",),
    "doi": ("DI",),
    "pmid": ("PM",),
    "isbn": ("BN",),
    "issn": ("SN", "EI"),
    "abstract": ("AB",),
}
_TAG = re.compile(r"^([A-Z][A-Z0-9])(?=\s|$)", re.MULTILINE)


def read(text: str) -> Iterator[Record | BrokenEntry]:
    for entry in delimited_entries(text, _TAG, "PT", "{}"):
        yield entry if isinstance(entry, BrokenEntry) else _record(entry)


def _record(entry: TaggedEntry) -> Record:
    fields = entry.fields(_TAGS) | {"language": language_code(entry.first("LA"))}
    kind = _type(entry.first("PT"), entry.first("DT"))
    if kind == "book":
        del fields["container"], fields["first_page"]
    people = map(read_name, entry.lines("AF") or entry.lines("AU"))
    return build_record(
        fields,
        csl_type=kind,
        raw=entry.source,
        authors=[*people, *(Name(literal=group.strip()) for group in entry.lines("CA"))],
        editors=map(read_name, entry.lines("BE")),
        keywords=entry.values("DE"),
    )


def _type(medium: str, labels: str) -> str:
    """The medium is J for a journal, B for a book, S for a series and C for a conference."""
    if medium == "J":
        return "review-book" if "Book Review" in labels else "article-journal"
    if medium == "C" or "Proceedings Paper" in labels:
        return "paper-conference"
    if medium in ("B", "S"):
        return "book" if labels == "Book" else "chapter"
    return "patent" if medium == "P" else ""
