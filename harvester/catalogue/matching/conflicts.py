"""Why two records of one title and the same authors may still be two publications."""

from harvester.catalogue.matching.evidence import Evidence, match_values
from harvester.catalogue.matching.profile import Profile
from harvester.catalogue.matching.title_match import WHOLE_TITLE_MATCHES
from harvester.catalogue.matching.venues import Agreement, Kind, match_venues, names_kind
from harvester.catalogue.matching.verdict import Reason, Relation

Finding = tuple[Relation, Reason]


def identifiers_conflict(a: Profile, b: Profile) -> bool:
    # Each repository gives its copy a URN or handle of its own.
    pairs = (a.doi, b.doi), (a.pmid, b.pmid), (a.arxiv, b.arxiv)
    return any(match_values(*pair) is Agreement.CONFLICT for pair in pairs)


def publication_conflict(a: Profile, b: Profile, evidence: Evidence) -> Finding | None:
    if match_values(a.edition, b.edition) is Agreement.CONFLICT:
        return Relation.DIFFERENT, Reason.OTHER_EDITION
    if identifiers_conflict(a, b):
        is_elsewhere = Agreement.CONFLICT in (evidence.kind, evidence.venue, evidence.pages)
        return Relation.VERSION if is_elsewhere else Relation.DOUBTFUL, Reason.OTHER_IDENTIFIER
    is_one_periodical = Agreement.CONFLICT not in (evidence.venue, evidence.kind, evidence.year)
    if is_one_periodical and evidence.is_other_instalment:
        return Relation.DOUBTFUL, Reason.OTHER_ISSUE
    if evidence.same_location:
        return None
    if evidence.kind is Agreement.CONFLICT and not _kind_may_be_mistaken(a, b, evidence):
        is_plain = (a.pages and b.pages) or {a.kind, b.kind} == {Kind.BOOK, Kind.ARTICLE}
        is_open = _kind_is_open(a, b, evidence) and not is_plain
        return Relation.DOUBTFUL if is_open else Relation.VERSION, Reason.OTHER_KIND
    return _venue_conflict(a, b, evidence) or _date_conflict(a, b, evidence)


def _kind_is_open(a: Profile, b: Profile, evidence: Evidence) -> bool:
    """Whether only a parser's guess makes versions of two records of one title and year."""
    return (
        not (a.kind_is_stated and b.kind_is_stated)
        and Kind.PREPRINT not in (a.kind, b.kind)
        and (Kind.REPORT not in (a.kind, b.kind) or Kind.BOOK in (a.kind, b.kind))
        and evidence.year is Agreement.EQUAL
        and evidence.title in WHOLE_TITLE_MATCHES
    )


def _kind_may_be_mistaken(a: Profile, b: Profile, evidence: Evidence) -> bool:
    if _kind_is_open(a, b, evidence):
        # A venue is often misread as a publisher, and a thesis's university as a venue.
        venues = match_venues(a.venue or a.publisher, b.venue or b.publisher)
        if {venues, evidence.venue} & {Agreement.EQUAL, Agreement.CLOSE}:
            return True
    if _is_proceedings_of(a, b) or _is_proceedings_of(b, a):
        return evidence.year is Agreement.EQUAL and evidence.pages is not Agreement.CONFLICT
    if {a.kind, b.kind} == {Kind.PREPRINT, Kind.REPORT}:
        return evidence.year is Agreement.EQUAL
    if {a.kind, b.kind} == {Kind.BOOK, Kind.THESIS}:
        return evidence.year is Agreement.EQUAL  # a printed dissertation
    if any(profile.kind is Kind.ARTICLE and profile.issue for profile in (a, b)):
        return evidence.volume is Agreement.EQUAL  # proceedings printed as an issue
    is_one_venue = evidence.venue is Agreement.EQUAL and evidence.year is not Agreement.CLOSE
    return is_one_venue and not (names_kind(a.venue) and names_kind(b.venue))


def _is_proceedings_of(journal: Profile, conference: Profile) -> bool:
    """Proceedings that appear as a journal put a P before the conference's acronym."""
    if conference.kind is not Kind.PAPER or journal.acronym[:1] != "p" or len(journal.acronym) < 4:
        return False
    acronym = journal.acronym[1:]
    spelled = match_venues((acronym,), conference.venue)
    return acronym == conference.acronym or spelled is Agreement.EQUAL


def _venue_conflict(a: Profile, b: Profile, evidence: Evidence) -> Finding | None:
    misplaced = [evidence.volume, evidence.pages].count(Agreement.CONFLICT)
    if evidence.venue is Agreement.CONFLICT:
        if evidence.years_differ or misplaced:
            return Relation.VERSION, Reason.OTHER_VENUE
        if evidence.kind is Agreement.EQUAL and evidence.volume is not Agreement.EQUAL:
            return Relation.DOUBTFUL, Reason.OTHER_VENUE
    if misplaced + evidence.years_differ > 1:
        relation = Relation.DIFFERENT if evidence.venue is Agreement.EQUAL else Relation.VERSION
        return relation, Reason.OTHER_PAGES
    if evidence.pages is Agreement.CONFLICT:
        return Relation.DOUBTFUL, Reason.OTHER_PAGES
    if evidence.volume is Agreement.CONFLICT and evidence.venue is not Agreement.EQUAL:
        return Relation.DOUBTFUL, Reason.OTHER_PAGES
    return None


def _date_conflict(a: Profile, b: Profile, evidence: Evidence) -> Finding | None:
    if not evidence.years_differ or evidence.isbn is Agreement.EQUAL:
        return None
    if max(a.edition, b.edition) > 1 and a.edition != b.edition:
        return Relation.DIFFERENT, Reason.OTHER_EDITION
    if evidence.volume is Agreement.EQUAL and evidence.venue is Agreement.EQUAL:
        return None
    one_is_journal = Kind.ARTICLE in (a.kind, b.kind) and a.kind != b.kind
    if evidence.venue is Agreement.CLOSE and (
        one_is_journal or evidence.year is Agreement.CONFLICT
    ):
        return Relation.VERSION, Reason.OTHER_VENUE
    # Online first and print, or a conference and its proceedings, are often a year apart.
    may_recur = evidence.shared_words < 3 or Kind.BOOK in (a.kind, b.kind)
    if evidence.year is Agreement.CONFLICT or may_recur:
        return Relation.DOUBTFUL, Reason.OTHER_YEAR
    return None
