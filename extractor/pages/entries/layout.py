"""Titles that a list's layout fixes."""

import re
from collections.abc import Sequence

from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.references import Explanation, Printed

_FEWEST_ENTRIES = 3
_USUAL_SHARE = 0.4
_QUOTED_SHARE = 0.6
_INNER_QUOTE = r'(?<= )[“„][^"“”„]{1,80}[”“]'
_QUOTED = re.compile(rf'["“„]((?:[^"“”„]|{_INNER_QUOTE}){{15,600}})(?:["”]|(?<! )“)')
# Italian lists set the journal in quotation marks, behind "in".
_IN = re.compile(r"(?:^|[.,] )[Ii]n:? .$")
_GOES_ON = re.compile(r".(?: ?[:–—] ?\w| (?!in\b|to\b|(?:by|with) [A-Z])[a-z])")
_SLACK = 3


def layout_titles(entries: Sequence[Printed], read: Sequence[Explanation]) -> dict[int, Segment]:
    """By the index of the entry, for those that must be read again."""
    return _quoted_titles(entries, read) or _one_line_titles(entries, read)


def _quoted_titles(entries: Sequence[Printed], read: Sequence[Explanation]) -> dict[int, Segment]:
    """Where most entries quote a phrase, that is the title, whatever else reads like one."""
    quoted = {
        index: Segment(*found.span(1), Label.TITLE)
        for index, entry in enumerate(entries)
        if (found := _QUOTED.search(entry.text)) and not _IN.search(entry.text[: found.start(1)])
    }
    if len(quoted) < max(_FEWEST_ENTRIES, _QUOTED_SHARE * len(entries)):
        return {}
    return {
        index: title
        for index, title in quoted.items()
        if not entries[index].fixed
        and not any(_covers(s, title, entries[index].text) for s in read[index].segments)
    }


def _covers(segment: Segment, title: Segment, text: str) -> bool:
    """A title may open with a quotation, and go on behind it."""
    overhang = segment.end - title.end
    return (
        segment.label is Label.TITLE
        and abs(segment.start - title.start) <= _SLACK
        and (abs(overhang) <= _SLACK or (overhang > 0 and bool(_GOES_ON.match(text, title.end))))
    )


def _one_line_titles(entries: Sequence[Printed], read: Sequence[Explanation]) -> dict[int, Segment]:
    """Where many titles go on with a new sentence on a new line, one line is a summary."""
    found = {
        index: lines
        for index, (entry, explanation) in enumerate(zip(entries, read, strict=True))
        if not entry.fixed and len(lines := _title_lines(entry, explanation.segments)) > 1
    }
    if len(found) < max(_FEWEST_ENTRIES, _USUAL_SHARE * len(entries)):
        return {}
    return {index: _likeliest(entries[index], lines) for index, lines in found.items()}


def _title_lines(entry: Printed, segments: Sequence[Segment]) -> list[Segment]:
    title = next((segment for segment in segments if segment.label is Label.TITLE), None)
    if not title:
        return []
    lines, start = [], title.start
    for low, high, kind in sorted(entry.hints):
        is_inside = kind == "break" and start < low and high < title.end
        if is_inside and entry.text[high].isupper() and entry.text[low - 1] not in ":,-–—":
            lines.append(Segment(start, low, Label.TITLE))
            start = high
    return [*lines, Segment(start, title.end, Label.TITLE)]


def _likeliest(entry: Printed, lines: list[Segment]) -> Segment:
    """The line that the markup names or links, else the last, which stands beside the rest."""

    def rank(line: Segment) -> tuple[bool, bool, int]:
        kinds = {kind for low, high, kind in entry.hints if low <= line.start + 1 < high}
        return "title" in kinds, "link" in kinds, line.start

    return max(lines, key=rank)
