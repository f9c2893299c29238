"""Two profiles compared field by field, and what each finding is worth."""

from dataclasses import dataclass, field

from harvester.catalogue.matching.people import PeopleMatch, match_people
from harvester.catalogue.matching.profile import Profile
from harvester.catalogue.matching.title_match import WHOLE_TITLE_MATCHES, TitleMatch, match_titles
from harvester.catalogue.matching.venues import (
    Agreement,
    Kind,
    match_pages,
    match_venues,
    may_share_page,
)

_TITLE_POINTS = {
    TitleMatch.EQUAL: 6.0,
    TitleMatch.MISSPELLED: 5.5,
    TitleMatch.SHORTENED: 4.5,
    TitleMatch.EMBEDDED: 4.0,
    TitleMatch.EXPANDED: 3.5,
    TitleMatch.GARBLED: 4.0,
    TitleMatch.REWORDED: 2.0,
    TitleMatch.OTHER_PART: 1.0,
    TitleMatch.NOTICE: 1.0,
    TitleMatch.UNKNOWN: 0.0,
    TitleMatch.LOOSE: 0.0,
    TitleMatch.UNRELATED: -3.0,
}
# By the number of words in common: many works share a short title.
_LENGTH_POINTS = (-2.0, -2.0, -1.0, 0.0, 0.5, 1.0)
_TELLING_WORDS = 5
_MOST_ISSUES = 53
_COMPOUND_LETTERS = 12
_PEOPLE_POINTS = {
    PeopleMatch.EQUAL: 2.5,
    PeopleMatch.SUBSET: 2.0,
    PeopleMatch.MOST: 1.0,
    PeopleMatch.FEW: -0.5,
    PeopleMatch.UNKNOWN: 0.0,
    PeopleMatch.DISJOINT: -3.0,
}
_TEAM_POINTS = (0.0, 0.0, 0.5, 1.0)


def _points(equal: float, close: float, conflict: float) -> dict[Agreement, float]:
    return {
        Agreement.EQUAL: equal,
        Agreement.CLOSE: close,
        Agreement.UNKNOWN: 0.0,
        Agreement.CONFLICT: conflict,
    }


_YEAR_POINTS = _points(1.5, -1.0, -2.0)
_VENUE_POINTS = _points(1.5, 0.5, -0.25)
_VOLUME_POINTS = _points(1.0, 0.0, -1.0)
_PAGE_POINTS = _points(2.5, 1.0, -1.5)
# Hardback, paperback and e-book each have their own.
_ISBN_POINTS = _points(3.0, 0.0, 0.0)


@dataclass(slots=True)
class Evidence:
    title: TitleMatch
    shared_words: int
    people: PeopleMatch
    shared_people: int
    year: Agreement
    kind: Agreement
    venue: Agreement
    volume: Agreement
    issue: Agreement
    pages: Agreement
    isbn: Agreement
    date: Agreement
    both_are_brief: bool
    points: float = field(init=False)

    def __post_init__(self) -> None:
        length = _LENGTH_POINTS[min(self.shared_words, len(_LENGTH_POINTS) - 1)]
        self.points = (
            _TITLE_POINTS[self.title]
            + (0.0 if self.title is TitleMatch.UNKNOWN else length)
            + _PEOPLE_POINTS[self.people]
            + _TEAM_POINTS[min(self.shared_people, len(_TEAM_POINTS) - 1)]
            + _YEAR_POINTS[self.year]
            + _VENUE_POINTS[self.venue]
            + _VOLUME_POINTS[self.volume]
            + _PAGE_POINTS[self.pages]
            + _ISBN_POINTS[self.isbn]
        )

    @property
    def people_agree(self) -> bool:
        return self.people in (PeopleMatch.EQUAL, PeopleMatch.SUBSET, PeopleMatch.MOST)

    @property
    def years_differ(self) -> bool:
        return self.year in (Agreement.CLOSE, Agreement.CONFLICT)

    @property
    def title_is_inexact(self) -> bool:
        """Whether one title has words of its own that are not simply its subtitle."""
        return self.title in (
            TitleMatch.EMBEDDED,
            TitleMatch.EXPANDED,
            TitleMatch.GARBLED,
            TitleMatch.REWORDED,
        )

    @property
    def same_location(self) -> bool:
        """Whether both stand on the same pages of one volume, which outweighs a slip elsewhere."""
        if self.pages is not Agreement.EQUAL:
            return self.pages is Agreement.CLOSE and self.volume is Agreement.EQUAL
        if Agreement.EQUAL in (self.volume, self.year):
            return True
        is_plausible = self.year is not Agreement.CONFLICT or self.venue is Agreement.EQUAL
        return is_plausible and self.volume is not Agreement.CONFLICT

    @property
    def same_text(self) -> bool:
        """Whether that location has room for one text only: letters and abstracts share pages."""
        return self.same_location and not self.both_are_brief

    @property
    def is_other_instalment(self) -> bool:
        """A column keeps its title, and often its page, from one issue to the next."""
        if self.pages is Agreement.EQUAL and not self.both_are_brief:
            return False
        if self.issue is not Agreement.UNKNOWN:
            return self.issue is Agreement.CONFLICT
        return self.date is Agreement.CONFLICT and self.pages is not Agreement.EQUAL


