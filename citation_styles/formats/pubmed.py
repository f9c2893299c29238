"""PubMed's tagged format (.nbib), also called MEDLINE. It is read, and never written."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    LineCounter,
    oversized_entry,
)
from citation_styles.formats.incoming import build_record
from citation_styles.formats.people import read_name
from citation_styles.formats.tagged import TaggedEntry
from citation_styles.record import Name, Record
from citation_styles.text.language import language_code

_TAGS = {
    "id": ("PMID",),
    "pmid": ("PMID",),
    "container": ("JT", "TA", "BTI"),
    "series": ("CTI",),
    "date": ("DP",),
    "volume": ("VI",),
    "issue": ("IP",),
    "edition": ("EN",),
    "publisher": ("PB",),
    "abstract": ("AB",),
}
_TAG = re.compile(r"^[ \t]{0,4}([A-Z]{2,4})[ \t\xa0]{0,2}[-–—](?=\s|$)", re.MULTILINE)
_SHORTENED_RANGE = re.compile(r"^(\d++)-(\d++)$")
_FINAL_STOP = re.compile(r"(?<!\.\w)(?<!\.)\.$")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    lines = LineCounter(text)
    starts = [tag.start() for tag in _TAG.finditer(text) if tag[1] == "PMID"]
    for start, end in pairwise([*starts, len(text)]):
        line = lines.at(start)
        if end - start > MAX_ENTRY_CHARACTERS:
            yield oversized_entry(line)
        elif len((entry := TaggedEntry(text[start:end], _TAG)).values("TI")) > 1:
            yield BrokenEntry(line, "the entry has two titles: is a 'PMID-' line missing?")
        else:
            yield _record(entry)


def _record(entry: TaggedEntry) -> Record:
    fields = entry.fields(_TAGS)
    kind = "article" if "Preprint" in entry.values("PT") else "article-journal"
    if entry.first("BTI"):
        kind = "chapter" if entry.first("TI") else "book"
        fields["place"] = entry.first("PL")  # for an article, the journal's country
    if kind == "book":
        del fields["container"]
    dois = (value for value in entry.values("LID", "AID") if value.endswith("[doi]"))
    fields |= {
        "title": _title(entry),
        "doi": next(dois, "").removesuffix("[doi]"),
        "pages": _SHORTENED_RANGE.sub(_whole_range, entry.first("PG")),
        "standard_number": "; ".join(entry.values("IS", "ISBN")),
        "language": language_code(entry.first("LA")),
    }
    people = map(read_name, entry.values("FAU") or entry.values("AU"))
    return build_record(
        fields,
        csl_type=kind,
        raw=entry.source,
        authors=[*people, *(Name(literal=group) for group in entry.values("CN"))],
        editors=map(read_name, entry.values("FED") or entry.values("ED")),
        keywords=entry.values("OT"),
    )


def _title(entry: TaggedEntry) -> str:
    """PubMed ends every title with a full stop, and puts its own translations in brackets."""
    title = _FINAL_STOP.sub("", entry.first("TI", "BTI"))
    if title.startswith("[") and title.endswith("]"):
        return _FINAL_STOP.sub("", entry.first("TT")) or title[1:-1]
    return title


def _whole_range(pages: re.Match[str]) -> str:
    """101-9 is 101-109."""
    first, last = pages.groups()
    return f"{first}-{first[: -len(last)]}{last}"
