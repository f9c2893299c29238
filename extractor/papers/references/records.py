"""The entries of a reference list as records."""

from collections.abc import Sequence, Set

from citation_styles import Record, Span, parse_references
from extractor.papers.layout import Page
from extractor.papers.passage import Passage, place_of
from extractor.papers.references.entries import ListedReference


def entry_text(entry: ListedReference, compounds: Set[str]) -> tuple[str, list[Span]]:
    """The entry without its label, and its emphasis."""
    passage = Passage(entry.lines, compounds)
    unlabelled = passage.text[entry.label.end if entry.label else 0 :]
    text = unlabelled.lstrip(" •▪■◦·\ufffd")
    return text, passage.emphasis(len(passage.text) - len(text))


def parse_entries(
    entries: Sequence[ListedReference], pages: Sequence[Page], compounds: Set[str]
) -> list[Record]:
    records = parse_references([entry_text(entry, compounds) for entry in entries])
    for number, (record, entry) in enumerate(zip(records, entries, strict=True), 1):
        record.id = f"ref-{number}"
        record.custom["contexts"] = []
        if entry.label:
            record.custom["label"] = entry.label.text
        if place := place_of(entry.lines, pages):
            record.custom["place"] = list(place)
    return records
