"""The headings of a page, and which of them stand above each line."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from citation_styles.text.dates import YEAR
from extractor.pages.dom.lines import Box, Line
from extractor.pages.features.text import (
    HEADING_KEYS,
    LONGEST_HEADING,
    ONLY_YEARS,
    heading_text,
    read_text,
)
from extractor.pages.keywords import STATUSES, TYPES, Keywords
from extractor.pages.links import page_name

TITLE_SEPARATOR = re.compile(r" [-–—~/<>»«:]+ |[|·•｜()（）]|::|: ")
# Headings that are only set apart rank below all real ones.
PLAIN_LEVEL = 7
WORK_KEYS = frozenset({"works", *TYPES, *STATUSES})

_TELLING = frozenset(HEADING_KEYS)
_STRESSED_TAGS = frozenset({"summary", "th", "caption", "legend"})
_CURRENT_ITEM = re.compile(r"active|current|selected")
_PAGE_END = 1 << 30
_LARGEST_ITEM = 10
_MAX_DEPTH = 8


class Heading(NamedTuple):
    """It holds from line `start` up to `end`, unless another heading takes over.

    `keys` are those of its keywords, and `unknown` counts its other words.
    """

    text: str
    keys: frozenset[str]
    unknown: int
    level: int = 0
    start: int = -1
    end: int = _PAGE_END

    @property
    def is_year(self) -> bool:
        return not self.keys and self.unknown <= 1 and bool(YEAR.search(self.text))


def as_heading(text: str, keywords: Keywords) -> Heading:
    keys, unknown = read_text(text, keywords).as_heading
    is_telling = unknown <= (12 if "publications" in keys else 5)
    return Heading(heading_text(text), keys & _TELLING if is_telling else frozenset(), unknown)


def page_heading(title: str, url: str, lines: Sequence[Line], keywords: Keywords) -> Heading:
    """What the title, the first heading, the address or the menu's current item announce."""
    top = next((line.text for line in lines if line.box.heading and not line.box.chrome), "")
    current = [
        line.text
        for line in lines
        if line.box.tag == "li" and len(line.text) < 30 and _CURRENT_ITEM.search(line.box.names)
    ]
    for text in (*TITLE_SEPARATOR.split(title[:300]), top, page_name(url), *current):
        heading = as_heading(text, keywords)
        if "publications" in heading.keys:
            return heading
        is_institution = heading.keys and "group" in keywords.people.read(text).keys
        # Many sites head every page with "Contents".
        if heading.keys - {"contents"} and heading.unknown <= 4 and not is_institution:
            return heading
    return as_heading("", keywords)


def find_headings(
    lines: Sequence[Line], keywords: Keywords, in_entries: Collection[int] = ()
) -> list[Heading]:
    """Until the lines `in_entries` are known, their titles may pass for headings."""
    headings = _panel_headings(lines, keywords)
    for index, line in enumerate(lines):
        if line.box.chrome or index in in_entries or not 0 < len(line.text) <= LONGEST_HEADING:
            continue
        if not line.box.heading and line.share("link") > 0.5:
            continue
        heading = as_heading(line.text, keywords)
        item = _item_around(line.box)
        if line.box.heading or (_is_set_apart(line, heading) and (not item or item.first == index)):
            is_boundless = line.box.heading == 1 or (
                "publications" in heading.keys and heading.unknown <= 2
            )
            end = _PAGE_END if is_boundless else _reach(line, index, item)
            level = line.box.heading or PLAIN_LEVEL
            headings.append(heading._replace(level=level, start=index, end=end))
    return sorted(headings, key=lambda heading: heading.start)


def headings_above(headings: Sequence[Heading], count: int) -> list[tuple[Heading, ...]]:
    """For each of `count` lines, from the outermost inwards."""
    waiting = list(reversed(headings))
    stack: tuple[Heading, ...] = ()
    above, next_end = [], _PAGE_END
    for index in range(count):
        while next_end <= index or (waiting and waiting[-1].start <= index):
            stack = tuple(heading for heading in stack if heading.end > index)
            if waiting and waiting[-1].start <= index:
                stack = _entered(list(stack), waiting.pop())
            next_end = min((heading.end for heading in stack), default=_PAGE_END)
        above.append(stack)
    return above


def _entered(stack: list[Heading], new: Heading) -> tuple[Heading, ...]:
    if new.is_year:
        # A year subdivides its section, whatever size it is set in.
        peers = (n for n, old in enumerate(stack) if old.is_year and old.level == new.level)
        stack = [old for old in stack[: next(peers, len(stack))] if not old.is_year]
    else:
        while stack and _is_ended(stack, new):
            stack.pop()
    return (*stack[-_MAX_DEPTH:], new)


def _is_ended(stack: list[Heading], new: Heading) -> bool:
    last = stack[-1]
    if last.is_year:
        outer_ends = any(old.level >= new.level and not old.is_year for old in stack)
        return outer_ends or (last.level >= new.level and last.level != PLAIN_LEVEL)
    if last.level == new.level and "publications" in last.keys:
        return not new.keys & WORK_KEYS or "publications" in new.keys
    return last.level >= new.level


def _is_set_apart(line: Line, heading: Heading) -> bool:
    text, box = line.text, line.box
    if ONLY_YEARS.fullmatch(text):
        return True
    if text.endswith((":", "：")):
        return bool(heading.keys or heading.is_year)
    is_apart = box.end - box.first == 1 or line.gap > 1
    if line.share("bold") > 0.8 or text.isupper() or box.tag in _STRESSED_TAGS:
        if not heading.keys:
            return is_apart and heading.unknown <= 3 and text.replace(" ", "").isalpha()
        return heading.unknown <= (4 if "publications" in heading.keys else 2)
    is_plain = bool(heading.keys) and not heading.unknown and not text.endswith(".")
    return is_plain and line.gap != 1 and not (box.tag == "li" and is_apart)


def _item_around(inner: Box) -> Box | None:
    """The list item, row or card of a few lines that a box lies in."""
    box: Box | None = inner
    while box and box.end - box.first <= _LARGEST_ITEM:
        if box.end - box.first > 1 and (box.tag in ("li", "tr") or box.peers >= 3):
            return box
        box = box.parent
    return None


def _reach(line: Line, index: int, item: Box | None) -> int:
    """A heading in a card, a sidebar or a column says nothing about what follows that box."""
    box: Box | None = item or line.box
    while box and box.end - index <= (1 if item else 3):
        box = box.parent
    is_open = not box or box.tag in ("p", "tr") or (box.tag == "td" and line.box.heading)
    return _PAGE_END if is_open or not box else box.end


def _panel_headings(lines: Sequence[Line], keywords: Keywords) -> list[Heading]:
    """The link that opens a tab or an accordion heads its panel."""
    labels = {
        href[1:]: line.text[start:end]
        for line in lines
        for start, end, href, _ in line.anchors
        if href.startswith("#") and href[1:] and end - start < LONGEST_HEADING
    }
    # A "Talk" beside each entry is no heading.
    uses = Counter(labels.values())
    headings = []
    for index, line in enumerate(lines) if labels else ():
        box: Box | None = line.box
        while box and box.first == index:
            label = labels.get(box.names.rpartition(" ")[2])
            tab = label and uses[label] == 1 and as_heading(label, keywords)
            if tab and tab.keys and not tab.unknown:
                headings.append(tab._replace(level=PLAIN_LEVEL, start=index, end=box.end))
            box = box.parent
    return headings
