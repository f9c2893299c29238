"""JSON Lines: one CSL-JSON item on each line."""

from collections.abc import Iterable, Iterator

from citation_styles.formats.csl import read_item, written_item
from citation_styles.formats.entries import BrokenEntry
from citation_styles.record import Record


def read(text: str) -> Iterator[Record | BrokenEntry]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield read_item(line, number)


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield written_item(record) + "\n"
