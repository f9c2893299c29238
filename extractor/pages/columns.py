"""In a table whose columns are headed "Authors" and "Title", each cell has its column's label."""

from extractor.pages.dom.lines import Box, Line
from extractor.pages.keywords import Keywords

_LONGEST_LABEL = 25
_FIELD_LABELS = frozenset({"title_label", "authors_label", "venue_label"})


def column_labels(lines: list[Line], keywords: Keywords) -> dict[int, frozenset[str]]:
    """By the index of the line. Rows with empty or merged cells get none."""
    labels = {}
    table, columns = None, list[frozenset[str]]()
    for row in _rows(lines):
        header = [_label_of(lines[cell.first], keywords) for cell in row.children]
        if {"title_label", "authors_label"} <= frozenset().union(*header):
            table, columns = _table_of(row), header
        elif table is _table_of(row) and len(columns) == len(row.children):
            for cell, label in zip(row.children, columns, strict=True):
                if label and cell.end - cell.first == 1:
                    labels[cell.first] = label
    return labels


def _rows(lines: list[Line]) -> list[Box]:
    cells = (line.box.parent if line.box.tag == "p" else line.box for line in lines)
    rows = (cell.parent for cell in cells if cell and cell.tag in ("td", "th"))
    return list(dict.fromkeys(filter(None, rows)))


def _table_of(row: Box) -> Box | None:
    return row.parent and row.parent.parent


def _label_of(line: Line, keywords: Keywords) -> frozenset[str]:
    if len(line.text) > _LONGEST_LABEL:
        return frozenset()
    keys, unknown = keywords.labels.read(line.text)
    return frozenset() if unknown else keys & _FIELD_LABELS
