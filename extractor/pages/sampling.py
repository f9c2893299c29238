"""Dismissing a long page by a few of its lines, where its bytes could not.

Unless a heading announces works, an entry is taken only with a date or a link to a work, and with
names or pages close by. Reading just those lines costs a fraction of reading all.
"""

from extractor.pages.candidates import IN_PRINT
from extractor.pages.dom.lines import Line
from extractor.pages.keywords import Keywords
from extractor.pages.links import leads_to_work
from extractor.pages.parts import Kind, Part, read_part
from extractor.pages.sections import ENUMERATOR, Topic, topic_of
from extractor.pages.shapes import SHORT_YEAR, YEAR
from extractor.pages.signs import Sign

_MIN_LINES = 30
_LONGEST_HEADING = 120
_LINES_AROUND = 4
_ENOUGH_SIGNS = 2
_ENTRY_KINDS = (Kind.TEXT, Kind.YEAR, Kind.BUTTONS)


def may_hold_entries(lines: list[Line], keywords: Keywords) -> bool:
    if len(lines) < _MIN_LINES or any(_announces_works(line, keywords) for line in lines):
        return True
    signs = 0
    for index, line in enumerate(lines):
        if _is_dated_or_linked(line):
            signs += _signs_around(lines, index, keywords)
            if signs >= _ENOUGH_SIGNS:
                return True
    return False


def _announces_works(line: Line, keywords: Keywords) -> bool:
    text = line.text
    if len(text) > _LONGEST_HEADING or not keywords.works.occur_in(text):
        return False
    text = ENUMERATOR.sub("", text)
    topic = topic_of(text, keywords)
    keys, unknown = keywords.headings.read(text)
    is_plain = not unknown or "thesis" in keys
    return topic is Topic.PUBLICATIONS or (topic is Topic.WORKS and is_plain)


def _is_dated_or_linked(line: Line) -> bool:
    text = line.text
    if ("19" in text or "20" in text or "18" in text) and YEAR.search(text):
        return True
    if ("'" in text or "’" in text) and SHORT_YEAR.search(text):
        return True
    return any(anchor.href[:1] != "#" and leads_to_work(anchor.href) for anchor in line.anchors)


def _signs_around(lines: list[Line], index: int, keywords: Keywords) -> int:
    part = _part_of(lines[index], keywords)
    if part.kind not in _ENTRY_KINDS:
        return 0
    if part.kind is Kind.YEAR:
        # It may date a whole list below.
        return _ENOUGH_SIGNS
    around = lines[max(index - _LINES_AROUND, 0) : index + _LINES_AROUND + 1]
    printed = (_part_of(line, keywords) for line in around if IN_PRINT.search(line.text))
    if any(other.kind is Kind.TEXT for other in printed):
        return _ENOUGH_SIGNS
    return any(_part_of(line, keywords).names is Sign.SURE for line in around)


def _part_of(line: Line, keywords: Keywords) -> Part:
    part = Part(line, 0)
    read_part(part, keywords)
    return part
