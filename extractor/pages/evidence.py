"""What a list's own entries say about whether it is a publication list, and whose."""

import re
from collections import Counter

from citation_styles.text.folding import fold
from extractor.pages.candidates import Candidate, Strength
from extractor.pages.parts import MIN_LIST
from extractor.pages.sections import Heading, Topic
from extractor.pages.signs import Sign

# "3 May 2020", "May 3–5, 2020", "3.5.2020" or "2020/05/03".
_DAY = re.compile(
    r"\b[0-3]?\d(?:\.|th|st|nd|rd)?(?: [^\W\d]{3,9}\.?,? |, |[./][01]?\d[./] ?)(?:19|20)\d\d\b"
    r"|\b(?:19|20)\d\d[./-][01]?\d[./-][0-3]?\d\b"
)
_MIN_GROUP_LIST = 8
_MAX_OWN_THESES = 4


class Evidence:
    """The methods that return text give the reason for taking the list, or nothing."""

    def __init__(self, members: list[Candidate], owner: str) -> None:
        """`owner` is the folded family name of the page's owner, if it has one."""
        references = [item for item in members if item.strength >= Strength.PARTIAL]
        self._count = len(references)
        self._events = sum(map(_is_event, references))
        self._owner = owner
        self._printed = sum(item.is_dated and item.is_printed for item in references)
        published = [item for item in references if item.looks_published]
        if 2 * len({frozenset(_people(item)) for item in published}) <= len(published):
            # The posts of a blog have a date and the same few bylines.
            published = [item for item in published if item.names_a_venue or item.links_to_work]
        self._published = len(published)
        self._bylines = [people for item in references if (people := _people(item))]
        self._is_signed_or_dated = any(
            item.is_dated or any(part.names is Sign.SURE for part in item.reference)
            for item in published
        )
        self._cited = sum(
            item.strength is Strength.FULL and (item.is_printed or item.links_to_work)
            for item in published
        )
        self._people = Counter(person for people in self._bylines for person in people)
        self._owners_entries = sum(owner in _people(item) for item in published)
        self._unsigned = sum(not _people(item) for item in published)
        self._with_coauthors = sum(
            any(part.has_coauthors for part in item.reference) for item in published
        )

    def looks_scholarly(self, *, may_be_events: bool) -> bool:
        """For a heading such as "Articles", which a blog may have too, or "Conferences"."""
        if may_be_events and 2 * self._printed <= self._count:
            return False
        is_enough = 2 * self._published >= self._count or self._published >= MIN_LIST
        return is_enough and (self._published > 1 or self._printed > 0) and self._is_signed_or_dated

    def has_published_work(self) -> bool:
        return self._published > 0 and self._is_signed_or_dated

    def are_events(self) -> bool:
        return self._events >= max(2, 0.6 * self._count)

    def is_one_work(self) -> bool:
        return self._count == 1

    def are_others_works(self) -> bool:
        """More theses than one person writes."""
        return self._count > _MAX_OWN_THESES and not self._owners_entries

    def are_by_strangers(self) -> bool:
        is_signed = len(self._bylines) >= max(MIN_LIST, 0.8 * self._count)
        return is_signed and not self._people[self._owner] and not self._shared_authors(2, 0.6)

    def has_common_author(self, *, is_one_enough: bool) -> bool:
        if self._owners_entries or 2 * len(self._bylines) < self._count:
            return True
        if self._count == 1:
            return is_one_enough
        return bool(self._shared_authors(2, 0.5))

    def has_scattered_authors(self) -> bool:
        """Every entry is by someone else, as in a reading list or a list of students' theses."""
        most = max(self._people.values(), default=0)
        is_signed = len(self._bylines) >= max(MIN_LIST + 1, 0.6 * self._count)
        return (
            is_signed
            and most <= max(1, self._count / 3)
            and not self._shared_authors(self._count, 1)
            and not self._owners_entries
        )

    def for_unmarked(self, *, on_publication_page: bool) -> str:
        least = 1 if self._printed and self._count <= 2 else 2
        if self._count > 1 and self._owners_entries >= max(least, 0.4 * len(self._bylines)):
            return "the page's owner is an author"
        if self._published < max(MIN_LIST, 0.3 * self._count):
            return ""
        if on_publication_page and self._printed >= MIN_LIST:
            return "the page speaks of publications, and its entries look published"
        return self._shared_authors(MIN_LIST, 0.3) or self._implied_author(MIN_LIST)

    def against_heading(self, heading: Heading, *, on_publication_page: bool) -> str:
        """For "References", "Projects" or "Teaching": other people's works, or none, as a rule."""
        if self._published < max(2, 0.6 * self._count):
            return ""
        if on_publication_page and self._printed >= max(2, 0.4 * self._count):
            return "its entries look published"
        is_cited = heading.topic is Topic.UNRELATED and self._cited >= 0.7 * self._count
        is_printed = is_cited or 2 * self._printed >= self._count
        is_mostly_owners = self._owners_entries >= max(MIN_LIST, 0.8 * self._count)
        if is_mostly_owners and (is_printed or heading.level == 0):
            return "the page's owner is an author"
        if heading.topic is Topic.REFERENCES and self._owner and is_printed:
            if self._owners_entries == self._count:
                return "the page's owner is an author"
            if self._unsigned >= max(MIN_LIST, 0.6 * self._count):
                return "its entries leave out their author"
        # A page called "Bibliography" may be someone's own; such a section seldom is.
        is_bibliography = heading.topic is Topic.REFERENCES and heading.level <= 1
        if not is_printed or not (is_bibliography or heading.topic is Topic.UNRELATED):
            return ""
        implied = self._implied_author(2 * MIN_LIST) if is_bibliography else ""
        return self._shared_authors(2 * MIN_LIST, 0.7 if is_bibliography else 0.5) or implied

    def against_other_kind(self) -> str:
        """For "Software testing", and for a bold "Poster" that only labels the entry before."""
        is_printed = self._printed >= max(MIN_LIST, 0.6 * self._count)
        return "its entries name volumes, pages or identifiers" if is_printed else ""

    def _shared_authors(self, least: int, share: float) -> str:
        name, count = (self._people.most_common(1) or [("", 0)])[0]
        if count >= max(least, share * self._count):
            return f"{count} entries share the author {name.title()}"
        # In a group's list, most entries have two names that recur.
        linked = sum(
            sum(self._people[person] >= MIN_LIST for person in people) > 1
            for people in self._bylines
        )
        is_group = linked >= max(_MIN_GROUP_LIST, 0.6 * self._count)
        return "the same group of authors recurs" if is_group else ""

    def _implied_author(self, least: int) -> str:
        is_unsigned = self._unsigned >= least and len(self._bylines) <= 0.3 * self._count
        is_scholarly = self._with_coauthors > 1 or self._printed >= max(least, 0.4 * self._count)
        return "its entries leave out their author" if is_unsigned and is_scholarly else ""


def _is_event(candidate: Candidate) -> bool:
    is_signed = any(part.names is Sign.SURE for part in candidate.reference)
    return not (is_signed or candidate.is_printed) and bool(_DAY.search(candidate.text))


def _people(candidate: Candidate) -> set[str]:
    return {fold(word) for part in candidate.reference for word in part.people}
