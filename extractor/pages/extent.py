"""Where a page's lists end: sidebars and footers seldom say that they are none of them."""

from collections import Counter, defaultdict

from extractor.pages.candidates import IN_PRINT, Candidate, Strength
from extractor.pages.dom.lines import Box
from extractor.pages.parts import MIN_LIST
from extractor.pages.sections import Topic
from extractor.pages.signs import Sign

_LIST_TAGS = frozenset({"ul", "ol", "dl", "li", "dd", "table", "tbody", "p"})
_DIVIDING = (Topic.WORKS, Topic.YEAR)
_ANNOUNCING = (Topic.PUBLICATIONS, *_DIVIDING)


def leave_outliers(candidates: list[Candidate]) -> None:
    """Leave doubtful entries outside the element that holds the sure ones and their heading."""
    taken = [item for item in candidates if item.taken and not item.kind]
    counts = Counter(item.look for item in taken)
    if len(counts) < 2:
        return
    core = [item for item in taken if _is_sure(item)]
    [(commonest, count)] = counts.most_common(1)
    if count >= max(MIN_LIST, len(core)):
        core = [item for item in taken if item.look == commonest or _is_sure(item)]
    if not core:
        return
    looks, box = {item.look for item in core}, _box_around(core)
    for item in taken:
        is_inside = box.first <= item.reference[0].index < box.end
        if not (is_inside or item.look in looks or _has_heading_outside(item, box)):
            item.taken, item.reason = False, "it is incomplete, and stands outside the list"


def _is_sure(candidate: Candidate) -> bool:
    has_title = any(part.title is Sign.SURE for part in candidate.reference)
    is_full = has_title and candidate.strength is Strength.FULL
    is_placed = is_full and (candidate.names_a_venue or candidate.links_to_work)
    return (is_placed or candidate.is_printed) and candidate.is_dated


def _box_around(entries: list[Candidate]) -> Box:
    starts = [h.start for h in entries[0].headings if h.topic in _ANNOUNCING and h.start >= 0]
    first, last = min([entries[0].parts[0].index, *starts[-1:]]), entries[-1].reference[-1].index
    box = entries[0].reference[0].line.box
    # One entry says nothing about how far its list goes.
    is_lone = len(entries) == 1
    while box.parent and (
        box.first > first
        or box.end <= last
        or box.tag in _LIST_TAGS
        or (is_lone and box.end - box.first <= len(entries[0].parts))
    ):
        box = box.parent
    return box


def _has_heading_outside(candidate: Candidate, box: Box) -> bool:
    """A section of its own, beside the one in `box`."""
    is_before = candidate.reference[0].index < box.first
    return any(
        heading.topic in _ANNOUNCING
        and heading.start >= 0
        and (is_before or heading.start >= box.end)
        for heading in candidate.headings
    )


def leave_appended_lists(candidates: list[Candidate]) -> None:
    """Behind signed entries, a list without names, pages or papers is one of honours or duties."""
    taken = [item for item in candidates if item.taken and not item.kind]
    if sum(map(_is_signed, taken)) < max(MIN_LIST, len(taken) / 2):
        return
    lists: dict[Box | None, list[Candidate]] = defaultdict(list)
    for item in taken:
        box = item.reference[0].line.box
        if box.tag == "li" and not (item.headings and item.headings[-1].topic in _DIVIDING):
            lists[box.parent].append(item)
    for items in lists.values():
        cited = sum(_is_signed(item) or _is_located(item) or item.links_to_work for item in items)
        if len(items) > 1 and 3 * cited <= len(items):
            for item in items:
                item.taken, item.reason = False, "its list names nobody, unlike the others"


def _is_signed(candidate: Candidate) -> bool:
    return any(part.names is Sign.SURE and part.people for part in candidate.reference)


def _is_located(candidate: Candidate) -> bool:
    """Those who referee for a journal name it too, but give no pages."""
    return any(sign not in ("Journal", "Transactions") for sign in IN_PRINT.findall(candidate.text))
