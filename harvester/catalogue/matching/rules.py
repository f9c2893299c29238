"""The verdict on two records. Points say how alike they are; the rules say what forbids a merge."""

from collections.abc import Sequence
from functools import lru_cache

from citation_styles.record import Record
from harvester.catalogue.matching.conflicts import (
    Finding,
    identifiers_conflict,
    publication_conflict,
)
from harvester.catalogue.matching.containers import are_two_of_a_volume, is_volume_of
from harvester.catalogue.matching.evidence import (
    Evidence,
    compare_titles,
    gather_evidence,
    match_values,
)
from harvester.catalogue.matching.people import PeopleMatch
from harvester.catalogue.matching.profile import IDENTIFIERS, Profile, read_profile
from harvester.catalogue.matching.title_match import WHOLE_TITLE_MATCHES, TitleMatch
from harvester.catalogue.matching.venues import Agreement, Kind
from harvester.catalogue.matching.verdict import Reason, Relation, Verdict

_SAME_POINTS = 7.0
_DOUBTFUL_POINTS = 5.5
_FULL_POINTS = 20.0
EQUAL_FIT = 0.9 / _FULL_POINTS
"""Two scores that are closer than this do not tell which is the better fit."""

_UNRELATED = Verdict(Relation.DIFFERENT, 0.0, Reason.OTHER_TITLE)
_OTHER_TITLES = (TitleMatch.UNRELATED, TitleMatch.LOOSE)
_DISTINCTIONS = {TitleMatch.OTHER_PART: Reason.OTHER_PART, TitleMatch.NOTICE: Reason.NOTICE}


def compare(a: Record, b: Record) -> Verdict:
    """Whether two records describe one work. The order of the two does not matter."""
    return judge(read_profile(a), read_profile(b))


def best_match(record: Record, candidates: Sequence[Record]) -> int | None:
    """The index of the candidate that is the same work; None if none is, or if two fit equally."""
    profile = read_profile(record)
    verdicts = [judge(profile, read_profile(candidate)) for candidate in candidates]
    scores = {i: v.score for i, v in enumerate(verdicts) if v.relation is Relation.SAME}
    best = max(scores.values(), default=0.0)
    leaders = [index for index, score in scores.items() if score > best - EQUAL_FIT]
    return leaders[0] if len(leaders) == 1 else None


def titles_and_people_agree(first: Record, second: Record) -> bool:
    """Apart from typing errors and a missing subtitle. A shared identifier does not count."""
    a, b = read_profile(first), read_profile(second)
    evidence = gather_evidence(a, b, *compare_titles(a, b))
    return evidence.title in WHOLE_TITLE_MATCHES and evidence.people_agree


def plainly_different(entry: Record, paper: Record) -> bool:
    """Whether a file cannot be the text of the entry that links to it.

    Lenient, since the link is evidence, and a manuscript often bears an earlier title.
    """
    a, b = read_profile(entry), read_profile(paper)
    if _shared_identifiers(a, b):
        return False
    evidence = gather_evidence(a, b, *compare_titles(a, b))
    if evidence.title is TitleMatch.LOOSE:
        return evidence.people is PeopleMatch.DISJOINT
    if evidence.title is TitleMatch.OTHER_PART:
        return match_values(a.title.part, b.title.part) is Agreement.CONFLICT
    return evidence.title is TitleMatch.UNRELATED


# A work that is grouped anew meets the same neighbours again.
@lru_cache(maxsize=2**14)
def judge(a: Profile, b: Profile) -> Verdict:
    """As `compare`, for those who compare one record with many and so keep its profile."""
    if b < a:
        a, b = b, a
    title, shared_words = compare_titles(a, b)
    identifiers = _shared_identifiers(a, b)
    if title in _OTHER_TITLES and not identifiers and not (a.pages and a.pages[:1] == b.pages[:1]):
        return _UNRELATED
    if "doi" in identifiers and are_two_of_a_volume(a, b):
        return _UNRELATED
    if not identifiers and (is_volume_of(a, b) or is_volume_of(b, a)):
        return _UNRELATED
    evidence = gather_evidence(a, b, title, shared_words)
    if identifiers:
        relation, reason = _by_identifier(a, b, evidence, identifiers)
    else:
        relation, reason = _by_description(a, b, evidence)
    if reason is Reason.IDENTIFIER:
        return Verdict(relation, 1.0, reason)
    return Verdict(relation, max(0.0, evidence.points / _FULL_POINTS), reason)


