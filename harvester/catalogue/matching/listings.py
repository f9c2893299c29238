"""What it tells that two records stood in one list. Its repeats are gone before they get here."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from harvester.catalogue.matching.profile import Profile
from harvester.catalogue.matching.venues import may_share_page
from harvester.catalogue.matching.verdict import Reason, Verdict


class Listing(NamedTuple):
    """The page on which a record stood, and when."""

    page: int
    first_seen: datetime
    last_seen: datetime


class Entry(NamedTuple):
    listing: Listing
    profile: Profile


def listed_as_two(first: Iterable[Entry], second: Iterable[Entry], verdict: Verdict) -> bool:
    """Whether a list has an entry of each side, and they differ by more than a repeat would."""
    if verdict.reason not in (Reason.DESCRIPTION, Reason.NEAR_DESCRIPTION):
        return False
    by_page: dict[int, list[Entry]] = {}
    for entry in first:
        by_page.setdefault(entry.listing.page, []).append(entry)
    return any(
        _at_one_time(one.listing, other.listing) and _differ(one.profile, other.profile, verdict)
        for other in second
        for one in by_page.get(other.listing.page, ())
    )


def _at_one_time(a: Listing, b: Listing) -> bool:
    """An entry that took the other's place is its correction."""
    return a.first_seen <= b.last_seen and b.first_seen <= a.last_seen


def _differ(a: Profile, b: Profile, verdict: Verdict) -> bool:
    if a.pages and a.pages == b.pages and not may_share_page(a.pages):
        return False
    return verdict.reason is Reason.NEAR_DESCRIPTION or a.title.words != b.title.words
