"""Works and counts as text for people."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from citation_styles import Record

_NAMES_SHOWN = 3


def short_reference(record: "Record") -> str:
    """As in "Family, Family (2021): Title"."""
    people = record.authors or record.editors
    names = ", ".join(name.literal or name.family for name in people[:_NAMES_SHOWN])
    names += " et al." if len(people) > _NAMES_SHOWN else ""
    return f"{names or 'No author'} ({record.year or 'no year'}): {record.title or record.raw}"


def counted(number: int, noun: str) -> str:
    """As in "1 entry" and "1,200 entries"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def tally(counts: Iterable[tuple[str, int]]) -> str:
    """As in "1,200 dead-link, 3 timeout"."""
    return ", ".join(f"{count:,} {name}" for name, count in counts)


def command_of(spider: str) -> str:
    """People know a run by its command."""
    return {"uni": "crawl", "warc": "replay"}.get(spider, spider)