def _shared_identifiers(a: Profile, b: Profile) -> list[str]:
    return [name for name in IDENTIFIERS if getattr(a, name) == getattr(b, name) != ""]


def _by_identifier(a: Profile, b: Profile, evidence: Evidence, shared: list[str]) -> Finding:
    """A shared identifier decides, unless it was evidently copied from a related work."""
    if evidence.title in _DISTINCTIONS and not evidence.same_location:
        return Relation.DOUBTFUL, _DISTINCTIONS[evidence.title]
    titles_differ = evidence.title in (TitleMatch.UNRELATED, TitleMatch.LOOSE, TitleMatch.REWORDED)
    if titles_differ and evidence.pages is Agreement.CONFLICT:
        return Relation.DIFFERENT, Reason.OTHER_TITLE  # chapters under their book's DOI
    if titles_differ and not _may_be_retitled(a, b, evidence):
        return Relation.DOUBTFUL, Reason.SHARED_IDENTIFIER
    # Entries for the conference and the journal version both point to the preprint.
    if shared == ["arxiv"] and not a.kind == b.kind == Kind.PREPRINT:
        if conflict := publication_conflict(a, b, evidence):
            return conflict
    elif match_values(a.doi, b.doi) is Agreement.CONFLICT:
        return Relation.DOUBTFUL, Reason.OTHER_IDENTIFIER
    return Relation.SAME, Reason.IDENTIFIER


def _may_be_retitled(a: Profile, b: Profile, evidence: Evidence) -> bool:
    if evidence.people is PeopleMatch.DISJOINT:
        return False
    if evidence.same_location:
        return True
    if evidence.title is TitleMatch.LOOSE:
        may_be_chapter = Kind.PAPER in (a.kind, b.kind)
        return not may_be_chapter and evidence.people not in (PeopleMatch.MOST, PeopleMatch.FEW)
    return evidence.title is TitleMatch.REWORDED


def _by_description(a: Profile, b: Profile, evidence: Evidence) -> Finding:
    if evidence.title in _DISTINCTIONS:
        relation = Relation.DOUBTFUL if evidence.same_location else Relation.DIFFERENT
        return relation, _DISTINCTIONS[evidence.title]
    if evidence.title in (TitleMatch.UNKNOWN, TitleMatch.LOOSE, TitleMatch.UNRELATED):
        return _by_location(a, b, evidence)
    if a.title.is_generic or b.title.is_generic:
        return _by_generic_title(a, b, evidence)
    if evidence.people is PeopleMatch.DISJOINT and not evidence.same_text:
        relation = Relation.DOUBTFUL if evidence.points >= _DOUBTFUL_POINTS else Relation.DIFFERENT
        return relation, Reason.OTHER_AUTHORS
    if a == b and a.people:
        return Relation.SAME, Reason.DESCRIPTION
    if conflict := publication_conflict(a, b, evidence):
        return _qualified(conflict, evidence)
    if evidence.points < _DOUBTFUL_POINTS:
        return Relation.DIFFERENT, Reason.LITTLE_EVIDENCE
    return _by_points(evidence)


