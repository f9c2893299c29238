"""Records to and from bibliographic formats. A format's module is loaded when it is first used."""

from citation_styles.formats.entries import BrokenEntry, FormatError
from citation_styles.formats.registry import FORMATS, Format, read_records, write_records

__all__ = ["FORMATS", "BrokenEntry", "Format", "FormatError", "read_records", "write_records"]
