"""How a line is set: its element, emphasis and links, and its place among the boxes."""

import re
from array import array
from collections.abc import Hashable, Sequence
from functools import lru_cache
from math import log1p

import numpy as np
from numpy.typing import NDArray

from extractor.pages.dom.lines import Box, Line

_TAGS = ("li", "p", "div", "td", "th", "tr", "dt", "dd", "pre", "summary", "table", "ul", "ol")
_ROLES = ("title", "authors", "venue", "date", "abstract", "bibtex", "noise")
_EMPHASIS = ("bold", "italic", "link")
_TARGETS = {
    "document": r"\.(?:pdf|ps|docx?)\b",
    "work": r"doi\.org|arxiv\.org|pubmed|handle\.net|acm\.org|ieee|springer|jstor|/article",
    "place": r"^#|^javascript",
    "mail": r"^mailto",
    "elsewhere": r"^http",
}
_BOX_NAMES = {
    "works": r"pub(?!lic\b|lish)|bib|paper|cit[ae]|csl",
    "news": r"news|post|event|teaser|blog",
    "side": r"side|widget|contact|foot|head(?!ing)|banner",
}
COLUMNS = (
    *(f"tag:{where} {tag}" for where in ("own", "opens", "closes") for tag in _TAGS),
    *("tag:heading", "tag:level", "tag:in item"),
    *(f"style:{where} {kind}" for where in ("share", "first", "count") for kind in _EMPHASIS),
    *(f"class:{name}" for name in (*_ROLES, *_BOX_NAMES)),
    *(f"link:{target}" for target in _TARGETS),
    *("folded", "chrome", "gap", "wide gap", "first in box", "last in box", "size of box"),
    *("opened size", "opened peers", "opened count", "closed size", "closed peers"),
    *("break deeper than next", "break shallower than next", "same box shape", "length"),
)
_AT = {name: place for place, name in enumerate(COLUMNS)}
_TARGET_PATTERNS = [(_AT[f"link:{key}"], re.compile(text, re.I)) for key, text in _TARGETS.items()]
_NAME_PATTERNS = [(_AT[f"class:{key}"], re.compile(text, re.I)) for key, text in _BOX_NAMES.items()]
# A spare column takes the tags that have none.
_NOWHERE = len(COLUMNS)
_EMPTY_ROW = array("f", [0] * (len(COLUMNS) + 1))
_OWN_TAG, _OPENING_TAG, _CLOSING_TAG = (
    {tag: _AT[f"tag:{where} {tag}"] for tag in _TAGS} for where in ("own", "opens", "closes")
)
_STYLE_COLUMNS = {
    kind: [_AT[f"style:{where} {kind}"] for where in ("share", "first", "count")]
    for kind in _EMPHASIS
}
_ITEMS = frozenset({"li", "dd"})
_MAX_CLIMB = 12
_MAX_LINKS = 8


def read_settings(
    lines: Sequence[Line], shown: Sequence[int]
) -> tuple[NDArray[np.float32], list[Hashable]]:
    """A row of COLUMNS for each of the lines `shown`, and a look that is equal for equal parts
    of one list's entries."""
    cells = array("f")
    looks: list[Hashable] = []
    depths = []
    shape = ""
    for index in shown:
        line, row = lines[index], _EMPTY_ROW[:]
        box, parent = line.box, line.box.parent or line.box
        opened, closed = outermost(box, first=index), outermost(box, end=index + 1)
        _note_boxes(row, line, opened, closed)
        _note_ranges(row, line)
        row[_AT["same box shape"]], shape = box.shape == shape, box.shape
        cells += row
        depths.append(opened.depth - 1 if opened else box.depth + (line.gap < 2) / 2)
        place = opened.shape if opened else min(line.gap, 2)
        looks.append((box.shape, parent.shape, place, closed is None))
    rows = np.frombuffer(cells, np.float32).reshape(len(shown), -1)[:, :_NOWHERE]
    change = np.diff(depths, append=0)
    rows[:, _AT["break deeper than next"]] = change < 0
    rows[:, _AT["break shallower than next"]] = change > 0
    return rows, looks


def outermost(inner: Box, first: int = -1, end: int = -1) -> Box | None:
    """The largest box around `inner` that begins at line `first`, or ends at `end`."""
    found, box = None, inner
    for _ in range(_MAX_CLIMB):
        if box.first != first and box.end != end:
            break
        found, box = box, box.parent or box
        if found.peers >= 3 and found.end - found.first > 1 and box.end - box.first > 12:
            break
    return found


def _note_boxes(row: "array[float]", line: Line, opened: Box | None, closed: Box | None) -> None:
    box = line.box
    parent = box.parent or box
    row[_OWN_TAG.get(box.tag, _NOWHERE)] = 1
    if box.heading:
        row[_AT["tag:heading"]], row[_AT["tag:level"]] = 1, box.heading / 4
    row[_AT["tag:in item"]] = not _ITEMS.isdisjoint(
        (box.tag, parent.tag, (parent.parent or box).tag)
    )
    row[_AT["folded"]], row[_AT["chrome"]] = box.folded is not None, box.chrome
    row[_AT["gap"]], row[_AT["wide gap"]] = line.gap > 0, line.gap > 1
    row[_AT["size of box"]] = _scaled(box.end - box.first - 1)
    row[_AT["length"]] = log1p(min(len(line.text), 2000)) / 2 - 1.5
    if opened:
        row[_AT["first in box"]] = row[_OPENING_TAG.get(opened.tag, _NOWHERE)] = 1
        row[_AT["opened size"]] = _scaled(opened.end - opened.first - 1)
        row[_AT["opened peers"]] = _scaled(opened.peers - 1)
        row[_AT["opened count"]] = _scaled(box.depth - opened.depth)
    if closed:
        row[_AT["last in box"]] = row[_CLOSING_TAG.get(closed.tag, _NOWHERE)] = 1
        row[_AT["closed size"]] = _scaled(closed.end - closed.first - 1)
        row[_AT["closed peers"]] = _scaled(closed.peers - 1)
    for column in _columns_of_names(box.names, parent.names):
        row[column] = 1


def _note_ranges(row: "array[float]", line: Line) -> None:
    for start, end, kind in line.spans:
        share, first, count = _STYLE_COLUMNS[kind]
        row[share] = min(row[share] + (end - start) / len(line.text), 1)
        row[count] = min(row[count] + 0.25, 1)
        if start < 6:
            row[first] = 1
    for start, end, role in line.marks:
        row[_AT[f"class:{role}"]] = (end - start) / len(line.text)
    for anchor in line.anchors[:_MAX_LINKS]:
        for column in _columns_of_target(anchor.href[:200]):
            row[column] = 1


@lru_cache(maxsize=1024)
def _scaled(count: int) -> float:
    return log1p(min(max(count, 0), 30)) / 2


@lru_cache(maxsize=4096)
def _columns_of_target(href: str) -> list[int]:
    return [column for column, pattern in _TARGET_PATTERNS if pattern.search(href)]


@lru_cache(maxsize=4096)
def _columns_of_names(own: str, outer: str) -> list[int]:
    names = f"{own} {outer}"
    return [column for column, pattern in _NAME_PATTERNS if pattern.search(names)]
