"""Whether a work is the institution's own output, and which of its people are staff."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from citation_styles import Name, Record
from citation_styles.text.folding import fold_umlauts
from extractor.papers import Paper
from harvester.catalogue.people.spelling import spelling_of
from harvester.catalogue.people.staff import StaffList
from harvester.delivery.waiting import Wait, WaitReason


class PersonIds(NamedTuple):
    orcid: str = ""
    gnd: str = ""


def why_not_ours(
    record: Record, papers: Sequence[Paper], staff: StaffList | None, institution: Sequence[str]
) -> Wait | None:
    """Without any evidence against it, the list that has a work is believed."""
    authors = [author for paper in papers for author in paper.authors]
    affiliations = [affiliation for author in authors for affiliation in author.affiliations]
    if any(_mentions(affiliation, name) for affiliation in affiliations for name in institution):
        return None
    if staff:
        # Editing a volume does not make its chapters ours.
        makers = record.authors or record.editors
        named = [member for name in makers for member in staff.named(name)]
        if not named:
            return Wait(WaitReason.NO_STAFF_AUTHOR)
        employed = [member for member in named if member.could_publish_in(record.year)]
        if not employed:
            values = {"person": str(named[0].name), "year": str(record.year)}
            return Wait(WaitReason.OUTSIDE_EMPLOYMENT, values)
        if record.year and any(member.first_year for member in employed):
            return None
    # An author whose affiliation was not found may be ours.
    if institution and authors and all(author.affiliations for author in authors):
        return Wait(WaitReason.OTHER_AFFILIATION, {"affiliation": affiliations[0]})
    return None


def identify_people(
    record: Record, staff: StaffList, others: Collection[Name]
) -> dict[Name, PersonIds]:
    """Only where one name fits one person: a wrong ORCID puts the work on a stranger's profile.

    `others` are the catalogue's names that resemble the record's.
    """
    found = {}
    for name in record.authors + record.editors:
        members = [member for member in staff.named(name) if member.could_publish_in(record.year)]
        identities = {PersonIds(member.orcid, member.gnd) for member in members}
        is_certain = any(_is_firmly(name, member.name, others) for member in members)
        if len(identities) == 1 and is_certain and any(ids := identities.pop()):
            found[name] = ids
    rivals = [
        [found.get(name) for name in names] for names in (record.authors, record.editors) if names
    ]
    return {
        name: ids for name, ids in found.items() if all(role.count(ids) <= 1 for role in rivals)
    }


def _is_firmly(name: Name, member: Name, others: Collection[Name]) -> bool:
    """Initials will do only if the catalogue shows nobody else whom they fit."""
    printed, listed = spelling_of(name), spelling_of(member)
    if printed.shares_a_given_name(listed):
        return True
    rivals = (other for other in map(spelling_of, others) if other.fits(printed))
    return 0 < len(printed.given) <= len(listed.given) and all(map(listed.fits, rivals))


def _mentions(affiliation: str, name: str) -> bool:
    return f" {fold_umlauts(name)} " in f" {fold_umlauts(affiliation)} "
