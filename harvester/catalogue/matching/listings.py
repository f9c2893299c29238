"""What lists tell beyond their records: that two entries are two, or that one is a copy."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from harvester.catalogue.matching.profile import Profile
from harvester.catalogue.matching.venues import Agreement, match_venues, may_share_page
from harvester.catalogue.matching.verdict import Reason, Relation, Verdict

_TOO_VAGUE = (Reason.GENERIC_TITLE, Reason.LITTLE_EVIDENCE)


class Listing(NamedTuple):
    """The page on which a record stood, when, and in what words."""

    page: int
    first_seen: datetime
    last_seen: datetime
    text: str

    def stood_beside(self, other: "Listing") -> bool:
        """An entry that took the other's place is its correction."""
        at_one_time = self.first_seen <= other.last_seen and other.first_seen <= self.last_seen
        return self.page == other.page and at_one_time


class Listed(NamedTuple):
    listing: Listing
    profile: Profile


def in_view_of_lists(
    verdict: Verdict, first: Sequence[Listed], second: Sequence[Listed]
) -> Verdict:
    """The verdict on two groups, given their members that stood in lists."""
    if verdict.reason in (Reason.DESCRIPTION, Reason.NEAR_DESCRIPTION):
        twins = [(a, b) for a, b in _neighbours(first, second) if not _on_same_pages(a, b)]
        if any(a.issue and b.issue and a.issue != b.issue for a, b in twins):
            return Verdict(Relation.DIFFERENT, verdict.score, Reason.OTHER_ISSUE)
        is_near = verdict.reason is Reason.NEAR_DESCRIPTION
        if any(is_near or a.title.words != b.title.words for a, b in twins):
            return replace(verdict, relation=Relation.DOUBTFUL, reason=Reason.LISTED_APART)
    elif verdict.reason in (Reason.OTHER_ISSUE, Reason.SIMILAR_TITLE):
        is_plain = verdict.reason is Reason.OTHER_ISSUE
        if any(is_plain or _appeared_apart(a, b) for a, b in _neighbours(first, second)):
            return replace(verdict, relation=Relation.DIFFERENT)
    elif verdict.reason in _TOO_VAGUE and not _wordings(first).isdisjoint(_wordings(second)):
        # A page has moved, or is served at two addresses.
        return Verdict(Relation.SAME, 1.0, Reason.DESCRIPTION)
    return verdict


def _neighbours(
    first: Iterable[Listed], second: Iterable[Listed]
) -> Iterator[tuple[Profile, Profile]]:
    by_page: dict[int, list[Listed]] = {}
    for one in first:
        by_page.setdefault(one.listing.page, []).append(one)
    for other in second:
        for one in by_page.get(other.listing.page, ()):
            if one.listing.stood_beside(other.listing):
                yield one.profile, other.profile


def _appeared_apart(a: Profile, b: Profile) -> bool:
    """An author who lists two titles, each with its own year or venue, means two works."""
    if not (a.year and b.year) or a.is_announced or b.is_announced:
        return False
    is_one_venue = a.acronym and a.acronym == b.acronym
    return a.year != b.year or (
        not is_one_venue and match_venues(a.venue, b.venue) is Agreement.CONFLICT
    )


def _wordings(entries: Iterable[Listed]) -> set[tuple[str, Profile]]:
    return {
        (listing.text, profile)
        for listing, profile in entries
        if listing.text and (profile.people or profile.venue)
    }


def _on_same_pages(a: Profile, b: Profile) -> bool:
    return bool(a.pages) and a.pages == b.pages and not may_share_page(a.pages)
