"""How a line is set: its element, emphasis and links, and its place among the boxes."""

import re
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
_MAX_CLIMB = 12
_MAX_LINKS = 8


def read_settings(
    lines: Sequence[Line], shown: Sequence[int]
) -> tuple[NDArray[np.float32], list[Hashable]]:
    """A row of COLUMNS for each of the lines `shown`, and a look that is equal for equal parts
    of one list's entries."""
    rows = np.zeros((len(shown), len(COLUMNS)), np.float32)
    looks: list[Hashable] = []
    depths = []
    shape = ""
    for row, index in zip(rows, shown, strict=True):
        line = lines[index]
        box, parent = line.box, line.box.parent or line.box
        opened, closed = outermost(box, first=index), outermost(box, end=index + 1)
        values = _of_boxes(line, opened, closed) | _of_emphasis(line)
        values["same box shape"], shape = box.shape == shape, box.shape
        for name, value in values.items():
            if value and name in _AT:
                row[_AT[name]] = value
        for anchor in line.anchors[:_MAX_LINKS]:
            for column in _columns_of_target(anchor.href[:200]):
                row[column] = 1
        for column in _columns_of_names(f"{box.names} {parent.names}"):
            row[column] = 1
        depths.append(opened.depth - 1 if opened else box.depth + (line.gap < 2) / 2)
        place = opened.shape if opened else min(line.gap, 2)
        looks.append((box.shape, parent.shape, place, closed is None))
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


def _of_boxes(line: Line, opened: Box | None, closed: Box | None) -> dict[str, float]:
    box = line.box
    around = (box, box.parent, box.parent and box.parent.parent)
    values: dict[str, float] = {
        f"tag:own {box.tag}": 1,
        "tag:heading": box.heading > 0,
        "tag:level": box.heading / 4,
        "tag:in item": not {"li", "dd"}.isdisjoint([outer.tag for outer in around if outer]),
        "folded": box.folded is not None,
        "chrome": box.chrome,
        "gap": line.gap > 0,
        "wide gap": line.gap > 1,
        "size of box": _scaled(box.end - box.first - 1),
        "length": log1p(min(len(line.text), 2000)) / 2 - 1.5,
    }
    if opened:
        values["first in box"] = values[f"tag:opens {opened.tag}"] = 1
        values["opened size"] = _scaled(opened.end - opened.first - 1)
        values["opened peers"] = _scaled(opened.peers - 1)
        values["opened count"] = _scaled(box.depth - opened.depth)
    if closed:
        values["last in box"] = values[f"tag:closes {closed.tag}"] = 1
        values["closed size"] = _scaled(closed.end - closed.first - 1)
        values["closed peers"] = _scaled(closed.peers - 1)
    return values


def _of_emphasis(line: Line) -> dict[str, float]:
    values: dict[str, float] = {}
    for start, end, kind in line.spans:
        share, count = f"style:share {kind}", f"style:count {kind}"
        values[share] = min(values.get(share, 0) + (end - start) / len(line.text), 1)
        values[count] = min(values.get(count, 0) + 0.25, 1)
        if start < 6:
            values[f"style:first {kind}"] = 1
    for start, end, role in line.marks:
        values[f"class:{role}"] = (end - start) / len(line.text)
    return values


@lru_cache(maxsize=1024)
def _scaled(count: int) -> float:
    return log1p(min(max(count, 0), 30)) / 2


@lru_cache(maxsize=4096)
def _columns_of_target(href: str) -> list[int]:
    return [column for column, pattern in _TARGET_PATTERNS if pattern.search(href)]


@lru_cache(maxsize=4096)
def _columns_of_names(names: str) -> list[int]:
    return [column for column, pattern in _NAME_PATTERNS if pattern.search(names)]
