"""A report as tables of plain values, whose names the front ends translate."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citation_styles.formats.table import BYTE_ORDER_MARK, as_text, csv_line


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
    yield BYTE_ORDER_MARK.encode()
    for row in (table.columns, *table.rows):
        yield csv_line(as_text(plain(cell)) for cell in row).encode(errors="replace")
