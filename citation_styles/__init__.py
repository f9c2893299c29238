"""Reference strings to records, and records to and from bibliographic formats."""

from citation_styles.record import Name, Record
from citation_styles.spans import Span

__all__ = ["Name", "Record", "Span"]
