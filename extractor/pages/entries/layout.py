"""Titles that a list's layout fixes."""

import re
from collections.abc import Sequence

from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.references import Printed

_FEWEST_ENTRIES = 3
_USUAL_SHARE = 0.4
_QUOTED_SHARE = 0.6
_INNER_QUOTE = r'(?<= )[“„][^"“”„]{1,80}[”“]'
_QUOTED = re.compile(
    rf'["“„]((?:[^"“”„]|{_INNER_QUOTE}){{15,600}})(?:["”]|(?<! )“)'
    r"|‘(?<!\w.)((?:[^‘’]|’(?=\w)){15,600})’|« ?([^«»]{15,600}?) ?»|「([^「」]{4,300})」"
)
# Italian lists set the journal in quotation marks, behind "in".
_IN = re.compile(r"(?:^|[.,] )[Ii]n:? .$")
_GOES_ON = re.compile(r".(?: ?[:–—] ?\w| (?!in\b|to\b|(?:by|with) [A-Z])[a-z])")
_COMMA_AT_QUOTE = re.compile(r",\W |.\W{1,2}[,，] ?(?!\W)|.」[（『]")
_SLACK = 3

_Fields = Sequence[Sequence[Segment]]


def layout_titles(entries: Sequence[Printed], read: _Fields) -> dict[int, Segment]:
    """By the index of the entry, for those that must be read again."""
    return _one_line_titles(entries, read) | _quoted_titles(entries, read)


def _quoted_titles(entries: Sequence[Printed], read: _Fields) -> dict[int, Segment]:
    """Where most entries quote a phrase, that is the title, whatever else reads like one."""
    quoted = {
        index: Segment(*found.span(found.lastindex or 0), Label.TITLE)
        for index, entry in enumerate(entries)
        if (found := _QUOTED.search(entry.text)) and not _IN.search(entry.text[: found.start() + 1])
    }
    is_habit = len(quoted) >= max(_FEWEST_ENTRIES, _QUOTED_SHARE * len(entries))
    return {
        index: title
        for index, title in quoted.items()
        if _outranks(title, read[index], entries[index].text, is_habit)
    }


def _outranks(quoted: Segment, segments: Sequence[Segment], text: str, is_habit: bool) -> bool:
    titles = [segment for segment in segments if segment.label is Label.TITLE]
    if any(_covers(title, quoted, text) for title in titles):
        return False
    # Behind a title, French sets its series in guillemets.
    if titles and titles[0].end < quoted.start and "«" in text[quoted.start - 2 : quoted.start]:
        return False
    # A title that opens with a quotation does not go on with a comma.
    opens = any(abs(title.start - quoted.start) <= _SLACK for title in titles)
    return is_habit or (opens and bool(_COMMA_AT_QUOTE.match(text, quoted.end - 1)))


def _covers(segment: Segment, title: Segment, text: str) -> bool:
    """A title may open with a quotation, and go on behind it."""
    overhang = segment.end - title.end
    return abs(segment.start - title.start) <= _SLACK and (
        abs(overhang) <= _SLACK or (overhang > 0 and bool(_GOES_ON.match(text, title.end)))
    )


def _one_line_titles(entries: Sequence[Printed], read: _Fields) -> dict[int, Segment]:
    """Where many titles go on with a new sentence on a new line, one line is a summary."""
    found = {
        index: lines
        for index, (entry, segments) in enumerate(zip(entries, read, strict=True))
        if len(lines := _title_lines(entry, segments)) > 1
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
