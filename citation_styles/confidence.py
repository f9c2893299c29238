"""How far a record can be trusted."""

from collections.abc import Sequence
from math import prod

from citation_styles.labels import Segment
from citation_styles.record import Record

# By how many of names, year and source a record has. A title alone could be any line of text.
_COMPLETENESS = (0.3, 0.6, 0.9, 1.0)
_WITHOUT_TITLE = 0.5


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
    return completeness * prod(segment.confidence for segment in segments)
