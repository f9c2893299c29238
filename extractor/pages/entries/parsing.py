"""The steps from the hits of one list to records."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from citation_styles import Record
from citation_styles.parser.references import Printed, read_fields
from extractor.pages.entries.context import add_owners, apply_headings
from extractor.pages.entries.declared import apply_declared, declared_record, is_only_declared
from extractor.pages.entries.draft import Draft
from extractor.pages.entries.layout import layout_titles
from extractor.pages.entries.links import apply_links, leads_to_work
from extractor.pages.entries.names import agree_on_names
from extractor.pages.entries.repeats import without_repeats
from extractor.pages.entries.trimming import trim
from extractor.pages.hit import Hit
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions

if TYPE_CHECKING:
    from citation_styles.parser.tagger.model import Tagger

MAX_LENGTH = 200_000
"""Enough for the thousands of authors of a paper in particle physics."""

_ADDRESS = re.compile(r"\S*(?:@|://)\S*|www\.\S+")


def parse_hits(hits: Sequence[Hit], options: PageOptions = DEFAULT_OPTIONS) -> list[Record | None]:
    """One answer per hit: None for a repeat or for what proves to be no publication, and a record
    without a title for a reference that could not be structured.
    """
    return records_of(read_entries(hits, options))


def read_entries(hits: Sequence[Hit], options: PageOptions = DEFAULT_OPTIONS) -> list[Draft]:
    """An entry for every hit, with its record and the place of each field."""
    if not hits:
        return []
    # NumPy and the weights are loaded only by those who parse.
    from extractor.pages.entries.confidence import set_confidences
    from extractor.pages.entries.models import shipped_models
    from extractor.pages.entries.types import set_types

    models, keywords = shipped_models(), load_keywords(options.keyword_files)
    entries = tag_entries(hits, options)
    set_types(entries, models.types)
    complete(entries, keywords)
    set_confidences(entries, models.confidence)
    return entries


def tag_entries(
    hits: Sequence[Hit], options: PageOptions, tagger: "Tagger | None" = None
) -> list[Draft]:
    """With the fields that the entries print, and what their headings add."""
    keywords = load_keywords(options.keyword_files)
    printed = {
        index: Printed(hit.text, (*hit.spans, *hit.marks))
        for index, hit in enumerate(hits)
        if not is_only_declared(hit)
    }
    explanations = iter(
        read_fields(list(printed.values()), options.styles, tagger, MAX_LENGTH, layout_titles)
    )
    headings = {heading for hit in hits for heading in hit.headings}
    readings = {heading: keywords.headings.read(heading) for heading in headings}
    entries = []
    for index, hit in enumerate(hits):
        if hit.declared and index not in printed:
            entry = Draft(hit, declared_record(hit.declared))
            entry.record.raw = hit.text
        else:
            record, segments, _, tagging = next(explanations)
            trim(record, hit)
            entry = Draft(hit, record, segments, tagging)
        entry.heading_keys = [readings[heading].keys for heading in reversed(hit.headings)]
        if entry.record.title:
            apply_headings(entry, readings)
        entries.append(entry)
    return entries


def complete(entries: Sequence[Draft], keywords: Keywords) -> None:
    """Add what the page says elsewhere than in the entries' text."""
    for entry in entries:
        if entry.tagging and entry.hit.declared:
            apply_declared(entry.record, declared_record(entry.hit.declared))
        apply_links(entry.record, entry.hit.links, keywords)
    agree_on_names([entry for entry in entries if entry.tagging])
    add_owners(entries, keywords)


def records_of(entries: Sequence[Draft]) -> list[Record | None]:
    return without_repeats([entry.record if _is_publication(entry) else None for entry in entries])


def _is_publication(entry: Draft) -> bool:
    record, hit = entry.record, entry.hit
    if record.title:
        return not _ADDRESS.fullmatch(record.title)
    is_reference = record.year and (record.authors or record.editors or hit.owner)
    return bool(is_reference or "error" in record.custom) or any(
        leads_to_work(link.url) for link in hit.links
    )
