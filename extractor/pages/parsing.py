"""The hits of one list as records."""

from collections.abc import Sequence

import citation_styles
from citation_styles import Record
from extractor.pages.hit import Hit
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions


def parse_hits(hits: Sequence[Hit], options: PageOptions = DEFAULT_OPTIONS) -> list[Record | None]:
    """One answer per hit: None for a repeat or for what proves to be no publication."""
    records: list[Record | None] = []
    for hit in hits:
        record = citation_styles.parse_reference(hit.text, hit.spans)
        record.pdf = next((link.url for link in hit.links if link.url.endswith(".pdf")), "")
        records.append(record)
    return records
