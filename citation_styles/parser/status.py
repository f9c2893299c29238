"""Whether a reference says that its work has yet to appear."""

import re
from collections.abc import Sequence

from citation_styles.parser import cue_words
from citation_styles.parser.labels import Label, Segment
from citation_styles.record import Record
from citation_styles.text.dates import YEAR

SUBMITTED, IN_PRESS = "submitted", "in press"
_CUES = {IN_PRESS: cue_words.IN_PRESS, SUBMITTED: cue_words.SUBMITTED}
_SOURCES = (Label.JOURNAL, Label.BOOKTITLE)
_LEAD = re.compile(r"(?i)\W*(?:for publication )?(?:(?:in|at|to|by|for|bei|für)\b:? ?)?(?:the )?")
_ELSEWHERE = re.compile(r" (?:to|at|bei) \w")


def set_status(record: Record, segments: Sequence[Segment]) -> None:
    """The words are taken out of any field that has swallowed them."""
    text = record.raw
    source = next((segment.start for segment in segments if segment.label in _SOURCES), len(text))
    rest = [s for s in segments if s.label not in (Label.TITLE, Label.AUTHORS, Label.EDITORS)]
    # Searching is slow, and what comes before the rest is most of the text.
    start = next((s.start for s in rest if not text[s.start : s.end].isdigit()), 0)
    for status, cue in _CUES.items():
        if not cue.search(text, max(start - 3, 0)):
            continue
        for name in ("container", "publisher", "place", "genre", "series"):
            setattr(record, name, _without(cue, getattr(record, name)))
        for segment in rest:
            # The tagger takes the "in" of "in Arbeit" for that of a source.
            found = cue.search(text, max(segment.start - 3, 0), segment.end + 1)
            if not found or found[0] in record.container:
                continue
            # Behind a source, "submitted to" speaks of a later version.
            is_sequel = source < found.start() - 4 and _ELSEWHERE.match(text, found.end())
            is_dated = any(source < s.start < segment.start for s in rest if s.label is Label.DATE)
            is_history = is_dated and YEAR.search(text, found.end(), found.end() + 16)
            has_appeared = status == SUBMITTED and (is_history or (record.volume and record.pages))
            if not (is_sequel or has_appeared):
                record.status = record.status or status
                if record.container in found[0]:
                    record.container = ""


def _without(cue: re.Pattern[str], value: str) -> str:
    found = cue.search(value)
    if found and found.start() < 4 and (lead := _LEAD.match(value, found.end())):
        return value[lead.end() :]
    if found and len(value) - found.end() < 2 and value[: found.start()].rstrip()[-1] in ",.(":
        return value[: found.start()].rstrip(" ,(")
    return value
