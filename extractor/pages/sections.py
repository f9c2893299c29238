"""The headings of a page, and what they say about the entries below them."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from extractor.pages.boundaries import Structure
from extractor.pages.dom.lines import Box
from extractor.pages.keywords import OTHER_KINDS, STATUSES, TYPES, Keywords
from extractor.pages.parts import Kind, Part
from extractor.pages.shapes import YEAR
from extractor.pages.signs import Sign

_WORK_KEYS = frozenset({"works", *TYPES, *STATUSES})
PRINTED_KEYS = _WORK_KEYS - {"conference", "thesis", *STATUSES}
"""Words for what is surely printed: conferences and theses may also be attended and supervised."""
# Headings that are only set in bold rank below all real ones.
BOLD_LEVEL = 7
ENUMERATOR = re.compile(r"^(?:[IVX]{1,4}|[A-Ha-h])[.)] ")
_LONGEST_HEADING = 120
_MAX_UNKNOWN_WORDS = 6
_MAX_DEPTH = 12


class Topic(Enum):
    """What a heading announces."""

    PUBLICATIONS = auto()
    WORKS = auto()
    OTHER_KIND = auto()
    READINGS = auto()
    REFERENCES = auto()
    COURSE = auto()
    UNRELATED = auto()
    YEAR = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Heading:
    """It holds from line `start` up to `end`, unless another heading takes over.

    The page's title stands before all lines.
    """

    text: str
    topic: Topic
    level: int
    end: float = float("inf")
    start: int = -1


@lru_cache(maxsize=4096)
def topic_of(text: str, keywords: Keywords) -> Topic:
    # "Articles (* marks a supervised student)"
    keys, unknown = keywords.headings.read(text[:300].partition(" (")[0])
    if keys <= {"filler"}:
        keys, unknown = keywords.headings.read(text[:300])
    if "publications" in keys and "readings" not in keys and unknown <= 2 * _MAX_UNKNOWN_WORDS:
        return Topic.PUBLICATIONS
    if unknown > _MAX_UNKNOWN_WORDS:
        return Topic.UNKNOWN
    if "readings" in keys:
        return Topic.READINGS
    if "supervised" in keys and "book" in keys:
        return Topic.READINGS
    if "supervised" in keys or ("thesis" in keys and keys & {"unrelated", "course"}):
        return Topic.OTHER_KIND
    if keys & PRINTED_KEYS and not (keys >= {"course", "book"} and "works" not in keys):
        # "Journal reviewing", "Articles in the press"
        return Topic.UNRELATED if "unrelated" in keys and "works" not in keys else Topic.WORKS
    if not keys.isdisjoint(OTHER_KINDS):
        return Topic.OTHER_KIND
    for key, topic in (
        ("references", Topic.REFERENCES),
        ("course", Topic.COURSE),
        ("unrelated", Topic.UNRELATED),
    ):
        if key in keys:
            return topic
    if keys & _WORK_KEYS:
        return Topic.WORKS
    return Topic.YEAR if YEAR.search(text) and unknown <= 1 else Topic.UNKNOWN


def is_lead_in(text: str, keywords: Keywords) -> bool:
    """A sentence such as "The data were published in:" speaks only of what follows at once."""
    return text.endswith((":", "：")) and keywords.headings.read(text).unknown > 2


def other_kind(text: str, keywords: Keywords) -> str:
    """The kind that a heading of the topic OTHER_KIND announces."""
    keys = keywords.headings.read(text).keys
    return next((kind for kind in OTHER_KINDS if kind in keys), "supervised")


def sure_headings(parts: list[Part], structure: Structure, keywords: Keywords) -> set[Part]:
    """The lines that head a section. Other `h2` or `h3` lines may yet be titles of entries."""
    years = Counter(part.line.text for part in parts if part.kind is Kind.YEAR)
    years_are_fields = sum(years.values()) > 1.5 * len(years) or _years_close_entries(parts)
    found = set()
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        if part.kind is Kind.SOURCE or len(part.line.text) > _LONGEST_HEADING:
            continue
        if part.kind is Kind.YEAR:
            if _is_year_heading(part, structure, years_are_fields):
                found.add(part)
        elif _is_keyword_heading(part, following, structure, keywords):
            found.add(part)
    found -= _labels(parts, found)
    found |= _like_known_headings(parts, found)
    looks = {_look(part) for part in found if part.kind is not Kind.YEAR and "b" in part.lead}
    return found | {
        part
        for part in parts
        if part.kind is Kind.TEXT
        and part.words <= 4
        and _look(part) in looks
        and not (part.names or part.dated or structure.item_around(part.line.box))
    }


def _years_close_entries(parts: list[Part]) -> bool:
    """Names come just before the first year, and no entry follows the last."""
    years = [n for n, part in enumerate(parts) if part.kind is Kind.YEAR]
    if len(years) < 3 or any(n + 1 == following for n, following in pairwise(years)):
        return False
    before, after = parts[max(years[0] - 2, 0) : years[0]], parts[years[-1] + 1 : years[-1] + 4]
    is_signed = any(part.names is Sign.SURE and not part.line.box.heading for part in before)
    return is_signed and not any(part.title is Sign.SURE or part.names for part in after)


def _labels(parts: list[Part], headings: set[Part]) -> set[Part]:
    """A "Talk" or "Code" that recurs with no year or real heading between labels single entries."""
    seen: dict[str, list[Part]] = defaultdict(list)
    labels: set[Part] = set()
    for part in filter(headings.__contains__, parts):
        if part.line.box.heading or part.dated:
            seen.clear()
        elif len(same := seen[part.line.text]) > 0:
            labels.update((same[0], part))
        else:
            same.append(part)
    return labels


def _like_known_headings(parts: list[Part], known: set[Part]) -> set[Part]:
    """Where many `h3` head sections, the other short ones do so too."""
    elements = [part for part in parts if part.line.box.heading and part.kind is Kind.TEXT]
    total = Counter(part.line.box.shape for part in elements)
    sure = Counter(part.line.box.shape for part in elements if part in known)
    return {
        part
        for part in elements
        if 3 * sure[part.line.box.shape] >= total[part.line.box.shape]
        and sure[part.line.box.shape] > 1
        and part.words <= 7
        and not part.line.anchors
    }


def _is_alone(part: Part) -> bool:
    return part.line.box.end - part.line.box.first == 1


def _stands_between_blocks(part: Part) -> bool:
    """As the button of an accordion does, which is in no block of its own."""
    blocks = part.line.box.children
    position = bisect_right(blocks, part.index, key=attrgetter("first"))
    if position == len(blocks) or blocks[position].first != part.index + 1:
        return False
    return position > 0 and blocks[position - 1].end == part.index


def _look(part: Part) -> tuple[object, ...]:
    line = part.line
    return line.box.shape, part.lead, _is_alone(part), line.gap > 1, line.share("bold") > 0.9


def _is_year_heading(part: Part, structure: Structure, years_are_fields: bool) -> bool:
    line = part.line
    item = structure.item_around(line.box)
    if item and item.end - item.first > 1:
        return item.first == part.index and not years_are_fields
    if line.box.heading:
        return True
    follows_a_break = line.gap == 1 and line.box.first < part.index and not line.spans
    return not (years_are_fields or follows_a_break)


def _is_keyword_heading(
    part: Part, following: Part | None, structure: Structure, keywords: Keywords
) -> bool:
    line = part.line
    is_count = part.kind is Kind.NOTE and line.text[-1:].isdigit()
    if part.words > 12 or not line.text or is_count:
        return False
    text = ENUMERATOR.sub("", line.text)
    topic = topic_of(text, keywords)
    if topic is Topic.UNKNOWN or following is None:
        return False
    unknown = keywords.headings.read(text).unknown
    item = structure.item_around(line.box)
    is_inside_item = item is not None and item.first < part.index
    if line.box.heading:
        if unknown > 1 and line.share("link") > 0.9:
            # A headline such as "New publication on dunes" leads to a piece of news.
            return False
        return (not unknown and not is_inside_item) or (topic is Topic.PUBLICATIONS and unknown < 4)
    if (
        topic is Topic.PUBLICATIONS
        and not (unknown or line.anchors or part.label)
        and "b" in part.lead
    ):
        return True
    # "V. Talks" and "M.S. Theses" have the shape of a name.
    is_person = part.names is Sign.SURE and unknown > 0
    if is_inside_item or line.share("link") > 0.5 or is_person:
        return False
    if following.kind is Kind.BUTTONS and part.kind is Kind.BUTTONS and line.gap < 2:
        return False
    if item and item.end - item.first > 1 and topic is not Topic.PUBLICATIONS:
        return line.text.endswith(":") and not unknown
    return _stands_as_heading(part, topic, unknown) or (
        not (unknown or part.dated) and _stands_between_blocks(part)
    )


def _stands_as_heading(part: Part, topic: Topic, unknown: int) -> bool:
    line, text = part.line, part.line.text
    is_stressed = line.share("bold") > 0.8 or text.isupper() or line.role() == "title"
    is_stressed = is_stressed or line.box.tag in ("summary", "th", "caption", "legend")
    if topic is Topic.YEAR and unknown:
        # "CONF 2020" in bold is a venue.
        return text.endswith(":")
    if part.dated and topic not in (Topic.YEAR, Topic.PUBLICATIONS):
        return is_stressed and not unknown and topic is not Topic.WORKS
    if text.endswith((":", "：")):
        return unknown <= 5 and part.kind is not Kind.BUTTONS
    if is_stressed:
        return unknown <= (3 if topic is Topic.PUBLICATIONS else 0 if part.words > 3 else 1)
    is_apart = line.gap > 1 or line.box.first == part.index
    is_plain_word = (
        (part.kind is Kind.TEXT or line.gap > 1 or _is_alone(part))
        and not text.endswith(".")
        and line.box.tag != "li"
    )
    return is_apart and is_plain_word and not unknown and topic is not Topic.YEAR


class Outline:
    """The headings in force, as a page is read from top to bottom."""

    def __init__(self, keywords: Keywords) -> None:
        self._keywords = keywords
        self._stack: list[Heading] = []

    def at(self, index: int) -> Sequence[Heading]:
        self._stack = [heading for heading in self._stack if heading.end > index]
        return tuple(self._stack)

    def add(self, part: Part) -> None:
        text = ENUMERATOR.sub("", part.line.text.strip("#¶ "))
        topic = topic_of(text, self._keywords)
        level = part.line.box.heading or BOLD_LEVEL
        is_boundless = level == 1 or (
            topic is Topic.PUBLICATIONS and not is_lead_in(text, self._keywords)
        )
        end = float("inf") if is_boundless else _reach(part)
        self.enter(Heading(text, topic, level, end, part.index), part.index)

    def enter(self, heading: Heading, index: int) -> None:
        topic, level = heading.topic, heading.level
        stack = list(self.at(index))
        same_kind = [n for n, old in enumerate(stack) if (old.topic, old.level) == (topic, level)]
        if topic is Topic.YEAR:
            # A year subdivides its section, whatever size it is set in.
            del stack[same_kind[0] if same_kind else len(stack) :]
            stack = [old for old in stack if old.topic is not Topic.YEAR]
        else:
            while stack and _is_ended(stack, topic, level):
                stack.pop()
        self._stack = [*stack[-_MAX_DEPTH:], heading]


def _is_ended(stack: list[Heading], topic: Topic, level: int) -> bool:
    last = stack[-1]
    if last.level == level and topic is Topic.WORKS and last.topic is Topic.PUBLICATIONS:
        return False
    if last.topic is Topic.YEAR:
        is_bold_year = last.level == level == BOLD_LEVEL and topic is Topic.WORKS
        outer_ends = any(old.level >= level and old.topic is not Topic.YEAR for old in stack)
        return outer_ends or (last.level >= level and not is_bold_year)
    return last.level >= level


def _reach(part: Part) -> float:
    """A heading in a sidebar or a column says nothing about what follows that box."""
    box: Box | None = part.line.box
    while box and box.end - part.index <= 3:
        box = box.parent
    if box and box.tag == "td" and part.line.box.heading:
        return float("inf")
    return box.end if box and box.tag not in ("p", "tr") else float("inf")
