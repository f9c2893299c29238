"""What a comparison of two records concludes, and why."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Relation(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    VERSION = "version"
    DIFFERENT = "different"


class Reason(StrEnum):
    """The value is a stable code to store; `wording` is for the reviewer."""

    wording: str

    def __new__(cls, code: str, wording: str = "") -> Self:
        reason = str.__new__(cls, code)
        reason._value_ = code
        reason.wording = wording
        return reason

    IDENTIFIER = "identifier", "They have the same identifier."
    DESCRIPTION = "description", "The titles match, and the other details bear this out."
    NEAR_DESCRIPTION = "near-description", "They agree, but for the year or a few words."
    LOCATION = "location", "The same authors, on the same pages of the same volume."

    AMBIGUOUS = "ambiguous", "One of them fits another work equally well."
    LITTLE_EVIDENCE = "little-evidence", "They are alike, but too little is known to be sure."
    GENERIC_TITLE = "generic-title", "The title is a common one, and no issue or page confirms it."
    LISTED_APART = "listed-apart", "They are alike, but one list has them as two entries."
    SIMILAR_TITLE = "similar-title", "The titles differ in a few words."
    SHARED_IDENTIFIER = "shared-identifier", "They have the same identifier, but different titles."

    OTHER_AUTHORS = "other-authors", "The authors differ."
    OTHER_EDITION = "other-edition", "They are different editions."
    OTHER_IDENTIFIER = "other-identifier", "Their identifiers differ."
    OTHER_ISSUE = "other-issue", "They appeared in different issues, or on different dates."
    OTHER_KIND = "other-kind", "They are different kinds of publication."
    OTHER_PAGES = "other-pages", "The volume, issue or pages differ."
    OTHER_PART = "other-part", "The titles name different parts, numbers or years."
    OTHER_TITLE = "other-title", "The titles differ."
    OTHER_VENUE = "other-venue", "They appeared in different venues."
    OTHER_YEAR = "other-year", "The years differ."
    NOTICE = "notice", "One is an erratum, a comment or a reply to the other."


@dataclass(frozen=True, slots=True)
class Verdict:
    """`score`, between 0 and 1, ranks how alike the records are. It is not a probability."""

    relation: Relation
    score: float
    reason: Reason
