"""Which candidates in a section of publications are its entries."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from extractor.pages.candidates import IN_PRINT, Candidate, Strength
from extractor.pages.keywords import STATUSES, TYPES, Keywords
from extractor.pages.parts import MIN_LIST
from extractor.pages.sections import Heading, Topic
from extractor.pages.signs import Sign

_REMARKED_KINDS = {
    "shown": "poster",
    "spoken": "talk",
    "patented": "patent",
    "programmed": "software",
}
_CLAUSE = re.compile(r"[^.,;:()\[\]“”„\"]+")
_ASIDE = re.compile(r"\([^()]*\)")
_JOURNAL_PAGES = re.compile(r"\d[:,] ?\d{1,4}[-–]\d{1,4}\b|Journal|pp\. ?\d")
_POSTCODE = re.compile(r"(?<![\d.:/])\d{5} [A-ZÄÖÜ][a-zäöü]{2}|, [A-Z]{2} \d{5}\b")
_LONGEST_REMARK_WORDS = 7
_MIN_HABIT = 5
_MIN_SIGNED_LIST = 6


class _List(NamedTuple):
    """What holds for a whole section. In a signed one, nearly all entries name their authors."""

    is_announced: bool
    is_long: bool
    is_signed: bool
    is_single: bool


class _Peers:
    """The candidates that sit in elements of one shape."""

    def __init__(self, members: list[Candidate]) -> None:
        self.members = members
        self.references = [item for item in members if item.strength >= Strength.PARTIAL]
        self.is_published = any(item.is_dated or item.links_to_work for item in self.references)
        self.are_cited = any(item.has_names or item.is_printed for item in self.references)
        stressed = sum(item.opens_stressed for item in self.references)
        self.open_stressed = stressed >= max(_MIN_HABIT, 0.7 * len(self.references))
        firsts = (item.reference[0] for item in self.references)
        named = sum(bool(first.names) and not first.has_coauthors for first in firsts)
        self.open_named = named >= max(_MIN_HABIT, 0.8 * len(self.references))

    @cached_property
    def look_published(self) -> bool:
        return sum(item.looks_published for item in self.references) >= 0.4 * len(self.references)

    def open_like(self, candidate: Candidate) -> bool:
        if self.open_stressed:
            return candidate.opens_stressed
        return not self.open_named or bool(candidate.reference[0].names) or candidate.is_printed


def pick(
    members: list[Candidate], keywords: Keywords, reason: str, kind: str, *, is_announced: bool
) -> None:
    """Record the verdict on each member. `is_announced` says that a heading promises a list."""
    by_look: dict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in members:
        subject = None if is_announced else _innermost_heading(candidate)
        by_look[candidate.look, subject].append(candidate)
    groups = [_Peers(group) for group in by_look.values()]
    has_list = any(len(peers.references) >= MIN_LIST for peers in groups)
    references = [item for peers in groups for item in peers.references]
    named = sum(item.has_names for item in references)
    is_signed = named >= max(_MIN_SIGNED_LIST, 0.8 * len(references))
    whole = _List(is_announced, has_list, is_signed, is_single=len(references) == 1)
    for peers in groups:
        for candidate in peers.members:
            objection = _objection(candidate, peers, whole, keywords, is_publication=not kind)
            candidate.taken, candidate.reason = not objection, objection or reason
            if candidate.taken:
                candidate.kind = kind or _remarked_kind(candidate.text, keywords)


def _objection(
    candidate: Candidate, peers: _Peers, whole: _List, keywords: Keywords, *, is_publication: bool
) -> str:
    if candidate.strength < Strength.PARTIAL:
        if whole.is_announced and _is_listed_title(candidate, peers, keywords):
            return ""
        return "it has only a title" if candidate.strength else "it has no title"
    is_cited = (candidate.is_dated and len(peers.references) >= MIN_LIST) or candidate.is_printed
    if not is_cited and _POSTCODE.search(candidate.text):
        return "it is an address"
    if whole.is_single and not (candidate.links_to_work or _is_expected(candidate, keywords)):
        return "it stands alone, without a date"
    if whole.is_long and _is_aside(candidate, peers) and not _has_status(candidate, keywords):
        return "it has no date, and is set unlike the list"
    if whole.is_long and _speaks_of_list(candidate, peers, keywords):
        return "it speaks of the list"
    is_expected = (
        whole.is_announced or _is_under_a_type(candidate, keywords) or peers.look_published
    )
    if is_publication and not (is_expected or _has_status(candidate, keywords)):
        return "no heading announces it, and its neighbours do not look published"
    is_placed = candidate.is_dated or peers.is_published or whole.is_announced
    if candidate.strength is Strength.FULL and is_placed:
        return ""
    is_listed = whole.is_announced and (
        _is_item(candidate)
        or (_fills_a_box(candidate) and (peers.are_cited or _is_under_a_type(candidate, keywords)))
    )
    if whole.is_signed and not (candidate.has_names or candidate.is_printed or is_listed):
        return "it names nobody, unlike the other entries"
    return _against_partial(candidate, peers, keywords, whole)


def _speaks_of_list(candidate: Candidate, peers: _Peers, keywords: Keywords) -> bool:
    """As "All publications of A. Ash (2023)" does."""
    if len(peers.references) >= MIN_LIST or candidate.is_printed:
        return False
    keys, unknown = keywords.headings.read(candidate.text)
    return "publications" in keys and unknown <= 12 and not candidate.names_a_venue


def _is_expected(candidate: Candidate, keywords: Keywords) -> bool:
    """Its date, its place in a list or its heading suggests a work."""
    if candidate.is_dated or candidate.is_printed or _is_item(candidate):
        return True
    return _has_status(candidate, keywords) or _is_under_a_type(candidate, keywords)


def _has_status(candidate: Candidate, keywords: Keywords) -> bool:
    """ "Submitted" or "in press", in the entry or its heading, stands in for a date."""
    texts = (candidate.text, *(heading.text for heading in candidate.headings[-1:]))
    return any(
        not keywords.headings.read(text).keys.isdisjoint((*STATUSES, "preprint", "report"))
        for text in texts
    )


def _is_aside(candidate: Candidate, peers: _Peers) -> bool:
    """An address or a profile in a sidebar, whose few lines hold names and an institution."""
    is_sparse = len(peers.references) <= 2 and len(candidate.reference) > 1
    has_date = (
        any(part.dated for item in peers.references for part in item.reference)
        if is_sparse
        else True
    )
    return not (has_date or candidate.links_to_work or _is_item(candidate))


def _against_partial(candidate: Candidate, peers: _Peers, keywords: Keywords, whole: _List) -> str:
    is_announced, has_list = whole.is_announced, whole.is_long
    first = candidate.reference[0]
    has_names = candidate.has_names
    is_usual = peers.open_like(candidate)
    is_item = _is_item(candidate) and len(peers.references) >= MIN_LIST
    has_title = any(part.title is Sign.SURE for part in candidate.reference)
    is_whole = candidate.is_dated and (has_names or (has_title and _fills_a_box(candidate)))
    if not (is_usual or is_item or is_whole):
        return "it is incomplete, and begins unlike the other entries"
    is_short_entry = first.title and peers.is_published and _fills_a_box(candidate)
    if not (
        has_names or has_title or is_item or is_short_entry or (first.lead and peers.open_stressed)
    ):
        return "it names only a venue"
    is_stray = len(peers.references) == 1 and has_list and not candidate.links_to_work
    if is_stray and len(candidate.reference) > 2 and not candidate.is_printed:
        return "it is incomplete, and set unlike the list"
    if not (is_announced or candidate.is_dated or candidate.links_to_work or first.has_coauthors):
        return "it is incomplete, and no heading announces it"
    if candidate.is_printed or _is_under_a_type(candidate, keywords):
        return ""
    if not (peers.is_published or candidate.links_to_work):
        is_signed = has_title and any(
            part.people for part in candidate.reference if part.names is Sign.SURE
        )
        is_listed = is_announced and is_signed and len(peers.references) >= MIN_LIST
        return "" if is_listed else "it has neither a date nor a link to a work"
    if is_stray:
        return "it is incomplete, and set unlike the list"
    if not is_announced and 2 * len(peers.references) < len(peers.members):
        return "it is incomplete, and stands among other text"
    return ""


def _is_item(candidate: Candidate) -> bool:
    return candidate.reference[0].numbered or _fills_a_box(candidate, ("li", "tr"))


def _fills_a_box(candidate: Candidate, tags: tuple[str, ...] = ("p", "div")) -> bool:
    first, last = candidate.parts[0], candidate.parts[-1]
    box = candidate.reference[0].line.box
    return any(
        around.tag in tags and around.first >= first.index and around.end <= last.index + 1
        for around in filter(None, (box, box.parent))
    )


def _is_listed_title(candidate: Candidate, peers: _Peers, keywords: Keywords) -> bool:
    """A bare title counts if it is set like the entries around it, or listed under "Books"."""
    first = candidate.reference[0]
    line = first.line
    is_marked = bool(line.box.heading) or line.role() == "title"
    is_item = is_marked or line.box.tag == "li" or first.numbered or line.text[0] in '"“„«'
    is_item = is_item or ("b" in first.lead and _has_status(candidate, keywords))
    is_dated_item = first.dated and first.words > 3 and (is_item or _fills_a_box(candidate))
    if not (is_item or is_dated_item) or line.text.endswith(":") or first.words < 2:
        return False
    if len(peers.references) >= max(2, (0.3 if is_dated_item else 0.6) * len(peers.members)):
        is_usual = peers.open_like(candidate) or first.words > 10
        return is_usual and (first.title is Sign.SURE or is_marked or is_dated_item)
    titles = [item for item in peers.members if item.reference[0].title is Sign.SURE]
    is_list = len(titles) >= max(2, 0.7 * len(peers.members)) and first.title is Sign.SURE
    return is_list and _is_under_a_type(candidate, keywords)


def _innermost_heading(candidate: Candidate) -> Heading | None:
    headings = (
        heading for heading in reversed(candidate.headings) if heading.topic is not Topic.YEAR
    )
    return next(headings, None)


def _is_under_a_type(candidate: Candidate, keywords: Keywords) -> bool:
    heading = _innermost_heading(candidate)
    if heading is None or heading.topic not in (Topic.WORKS, Topic.PUBLICATIONS):
        return False
    return not keywords.headings.read(heading.text).keys.isdisjoint(TYPES)


def _remarked_kind(text: str, keywords: Keywords) -> str:
    """The kind that "Invited talk at …" or "US Patent 1,234" gives an entry."""
    if _JOURNAL_PAGES.search(text) or not keywords.kind_remarks.occur_in(text):
        return ""
    opening = keywords.remarks.read(" ".join(text.split(maxsplit=2)[:2])).keys
    if "spoken" in opening and not IN_PRINT.search(text):
        return "talk"
    # A remark in brackets says how a paper was presented.
    for clause in _CLAUSE.findall(_ASIDE.sub(" ", text)):
        keys, unknown = keywords.remarks.read(clause)
        for key in filter(keys.__contains__, _REMARKED_KINDS):
            if key == "patented" and unknown <= 2:
                return "patent"
            if key != "patented" and unknown <= _LONGEST_REMARK_WORDS and not IN_PRINT.search(text):
                return _REMARKED_KINDS[key]
    return ""
