"""Works as lines of text."""

from citation_styles import Record

_NAMES_SHOWN = 3


def one_line(record: Record) -> str:
    """As in "Family, Family (2021): Title"."""
    people = record.authors or record.editors
    names = ", ".join(name.literal or name.family for name in people[:_NAMES_SHOWN])
    names += " et al." if len(people) > _NAMES_SHOWN else ""
    return f"{names or 'No author'} ({record.year or 'no year'}): {record.title or record.raw}"
