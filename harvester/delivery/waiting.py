"""Why a work is not sent."""

from dataclasses import dataclass, field
from enum import StrEnum


class WaitReason(StrEnum):
    DOUBTFUL_MATCH = "doubtful-match"
    RESEMBLES_DELIVERED = "resembles-delivered"
    MISSING_FIELDS = "missing-fields"
    MAY_BE_FORGOTTEN = "may-be-forgotten"
    NOT_PUBLISHED = "not-published"
    FILE_UNAVAILABLE = "file-unavailable"
    # An approval overrules those below.
    DELETED_FROM_ARCHIVE = "deleted-from-archive"
    IMPORTED = "imported"
    UNCLAIMED_PAPER = "unclaimed-paper"
    GONE = "gone"
    NOINDEX = "noindex"
    NO_AUTHOR = "no-author"
    DOUBTFUL_OWNERSHIP = "doubtful-ownership"
    NO_STAFF_AUTHOR = "no-staff-author"
    OUTSIDE_EMPLOYMENT = "outside-employment"
    OTHER_AFFILIATION = "other-affiliation"
    LOW_CONFIDENCE = "low-confidence"
    TWIN = "twin"
    NOT_APPROVED = "not-approved"


_WORDING = {
    WaitReason.DOUBTFUL_MATCH: "may be the same as {other}; merge them or keep them apart",
    WaitReason.RESEMBLES_DELIVERED: "seems to have gone to {target} already, as {other}",
    WaitReason.MISSING_FIELDS: "{target} requires what it lacks: {fields}",
    WaitReason.MAY_BE_FORGOTTEN: "may be the work of a person who was forgotten",
    WaitReason.NOT_PUBLISHED: "is submitted or in preparation, and goes out once it has appeared",
    WaitReason.FILE_UNAVAILABLE: "waits a few nights for {url}, which could not be fetched",
    WaitReason.DELETED_FROM_ARCHIVE: "was in the archive as {record}, which it no longer lists",
    WaitReason.IMPORTED: "was imported, and goes out only when approved",
    WaitReason.UNCLAIMED_PAPER: "is a paper that no publication list claims",
    WaitReason.GONE: "has gone from every page that listed it",
    WaitReason.NOINDEX: "is listed only on a page that asks robots not to index it",
    WaitReason.NO_AUTHOR: "names no author or editor",
    WaitReason.DOUBTFUL_OWNERSHIP: "is only {probability} likely to be ours, by its lists",
    WaitReason.NO_STAFF_AUTHOR: "has no author or editor on the staff list",
    WaitReason.OUTSIDE_EMPLOYMENT: "appeared in {year}, when {person} was not employed here",
    WaitReason.OTHER_AFFILIATION: "names only other institutions, such as {affiliation}",
    WaitReason.LOW_CONFIDENCE: "has confidence {confidence}, below {minimum}; check its {field}",
    WaitReason.TWIN: "has the title, year and first author of {other}, which appeared elsewhere",
    WaitReason.NOT_APPROVED: "is not approved yet",
}


@dataclass(frozen=True)
class Wait:
    """`values` fill the gaps in the reason's wording, in whichever language."""

    reason: WaitReason
    values: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return _WORDING[self.reason].format_map(self.values)