def _by_points(evidence: Evidence) -> Finding:
    if not evidence.same_text:
        is_elsewhere = evidence.venue is Agreement.CONFLICT and evidence.year is Agreement.EQUAL
        has_other_flaw = (
            is_elsewhere or evidence.years_differ or evidence.volume is Agreement.CONFLICT
        )
        if evidence.title is TitleMatch.REWORDED or (evidence.title_is_inexact and has_other_flaw):
            return Relation.DOUBTFUL, Reason.SIMILAR_TITLE
        if evidence.people is PeopleMatch.FEW:
            return Relation.DOUBTFUL, Reason.OTHER_AUTHORS
    is_confirmed = evidence.people_agree or evidence.year is Agreement.EQUAL
    is_safe = is_confirmed and evidence.shared_words > 2 and not evidence.years_differ
    if evidence.points < _SAME_POINTS and not is_safe:
        return Relation.DOUBTFUL, Reason.LITTLE_EVIDENCE
    is_near = (evidence.title_is_inexact or evidence.years_differ) and not evidence.same_location
    return Relation.SAME, Reason.NEAR_DESCRIPTION if is_near else Reason.DESCRIPTION


def _qualified(conflict: Finding, evidence: Evidence) -> Finding:
    """Records in conflict are versions, or worth a look, only if they are otherwise alike."""
    relation, reason = conflict
    if relation is Relation.VERSION:
        is_alike = evidence.people_agree or evidence.points >= _DOUBTFUL_POINTS
        if evidence.title is TitleMatch.REWORDED:
            is_alike = evidence.people is PeopleMatch.EQUAL and evidence.shared_words > 4
    else:
        is_alike = evidence.points >= _DOUBTFUL_POINTS and evidence.title is not TitleMatch.REWORDED
    return conflict if is_alike else (Relation.DIFFERENT, reason)


def _by_location(a: Profile, b: Profile, evidence: Evidence) -> Finding:
    """Without matching titles: references in physics print none, and databases translate them."""
    is_same_place = (
        evidence.pages is Agreement.EQUAL
        and evidence.volume is Agreement.EQUAL
        and evidence.year is not Agreement.CONFLICT
        and evidence.people_agree
        and not identifiers_conflict(a, b)
    )
    if not is_same_place:
        return Relation.DIFFERENT, Reason.OTHER_TITLE
    if evidence.title is TitleMatch.UNKNOWN:
        is_certain = evidence.venue is not Agreement.CONFLICT
    else:
        is_certain = (
            evidence.same_text and a.pages == b.pages and evidence.people is not PeopleMatch.MOST
        )
    return (Relation.SAME, Reason.LOCATION) if is_certain else (Relation.DOUBTFUL, Reason.LOCATION)


def _by_generic_title(a: Profile, b: Profile, evidence: Evidence) -> Finding:
    """An editor writes an "Editorial" for every issue, so every detail must agree."""
    if evidence.years_differ:
        return Relation.DIFFERENT, Reason.OTHER_YEAR
    if evidence.people in (PeopleMatch.DISJOINT, PeopleMatch.FEW):
        return Relation.DIFFERENT, Reason.OTHER_AUTHORS
    if identifiers_conflict(a, b):
        return Relation.DIFFERENT, Reason.OTHER_IDENTIFIER
    if evidence.same_location and evidence.volume is not Agreement.CONFLICT:
        is_confirmed = evidence.people_agree or evidence.venue is Agreement.EQUAL
        if is_confirmed and not evidence.is_other_instalment:
            return Relation.SAME, Reason.DESCRIPTION
    if Agreement.CONFLICT in (evidence.venue, evidence.volume, evidence.issue, evidence.pages):
        return Relation.DIFFERENT, Reason.OTHER_PAGES
    if evidence.is_other_instalment:
        return Relation.DIFFERENT, Reason.OTHER_ISSUE
    if evidence.title not in (TitleMatch.EQUAL, TitleMatch.MISSPELLED) or not evidence.people_agree:
        return Relation.DIFFERENT, Reason.GENERIC_TITLE
    # A book has one preface, and an issue one editorial.
    is_unique = evidence.issue is Agreement.EQUAL or a.kind == b.kind == Kind.PAPER
    if is_unique and evidence.venue is evidence.year is Agreement.EQUAL:
        return Relation.SAME, Reason.DESCRIPTION
    return Relation.DOUBTFUL, Reason.GENERIC_TITLE
