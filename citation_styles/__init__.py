"""Reference strings to records, and records to and from bibliographic formats."""

from citation_styles.parser import PARSER_VERSION, parse_reference, parse_references
from citation_styles.record import Name, Record
from citation_styles.spans import Span
from citation_styles.styles import Style, StyleError, load_styles

__all__ = [
    "PARSER_VERSION",
    "Name",
    "Record",
    "Span",
    "Style",
    "StyleError",
    "load_styles",
    "parse_reference",
    "parse_references",
]
