"""Filling in whom "Ders.", "Idem" or a dash stands for."""

import re
from collections.abc import Sequence

from citation_styles.names import repeats_previous
from citation_styles.parser.labels import Label, Segment
from citation_styles.record import Name, Record

_JOINER = re.compile(r"\s*(?:[/,;&]|and\b|und\b|u\.)")
_OPENING_FIELDS = (Label.AUTHORS, Label.EDITORS, Label.TITLE)


def repeat_names(record: Record, segments: Sequence[Segment], previous: Record | None) -> None:
    """At the start of an entry the mark means the previous entry's people; later, its authors."""
    fields = [segment for segment in segments if segment.label in _OPENING_FIELDS]
    if not record.title or not fields:
        return
    first = fields[0]
    role = Label.EDITORS if first.label is Label.EDITORS else Label.AUTHORS
    if previous and any(_repeats(record, role, start) for start in {0, first.start}):
        _infer(record, role, previous.authors or previous.editors, previous.confidence)
    for segment in fields[1:]:
        if segment.label is Label.EDITORS and _repeats(record, Label.EDITORS, segment.start):
            _infer(record, Label.EDITORS, record.authors, segment.confidence)
            break


def _repeats(record: Record, role: Label, start: int) -> bool:
    text = record.raw[start : start + 40]
    length = repeats_previous(text)
    # A dash straight before a name is a bullet.
    return length > 0 and (not getattr(record, role) or _JOINER.match(text, length) is not None)


def _infer(record: Record, role: Label, names: list[Name], confidence: float) -> None:
    if names:
        setattr(record, role, list(dict.fromkeys(names + getattr(record, role))))
        record.inferred.append(role.value)
        record.field_confidence[role.value] = confidence
