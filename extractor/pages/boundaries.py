"""How strongly the markup between two lines suggests that a new entry begins."""

from collections import Counter
from collections.abc import Hashable
from itertools import accumulate, groupby
from typing import NamedTuple

from extractor.pages.dom.lines import Box
from extractor.pages.parts import Kind, Part
from extractor.pages.signs import Sign

_ITEM_TAGS = frozenset({"li", "tr", "article", "details"})
_OPENING_WEIGHTS = {"li": 2.5, "article": 2.5, "dt": 1.5, "tr": 1.0, "dd": -1.5, "td": -1.5}
_LIST_TAGS = frozenset({"ul", "ol", "dl", "table", "tbody"})
_MAX_ITEM_LINES = 14
_LARGE_BOX_LINES = 10
_MAX_FIELDS = 6
_MAX_CLIMB = 40


class Boundary(NamedTuple):
    """`weight` is above zero for a cut. Boundaries that look alike share their `signatures`:
    one for the markup, and one for the kind of text that follows.
    """

    weight: float
    signatures: tuple[Hashable, Hashable]

    def plus(self, weight: float) -> "Boundary":
        return self._replace(weight=self.weight + weight)


class Structure:
    """What the boxes of a page hold, in terms of its parts."""

    def __init__(self, parts: list[Part]) -> None:
        def running(values: list[bool]) -> list[int]:
            return list(accumulate(values, initial=0))

        def fresh(part: Part, sign: Sign) -> bool:
            return part.kind is Kind.TEXT and sign is Sign.SURE and not part.restates

        self._texts = running([part.kind in (Kind.TEXT, Kind.YEAR) for part in parts])
        self._titles = running([fresh(part, part.title) for part in parts])
        self._names = running([fresh(part, part.names) for part in parts])
        self._dates = running([part.dated and not part.restates for part in parts])
        self._shapes: dict[Box, Counter[str]] = {}
        self._parts = parts
        self._known_items: dict[Box, bool] = {}
        self._items: dict[Box, Box | None] = {}

    def boundary(self, before: Part, after: Part) -> Boundary:
        closed, opened, around = _boxes_between(before, after)
        weight = self._weight_of_boxes(closed, opened, around, after) + _weight_of_text(
            before, after
        )
        line = after.line
        signature = (
            opened[-1].shape if opened else "",
            opened[0].shape if opened else line.box.shape,
            min(line.gap, 2),
            after.lead if after.names is not Sign.SURE else "names",
            after.numbered,
            after.kind is Kind.TEXT,
            after.title is Sign.SURE and not after.dated,
        )
        content = tuple(
            (part.kind, bool(part.names), bool(part.title), part.dated) for part in (before, after)
        )
        return Boundary(weight, (signature, content))

    def item_around(self, box: Box | None) -> Box | None:
        """The card, row or list item around `box` that seems to hold a single entry."""
        if box is None or self._count(self._texts, box) > _MAX_ITEM_LINES:
            return None
        if box not in self._items:
            found, current = None, box
            for _ in range(_MAX_CLIMB):
                if self._is_item(current):
                    found = current
                if not current.parent or self._count(self._texts, current.parent) > _MAX_ITEM_LINES:
                    break
                current = current.parent
            self._items[box] = found
        return self._items[box]

    def _weight_of_boxes(
        self, closed: list[Box], opened: list[Box], around: Box | None, after: Part
    ) -> float:
        whole_before = bool(closed) and self._is_whole(closed[-1])
        whole_after = bool(opened) and self._is_whole(opened[-1])
        if whole_before and whole_after and closed[-1].shape == opened[-1].shape:
            lines = [self._count(self._texts, box) for box in (closed[-1], opened[-1])]
            if max(lines) > 1 or after.names or opened[-1].tag == "li":
                return 3.0
        gap = after.line.gap
        if item := self.item_around(around):
            is_card = item.tag in _ITEM_TAGS or (self._twins(item) > 1 and item.tag != "p")
            if is_card:
                return -4.5 if around and around.tag == "tr" else -3.5
            return 0.5 if gap > 1 and not (closed or opened) else -2.0
        is_appendage = after.kind in (Kind.BUTTONS, Kind.PROSE, Kind.NOTE, Kind.SOURCE)
        opens_entry = bool(opened and self._count(self._titles, opened[-1]))
        if is_appendage and not (opens_entry and (after.words < 3 or self.item_around(opened[-1]))):
            return 1.0 if any(box.tag in _LIST_TAGS for box in closed[-1:]) else -0.3
        if not closed and not opened:
            return 1.2 if gap > 1 else -0.5
        return self._weight_of_blocks(closed, opened, after)

    def _weight_of_blocks(self, closed: list[Box], opened: list[Box], after: Part) -> float:
        heading_before, heading_after = closed[0].heading if closed else 0, after.line.box.heading
        outer = next((box for box in reversed(opened) if box.tag not in _LIST_TAGS), None)
        if outer and outer.tag == "li" and self._lists_fields(outer.parent):
            return -1.0
        is_next_item = outer and outer.tag == "li" and closed and closed[-1].tag == "li"
        if is_next_item and after.line.share("link") > 0.9:
            return 4.0
        if (
            heading_before
            and opened
            and opened[-1].tag in _LIST_TAGS
            and self._is_whole(opened[-1])
        ):
            return 4.0
        weight = 0.2 + 0.8 * (after.line.gap > 0) + 0.4 * (after.line.gap > 1)
        if outer:
            weight += _OPENING_WEIGHTS.get(outer.tag, 0.0)
            weight += bool(heading_after and after.title and not 0 < heading_before < heading_after)
        for box in (*closed[-1:], *opened[-1:]):
            lines = self._count(self._texts, box)
            weight += 2.0 if lines > _LARGE_BOX_LINES else lines > 1 and self._is_whole(box)
        return weight

    def _lists_fields(self, box: Box | None) -> bool:
        """A short list whose items are the authors and the venue of the title above it."""
        if box is None or box.end - box.first > _MAX_FIELDS or self._count(self._dates, box) > 1:
            return False
        inside = self._parts[box.first : box.end]
        return bool(inside[0].names or inside[0].venue) and not any(
            part.title is Sign.SURE and (part.names or part is inside[0]) for part in inside
        )

    def _is_whole(self, box: Box) -> bool:
        """It holds all that an entry needs."""
        details = self._count(self._names, box) + self._count(self._dates, box)
        return bool(details and self._count(self._titles, box))

    def _is_item(self, box: Box) -> bool:
        if box not in self._known_items:
            self._known_items[box] = self._holds_one_entry(box) and (
                box.tag == "li" or self._twins(box) > 0
            )
        return self._known_items[box]

    def _holds_one_entry(self, box: Box) -> bool:
        """In a box with several entries, the look of the first title or reference recurs."""
        if box.parent is None or box.tag in _LIST_TAGS - {"table"}:
            return False
        if not (box.tag in _ITEM_TAGS or self._is_whole(box)):
            return False
        inside = self._parts[box.first : box.end]
        texts = [part for part in inside if part.kind is Kind.TEXT and not part.restates]
        titled = [part for part in texts if part.title is Sign.SURE]
        if sum(part.names is Sign.SURE and part.dated for part in titled) > 1:
            return False
        looks = [look for look, _ in groupby(texts, _look_of)]
        if not titled:
            return True
        first = titled[0]
        if (
            first.dated
            and first.line.box.tag != "td"
            and sum(_look_of(part) == _look_of(first) for part in titled) > 1
        ):
            return False
        is_distinct = bool(first.lead or first.line.box.heading or first.line.marks)
        if looks.count(_look_of(first)) > 1 and (is_distinct or self._count(self._names, box) > 1):
            return False
        return box.tag in _ITEM_TAGS or min(self._count(self._names, box), len(titled)) < 3

    def _twins(self, box: Box) -> int:
        """How many other boxes of this shape stand beside it."""
        if box.parent is None:
            return 0
        if box.parent not in self._shapes:
            self._shapes[box.parent] = Counter(child.shape for child in box.parent.children)
        return self._shapes[box.parent][box.shape] - 1

    @staticmethod
    def _count(sums: list[int], box: Box) -> int:
        return sums[box.end] - sums[box.first]