def compare_titles(a: Profile, b: Profile) -> tuple[TitleMatch, int]:
    people = a.people + b.people if a.title.letters != b.title.letters else ()
    names = {word for person in people for word in (person.family, *person.words)}
    match, shared = match_titles(a.title, b.title, names, {*a.venue, *b.venue})
    if match is TitleMatch.GARBLED and a.year and b.year:
        match = TitleMatch.REWORDED  # Only a record that has lost its year is that badly read.
    if 0 < shared < 3:
        # One German compound says as much as several English words.
        letters = min(len(a.title.letters), len(b.title.letters))
        shared += match in WHOLE_TITLE_MATCHES and letters >= _COMPOUND_LETTERS * shared
    return match, shared


def gather_evidence(a: Profile, b: Profile, title: TitleMatch, shared_words: int) -> Evidence:
    words_a, words_b = set(a.title.words), set(b.title.words)
    people, shared_people = match_people(a.people, b.people, words_a - words_b, words_b - words_a)
    # An inferred author is a page's owner, and two co-authors each have a page.
    if (a.people_are_inferred or b.people_are_inferred) and not shared_people:
        people = PeopleMatch.UNKNOWN
    venue = _match_venues(a, b)
    if not (a.year and b.year):
        # A record that has lost its year is often so badly read that only its title counts.
        is_there = venue is not Agreement.CONFLICT and title in WHOLE_TITLE_MATCHES
        if is_there and shared_words >= _TELLING_WORDS and not shared_people:
            people = PeopleMatch.UNKNOWN
        venue = Agreement.UNKNOWN if venue is Agreement.CONFLICT else venue
    return Evidence(
        title=title,
        shared_words=shared_words,
        people=people,
        shared_people=shared_people,
        year=_match_years(a, b),
        kind=match_values(a.kind, b.kind),
        venue=venue,
        volume=_match_volumes(a, b),
        issue=_match_issues(a, b),
        pages=match_pages(a.pages, b.pages),
        isbn=match_values(a.isbn, b.isbn),
        date=_match_dates(a, b),
        both_are_brief=may_share_page(a.pages) and may_share_page(b.pages),
    )


def match_values(a: object, b: object) -> Agreement:
    if not a or not b:
        return Agreement.UNKNOWN
    return Agreement.EQUAL if a == b else Agreement.CONFLICT


def _match_years(a: Profile, b: Profile) -> Agreement:
    gap = abs(a.year - b.year)
    if a.year and b.year and gap:
        if gap <= 3 and (a.is_announced or b.is_announced):
            return Agreement.UNKNOWN
        if gap == 1:
            return Agreement.CLOSE
    return match_values(a.year, b.year)


def _match_venues(a: Profile, b: Profile) -> Agreement:
    if a.acronym and a.acronym == b.acronym:
        return Agreement.EQUAL
    return match_venues(a.venue, b.venue)


def _match_dates(a: Profile, b: Profile) -> Agreement:
    """Within a year, and of periodicals only: a conference's proceedings have two dates."""
    if a.year != b.year or not all(
        p.venue and p.kind in (Kind.ARTICLE, Kind.UNKNOWN) for p in (a, b)
    ):
        return Agreement.UNKNOWN
    length = min(len(a.month_and_day), len(b.month_and_day))
    return match_values(a.month_and_day[:length], b.month_and_day[:length])


def _match_issues(a: Profile, b: Profile) -> Agreement:
    # A volume has few issues. Higher numbers are often an article's or a database's own.
    is_placed = a.volume or b.volume or bool(a.pages) != bool(b.pages)
    if a.issue != b.issue and max(a.issue, b.issue) > (_MOST_ISSUES if is_placed else 999):
        return (
            Agreement.CONFLICT if a.title.is_generic and a.issue and b.issue else Agreement.UNKNOWN
        )
    return match_values(a.issue, b.issue)


def _match_volumes(a: Profile, b: Profile) -> Agreement:
    # A year or an issue in the place of the volume is a common slip.
    is_slip = a.volume in (b.year, b.issue) or b.volume in (a.year, a.issue)
    if is_slip and a.volume != b.volume:
        return Agreement.UNKNOWN
    return match_values(a.volume, b.volume)
