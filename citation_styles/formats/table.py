"""Tables as spreadsheet programs save them: any delimiter, and a header that need not be first."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from citation_styles.formats.entries import BrokenEntry, FormatError
from citation_styles.formats.text import one_line
from citation_styles.text.folding import fold

# The mark tells Excel the encoding. A `sep=` line would make it ignore the mark.
BYTE_ORDER_MARK = "\ufeff"

_DELIMITERS = ";,\t|"
_HEADER_WITHIN_LINES = 50
_HEADER_WITHIN_CHARACTERS = 65_536
_DECLARED_DELIMITER = re.compile(r'\s*+"?sep=(.)', re.IGNORECASE)
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FORMULA_AS_TEXT = re.compile(r'="([^"]*)"')
# What a spreadsheet would run as a formula, or rewrite as a date or a rounded number.
_NOT_KEPT_AS_TEXT = re.compile(
    r"'*+(?:\s*+[-=+@＝＋－＠]|(?:0\d++|\d{12,}+|(?!\d{4}-\d{4}$)\d++(?:[-/.,:eE]\d++)++)$)"
)

Columns = Callable[[str], str | None]


@dataclass(frozen=True, slots=True)
class Row:
    """`cells` has the known columns that are filled; of two with one key, the first such."""

    line: int
    cells: dict[str, str]
    source: str


@dataclass(frozen=True, slots=True)
class Table:
    """`unused` has the headings that are not known, as they are written."""

    keys: frozenset[str]
    rows: Iterator[Row | BrokenEntry]
    unused: tuple[str, ...]


def read_table(text: str, columns: Columns) -> Table:
    """The rows below the header, which is the line with the most known headings.

    `text` comes from `decode_text`. `columns` maps each heading, folded, to the key under which
    its cells are wanted. Raises FormatError if no heading is known.
    """
    declared = _DECLARED_DELIMITER.match(text)
    top = text[:_HEADER_WITHIN_CHARACTERS].split("\n")[:_HEADER_WITHIN_LINES]
    candidates = [
        (delimiter, start, end, [_key(cell, columns) for cell in cells], cells)
        for delimiter in (declared[1] if declared else "") + _DELIMITERS
        if delimiter != '"'
        for start, end, cells in _split_rows(top, 0, delimiter)
        if isinstance(cells, list)
    ]
    best = max(candidates, key=lambda row: (len(set(row[3]) - {""}), -row[1]), default=None)
    if best is None or not any(best[3]):
        raise FormatError(f"no known column heading in the first {_HEADER_WITHIN_LINES} lines")
    delimiter, _, end, keys, headings = best
    unused = (one_line(heading) for heading, key in zip(headings, keys, strict=True) if not key)
    rows = _rows(text, end, delimiter, keys, columns)
    return Table(frozenset(keys) - {""}, rows, tuple(filter(None, unused)))


def as_text(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would otherwise not keep it as text."""
    return f"'{cell}" if _NOT_KEPT_AS_TEXT.match(cell) else cell


def csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=";", quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()


def _unguarded(cell: str) -> str:
    if formula := _FORMULA_AS_TEXT.fullmatch(cell):
        return formula[1]
    is_guarded = cell.startswith("'") and (cell[1:].isdigit() or _NOT_KEPT_AS_TEXT.match(cell))
    return cell[1:] if is_guarded else cell


def _key(heading: str, columns: Columns) -> str:
    return columns(fold(heading)) or columns(fold(_REMARK.sub("", heading))) or ""


def _rows(
    text: str, first: int, delimiter: str, keys: Sequence[str], columns: Columns
) -> Iterator[Row | BrokenEntry]:
    lines = text.split("\n")
    for start, end, cells in _split_rows(lines, first, delimiter):
        if isinstance(cells, BrokenEntry):
            yield cells
        elif any(cell.strip() for cell in islice(cells, len(keys), None)):
            reason = f"{len(cells)} cells under {len(keys)} headings: are quotation marks missing?"
            yield BrokenEntry(start + 1, reason)
        else:
            filled: dict[str, str] = {}
            for key, cell in zip(keys, cells, strict=False):
                if key and cell.strip():
                    filled.setdefault(key, _unguarded(cell.strip()))
            repeats_header = all(_key(cell, columns) == key for key, cell in filled.items())
            if not repeats_header:
                yield Row(start + 1, filled, "\n".join(lines[start:end]))


def _split_rows(
    lines: Sequence[str], start: int, delimiter: str
) -> Iterator[tuple[int, int, list[str] | BrokenEntry]]:
    """Each row's range of lines and its cells. A stray quotation mark costs one row only."""
    single_until = 0
    while start < len(lines):
        stop = start + 1 if start < single_until else len(lines)
        remaining = (lines[index] + "\n" for index in range(start, stop))
        reader = csv.reader(remaining, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            # The lines that were swallowed are read again, each alone so that time stays linear.
            single_until = max(single_until, start + reader.line_num - 1)
            yield start, start + 1, BrokenEntry(start + 1, _reason(error))
            start += 1
        else:
            yield start, start + reader.line_num, cells
            start += reader.line_num


def _reason(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"a cell is longer than {csv.field_size_limit():,} characters"
    return "a quotation mark is not closed, or not doubled inside a quoted cell"
