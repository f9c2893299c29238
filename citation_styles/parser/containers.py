"""Which of the venues that a reference names is its container, and what that is called."""

import re

from citation_styles.parser.labels import Fields, Label, Segment, best_of
from citation_styles.parser.venues import is_publisher
from citation_styles.record import Record

_BEFORE_VENUE = re.compile(
    r"^(?:the (?=[A-Z])|(?:[Pp]resented|[Aa]ccepted) (?:at|to) (?:the )?|(?:\w+ )?\d{4} [·•|] )"
)
_BEHIND_VENUE = re.compile(
    r"(?<=.{4}),? \(?(?:held )?(?:[Ii]n conjunction|[Cc]o-?located) with .*"
    r"|(?<=.{12})(?:\. Schriftenreihe|, (?:special|symposium) issue) .*"
)
_LONGEST_TAG = 12
_LONGEST_GAP = 12
_SHORTEST_VERSION = 25
_OF_ONE_VERSION = (Label.DATE, Label.VOLUME, Label.ISSUE, Label.PAGES)


def choose_container(fields: Fields) -> None:
    """Leaves one. Of several versions, that in a journal counts, with its own date and pages."""
    containers = sorted(fields.pop(Label.JOURNAL, []) + fields.pop(Label.BOOKTITLE, []))
    if not containers:
        return
    containers = containers[_is_tag(containers, fields) :]
    journals = [venue for venue in containers if venue.label is Label.JOURNAL]
    is_published = any(_has_volume(journal, fields) for journal in journals)
    container = best_of(journals if is_published else containers)
    fields[container.label] = [container]
    if is_published and len(containers) > 1:
        later = (v.start for v in containers if v.start > container.end + _SHORTEST_VERSION)
        end = next(later, float("inf"))
        for label in _OF_ONE_VERSION:
            if own := [s for s in fields.get(label, ()) if container.end <= s.start < end]:
                fields[label] = own


def _has_volume(venue: Segment, fields: Fields) -> bool:
    gaps = (volume.start - venue.end for volume in fields.get(Label.VOLUME, ()))
    return any(0 <= gap < _LONGEST_GAP for gap in gaps)


def _is_tag(containers: list[Segment], fields: Fields) -> bool:
    """Whether the first is an acronym that leads the entry, or the venue's full name."""
    if len(containers) < 2 or Label.TITLE not in fields:
        return False
    first, second = containers[:2]
    leads = first.end < fields[Label.TITLE][0].start or second.start - first.end < _LONGEST_TAG
    return leads and first.end - first.start < _LONGEST_TAG < second.end - second.start


def tidy_container(record: Record) -> None:
    """Without the sentence around it, and none at all if it is the publisher of a whole book."""
    record.container = _BEHIND_VENUE.sub("", _BEFORE_VENUE.sub("", record.container))
    is_part = record.publisher or record.volume or "-" in record.pages
    if record.container and not is_part and is_publisher(record.container):
        record.publisher, record.container = record.container, ""
        record.field_confidence["publisher"] = record.field_confidence.pop("container")
