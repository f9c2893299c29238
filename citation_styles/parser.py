"""Reference strings to records."""

import re
from collections.abc import Sequence

from citation_styles.identifiers import find_identifiers
from citation_styles.names import parse_names
from citation_styles.record import Record
from citation_styles.spans import Span
from citation_styles.styles import Style

PARSER_VERSION = "1"
_AUTHOR_YEAR = re.compile(r"(?P<authors>.{3,300}?) \((?P<year>\d{4})\)[.:]? (?P<title>[^.]+)")


def parse_reference(
    text: str, spans: Sequence[Span] = (), *, styles: Sequence[Style] = ()
) -> Record:
    """The record that one reference describes."""
    record = Record(raw=text)
    for identifier in find_identifiers(text):
        setattr(record, identifier.kind, identifier.value)
    if match := _AUTHOR_YEAR.match(text):
        record.authors = parse_names(match["authors"])
        record.year, record.title, record.confidence = int(match["year"]), match["title"], 0.6
    return record


def parse_references(
    references: Sequence[str | tuple[str, Sequence[Span]]], *, styles: Sequence[Style] = ()
) -> list[Record]:
    """One record for each entry of a list."""
    entries = [(entry, ()) if isinstance(entry, str) else entry for entry in references]
    return [parse_reference(text, spans, styles=styles) for text, spans in entries]
