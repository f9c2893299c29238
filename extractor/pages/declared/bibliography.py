"""BibTeX and RIS, within a page or in a file that it links."""

from citation_styles import Record
from citation_styles.formats import FormatError, read_records
from extractor.pages.declared.fields import as_reference
from extractor.pages.hit import Hit

_OTHER_KINDS = {"speech": "talk", "patent": "patent", "software": "software", "dataset": "software"}


def read_bibliography(data: bytes | str) -> list[Record]:
    """The entries that can be read; a page is no place to report the others."""
    try:
        entries = list(read_records(data))
    except FormatError:
        return []
    records = [entry for entry in entries if isinstance(entry, Record) and entry.title]
    for record in records:
        record.id = ""
    return records


def declared_hit(record: Record) -> Hit:
    return Hit(text=as_reference(record), declared=record, kind=_OTHER_KINDS.get(record.type, ""))
