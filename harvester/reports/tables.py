"""A report as tables of plain values, whose names the front ends translate."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citation_styles.formats.table import as_text


class StyledText(NamedTuple):
    """Stretches of text, each with its looks: "italic", "bold" and so on."""

    stretches: Sequence[tuple[str, frozenset[str]]]

    def __str__(self) -> str:
        return "".join(text for text, _ in self.stretches)


Cell = str | int | float | bool | StyledText | None
"""A float is a share, and None is unknown."""


class Table(NamedTuple):
    """`rows` may be made as they are read, once."""

    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def plain(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case bool():
            return "yes" if cell else "no"
        case float():
            return f"{cell:.0%}"
    return str(cell)


def csv_lines(table: Table) -> Iterator[bytes]:
    """In the dialect of the CSV export, which a spreadsheet opens as it is."""
    yield "\ufeff".encode()
    for row in (table.columns, *table.rows):
        line = io.StringIO()
        cells = (as_text(plain(cell)) for cell in row)
        csv.writer(line, delimiter=";", quoting=csv.QUOTE_ALL).writerow(cells)
        yield line.getvalue().encode(errors="replace")
