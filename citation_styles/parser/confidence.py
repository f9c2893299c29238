"""How far a record can be trusted."""

from collections.abc import Sequence
from math import prod

from citation_styles.parser.labels import Segment
from citation_styles.record import Name, Record

# By how many of names, year and source a record has. A title alone could be any line of text.
_COMPLETENESS = (0.3, 0.6, 0.9, 1.0)
_WITHOUT_TITLE = 0.5
_FUSED_NAMES = 0.5


def record_confidence(record: Record, segments: Sequence[Segment]) -> float:
    """For a text that is a reference: an estimate of the chance that its fields are right."""
    evidence = (
        record.authors or record.editors,
        record.year or record.status,
        record.container or record.publisher or record.place or record.doi or record.arxiv,
    )
    if not record.title and not record.container:
        return 0.0
    completeness = _COMPLETENESS[sum(map(bool, evidence))] * (1 if record.title else _WITHOUT_TITLE)
    names = _FUSED_NAMES if any(map(_seems_fused, record.authors)) else 1
    return completeness * names * prod(segment.confidence for segment in segments)


def _seems_fused(name: Name) -> bool:
    """Five or more whole words are more often a list that lacks its commas than one person."""
    words = f"{name.given} {name.family}".split()
    return sum(len(word) > 2 and word.istitle() and "." not in word for word in words) >= 5
