"""What a list's own entries say about whether it is a publication list, and whose."""

from collections import Counter

from citation_styles.folding import fold
from extractor.pages.candidates import Candidate, Strength
from extractor.pages.signs import Sign

_MIN_LIST = 3
_MIN_GROUP_LIST = 8


class Evidence:
    """The methods that return text give the reason for taking the list, or nothing."""

    def __init__(self, members: list[Candidate], owner: str) -> None:
        """`owner` is the folded family name of the page's owner, if it has one."""
        references = [item for item in members if item.strength >= Strength.PARTIAL]
        self._count = len(references)
        self._printed = sum(item.is_dated and item.is_printed for item in references)
        published = list(filter(_looks_published, references))
        if len({frozenset(_people(item)) for item in published}) == 1:
            # The posts of a blog all have one byline and a date.
            published = [item for item in published if _names_a_venue(item) or item.links_to_work]
        self._published = len(published)
        self._bylines = [people for item in references if (people := _people(item))]
        self._is_signed_or_dated = any(
            item.is_dated or any(part.names is Sign.SURE for part in item.reference)
            for item in published
        )
        self._signed = sum(
            item.strength is Strength.FULL and len(_people(item)) > 2 for item in published
        )
        self._people = Counter(person for people in self._bylines for person in people)
        self._owners_entries = sum(owner in _people(item) for item in published)
        self._unsigned = sum(not _people(item) for item in published)
        self._with_coauthors = sum(
            any(part.has_coauthors for part in item.reference) for item in published
        )

    def looks_scholarly(self, *, may_be_events: bool) -> bool:
        """For a heading such as "Articles", which a blog may have too, or "Conferences"."""
        if may_be_events and 2 * max(self._printed, self._signed) <= self._count:
            return False
        is_enough = 2 * self._published >= self._count or self._published >= _MIN_LIST
        return is_enough and (self._published > 1 or self._printed > 0) and self._is_signed_or_dated

    def has_scattered_authors(self) -> bool:
        """Every entry is by someone else, as in a reading list or a list of students' theses."""
        most = max(self._people.values(), default=0)
        is_signed = len(self._bylines) >= max(_MIN_LIST + 1, 0.6 * self._count)
        return (
            is_signed
            and most <= max(1, 0.25 * self._count)
            and not self._shared_authors(self._count, 1)
            and not self._owners_entries
        )

    def for_unmarked(self, *, on_publication_page: bool) -> str:
        if self._owners_entries >= max(2 - (self._printed > 0), 0.4 * len(self._bylines)) and (
            self._count > 1
        ):
            return "the page's owner is an author"
        if self._published < max(_MIN_LIST, 0.3 * self._count):
            return ""
        if on_publication_page and self._printed >= _MIN_LIST:
            return "the page speaks of publications, and its entries look published"
        return self._shared_authors(_MIN_LIST, 0.4) or self._implied_author(_MIN_LIST)

    def against_heading(self, *, on_publication_page: bool) -> str:
        """For "References", "Projects" or "Teaching": other people's works, or none, as a rule."""
        if self._published < max(2, 0.6 * self._count):
            return ""
        if on_publication_page and self._printed >= max(2, 0.4 * self._count):
            return "its entries look published"
        if self._owners_entries >= max(_MIN_LIST, 0.7 * self._count):
            return "the page's owner is an author"
        is_printed = 2 * self._printed >= self._count
        sign = self._shared_authors(2 * _MIN_LIST, 0.7) or self._implied_author(2 * _MIN_LIST)
        return sign if is_printed else ""

    def against_other_kind(self) -> str:
        """For "Software testing", and for a bold "Poster" that only labels the entry before."""
        is_printed = self._printed >= max(_MIN_LIST, 0.7 * self._count)
        return "its entries name volumes, pages or identifiers" if is_printed else ""

    def _shared_authors(self, least: int, share: float) -> str:
        name, count = (self._people.most_common(1) or [("", 0)])[0]
        if count >= max(least, share * self._count):
            return f"{count} entries share the author {name.title()}"
        # In a group's list, most entries have two names that recur.
        linked = sum(
            sum(self._people[person] >= _MIN_LIST for person in people) > 1
            for people in self._bylines
        )
        is_group = linked >= max(_MIN_GROUP_LIST, 0.75 * self._count)
        return "the same group of authors recurs" if is_group else ""

    def _implied_author(self, least: int) -> str:
        is_unsigned = self._unsigned >= least and len(self._bylines) <= 0.3 * self._count
        is_scholarly = self._with_coauthors > 1 or self._printed >= max(least, 0.4 * self._count)
        return "its entries leave out their author" if is_unsigned and is_scholarly else ""


def _looks_published(candidate: Candidate) -> bool:
    has_venue = _names_a_venue(candidate)
    has_title = any(
        part.title is Sign.SURE and part.names is not Sign.SURE for part in candidate.reference
    )
    is_full = candidate.strength is Strength.FULL and (has_venue or has_title)
    is_cited = is_full or candidate.is_printed
    return (is_cited and candidate.is_dated) or candidate.links_to_work


def _names_a_venue(candidate: Candidate) -> bool:
    return candidate.is_printed or any(part.venue is Sign.SURE for part in candidate.reference)


def _people(candidate: Candidate) -> set[str]:
    return {fold(word) for part in candidate.reference for word in part.people}
