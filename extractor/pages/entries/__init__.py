"""From the hits of one list to records."""

from extractor.pages.entries.entry import Entry
from extractor.pages.entries.parsing import parse_hits, read_entries

__all__ = ["Entry", "parse_hits", "read_entries"]
