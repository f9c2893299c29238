"""JSON Lines: one CSL-JSON item on each line."""

import re
from collections.abc import Iterable, Iterator

from citation_styles.formats.csl import read_item, written_item
from citation_styles.formats.detection import JSON_DECORATION
from citation_styles.formats.entries import BrokenEntry
from citation_styles.record import Record

_NO_ITEM = re.compile(rf"\s*+(?:{JSON_DECORATION})?")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    for number, line in enumerate(text.split("\n"), start=1):
        if not _NO_ITEM.fullmatch(line):
            yield read_item(line, number)


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield written_item(record) + "\n"