def _look_of(part: Part) -> Hashable:
    return part.line.box.shape, part.lead, part.title, bool(part.names), part.dated


def _boxes_between(before: Part, after: Part) -> tuple[list[Box], list[Box], Box | None]:
    """The boxes that end and that begin between two lines, from the inside; and the one around."""
    closed, opened = [], []
    box: Box | None = before.line.box
    while box and box.end <= after.index:
        closed.append(box)
        box = box.parent
    box = after.line.box
    while box and box.first > before.index:
        opened.append(box)
        box = box.parent
    return closed, opened, box


def _weight_of_text(before: Part, after: Part) -> float:
    weight = 0.0
    if after.kind is Kind.MARKER and any(map(str.isdigit, after.line.text)):
        weight += 0.5
    elif after.numbered:
        weight += 2.5
    elif after.kind is Kind.TEXT and after.line.text[0].islower():
        weight -= 1.0
    if (
        all(part.dated and (part.names or part.title) for part in (before, after))
        and not after.restates
    ):
        weight += 1.5
    if before.kind is Kind.MARKER:
        weight -= 1.5
    elif before.kind is Kind.TEXT:
        if before.line.text.endswith((",", "，", " and", "&", "-")):
            weight -= 1.5
    elif before.kind is not Kind.YEAR and after.kind is Kind.TEXT:
        weight += 0.5
    return weight - 4.0 * after.restates
