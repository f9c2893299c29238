"""Whether a work is the institution's own output, and which of its people are staff."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from citation_styles import Name
from citation_styles.text.folding import fold_umlauts
from extractor.papers import Paper
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.ownership import LIKELY_OWN
from harvester.catalogue.people.staff import StaffList, StaffMember
from harvester.catalogue.query.works import Work
from harvester.delivery.waiting import Wait, WaitReason


class PersonIds(NamedTuple):
    orcid: str = ""
    gnd: str = ""


def why_not_ours(
    work: Work, papers: Sequence[Paper], staff: StaffList | None, institution: Sequence[str]
) -> Wait | None:
    """The paper's own affiliations outrank the staff list, and both outrank the lists."""
    record = work.record
    authors = [author for paper in papers for author in paper.authors]
    affiliations = [affiliation for author in authors for affiliation in author.affiliations]
    if any(_mentions(affiliation, name) for affiliation in affiliations for name in institution):
        return None
    is_settled = False
    if staff:
        named = _staff_among_makers(work, staff)
        if not named:
            return Wait(WaitReason.NO_STAFF_AUTHOR)
        employed = [member for member in named if member.could_publish_in(record.year)]
        if not employed:
            values = {"person": str(named[0].name), "year": str(record.year)}
            return Wait(WaitReason.OUTSIDE_EMPLOYMENT, values)
        is_settled = bool(record.year) and any(member.first_year for member in employed)
    # An author whose affiliation was not found may be ours.
    if (
        not is_settled
        and institution
        and authors
        and all(author.affiliations for author in authors)
    ):
        return Wait(WaitReason.OTHER_AFFILIATION, {"affiliation": affiliations[0]})
    return doubtful_ownership(work) if work.ownership < LIKELY_OWN else None


def doubtful_ownership(work: Work) -> Wait:
    return Wait(WaitReason.DOUBTFUL_OWNERSHIP, {"probability": f"{work.ownership:.0%}"})


def _staff_among_makers(work: Work, staff: StaffList) -> list[StaffMember]:
    """Editing a volume does not make its chapters ours, and a namesake's initial is not staff."""
    meant = {one.name: one.person for one in work.people}
    names = []
    for printed in work.record.authors or work.record.editors:
        names += [meant.get(printed, printed)] + [printed] * spelling_of(printed).is_full
    return [member for name in names for member in staff.named(name)]


def identify_people(work: Work) -> dict[Name, PersonIds]:
    """The identifiers that may go out. A name that stands for two persons gets none."""
    found = defaultdict(set)
    for one in work.people:
        found[one.name].add(PersonIds(one.orcid, one.gnd))
    return {name: min(ids) for name, ids in found.items() if len(ids) == 1 and any(min(ids))}


def _mentions(affiliation: str, name: str) -> bool:
    return f" {fold_umlauts(name)} " in f" {fold_umlauts(affiliation)} "
