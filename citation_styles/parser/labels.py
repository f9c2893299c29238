"""What the parts of a reference are called."""

from enum import StrEnum
from typing import NamedTuple


class Label(StrEnum):
    """The order is that of the tagger's outputs: changing it means training again."""

    OTHER = "other"
    AUTHORS = "authors"
    EDITORS = "editors"
    TITLE = "title"
    JOURNAL = "journal"
    BOOKTITLE = "booktitle"
    SERIES = "series"
    DATE = "date"
    VOLUME = "volume"
    ISSUE = "issue"
    PAGES = "pages"
    PUBLISHER = "publisher"
    PLACE = "place"
    EDITION = "edition"
    GENRE = "genre"
    NUMBER = "number"
    TRANSLATORS = "translators"
    PROSE = "prose"
    """Every word of a text that is no reference."""


LABELS = tuple(Label)


class Segment(NamedTuple):
    """The characters `text[start:end]` are one field."""

    start: int
    end: int
    label: Label
    confidence: float = 1.0


Fields = dict[Label, list[Segment]]


def best_of(candidates: list[Segment]) -> Segment:
    """The first, since later ones tend to describe a reprint, unless it is a doubtful scrap."""
    first = candidates[0]
    if len(candidates) == 1 or first.confidence > 0.9:
        return first
    return max(candidates, key=lambda segment: (segment.end - segment.start) * segment.confidence)
