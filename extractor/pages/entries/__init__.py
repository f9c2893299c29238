"""From the hits of one list to records."""

from extractor.pages.entries.draft import Draft
from extractor.pages.entries.parsing import parse_hits, read_entries

__all__ = ["Draft", "parse_hits", "read_entries"]
