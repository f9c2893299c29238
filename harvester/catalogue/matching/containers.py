"""A DOI that a volume shares with its chapters, or chapters with each other, is the volume's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from citation_styles.record import Record
from citation_styles.text.identifiers import DOI_START
from harvester.catalogue.matching.evidence import compare_titles, gather_evidence
from harvester.catalogue.matching.people import PeopleMatch
from harvester.catalogue.matching.profile import Profile, read_profile
from harvester.catalogue.matching.telling_words import STOP
from harvester.catalogue.matching.title_match import TitleMatch
from harvester.catalogue.matching.venues import Agreement, Kind

# Publishers make a book's DOI of its ISBN, and append a number for each chapter.
_ISBN_DOI = re.compile(rf"{DOI_START}97[89](?:-?\d){{10}}")
_COMPARED = 20


def without_container_dois(records: Sequence[Record]) -> list[Record]:
    profiles = {index: read_profile(record) for index, record in enumerate(records) if record.doi}
    containers = container_dois(profiles.values())
    borrowers = {index for index, profile in profiles.items() if borrows_doi(profile, containers)}
    return [replace(r, doi="") if index in borrowers else r for index, r in enumerate(records)]


def container_dois(profiles: Iterable[Profile]) -> set[str]:
    bearers = defaultdict(set)
    for profile in profiles:
        if profile.doi:
            bearers[profile.doi].add(profile)
    return {
        doi
        for doi, found in bearers.items()
        if _ISBN_DOI.fullmatch(doi)
        or any(are_two_of_a_volume(*pair) for pair in combinations(sorted(found)[:_COMPARED], 2))
    }


def borrows_doi(profile: Profile, containers: set[str]) -> bool:
    return profile.doi in containers and (bool(profile.venue) or profile.kind is Kind.PAPER)


def is_volume_of(book: Profile, part: Profile) -> bool:
    """Whether the first is the book in which the second appeared."""
    if book.venue or book.kind not in (Kind.BOOK, Kind.UNKNOWN) or part.kind is Kind.ARTICLE:
        return False
    venue = [word for word in part.venue if word not in STOP]
    title = [word for word in book.title.words if word.isalpha()]
    length = min(len(venue), len(title))
    # A reader that finds no chapter title may give the book's title twice.
    is_misread = book.title.letters == part.title.letters and book.pages == part.pages
    return length > 0 and venue[:length] == title[:length] and not is_misread


def are_two_of_a_volume(a: Profile, b: Profile) -> bool:
    if is_volume_of(a, b) or is_volume_of(b, a):
        return True
    if not (a.venue and b.venue):
        return False
    evidence = gather_evidence(a, b, *compare_titles(a, b))
    if evidence.venue is Agreement.CONFLICT or evidence.same_location:
        return False
    is_other_text = (
        evidence.title in (TitleMatch.UNRELATED, TitleMatch.LOOSE)
        or evidence.people is PeopleMatch.DISJOINT
    )
    if Agreement.CONFLICT in (evidence.pages, evidence.issue):
        return is_other_text or a.title.is_generic or evidence.title is TitleMatch.REWORDED
    # An article is listed under a translated title more often than under its issue's DOI.
    return is_other_text and Kind.ARTICLE not in (a.kind, b.kind)
