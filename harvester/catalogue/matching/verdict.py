"""What a comparison of two records concludes, and why."""

from dataclasses import dataclass
from enum import StrEnum


class Relation(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    VERSION = "version"
    DIFFERENT = "different"


class Reason(StrEnum):
    """The value is a stable code to store; `wording` is for the reviewer."""

    IDENTIFIER = "identifier"
    DESCRIPTION = "description"
    OTHER_TITLE = "other-title"

    @property
    def wording(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Verdict:
    """`score`, between 0 and 1, ranks how alike the records are, whatever the relation."""

    relation: Relation
    score: float
    reason: Reason
