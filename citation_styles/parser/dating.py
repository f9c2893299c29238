"""Which of the dates in a reference is that of its publication."""

import re
from collections.abc import Sequence

from citation_styles.parser.labels import Fields, Label, Segment
from citation_styles.record import Record
from citation_styles.text.dates import YEAR, parse_date, year_from_two_digits
from citation_styles.text.identifiers import Identifier

_SHORT_YEAR = re.compile(r"(?<=[A-Za-z \]]['’‘`])\d\d(?!\d)")
_ACRONYM_YEAR = re.compile(
    r"(?<=[A-Z]{2}-)(?<!COVID-)[0189]\d(?![\d-])|(?<=[A-Z]{2}-)2[0-6](?![\d-])"
)
_DAYS = re.compile(r"\b\d\d?\.? ?(?:[-–/]|und|bis) ?\d\d?\b")
# A yearbook "for 2018/19 (2020)" came out in the year in brackets.
_CAME_OUT = re.compile(r"(?:/\d{2,4})? [(\[](?:ersch(?:ienen|\.) )?(\d{4})[)\]]")
_LONGEST_DELAY = 6
_ISSUE_AND_YEAR = re.compile(r"([1-9][0-9]?)/([0-9]{2})")
_NOT_PUBLICATION_YEAR = re.compile(
    r"(?i)access|retriev|visited|cited|zugriff|abgerufen|abruf|stand\b|geprüft|consult|isbn|issn"
)


def set_date(record: Record, fields: Fields, identifiers: Sequence[Identifier]) -> None:
    _set_printed_date(record, fields, identifiers)
    _take_year_from_issue(record)


def _set_printed_date(record: Record, fields: Fields, identifiers: Sequence[Identifier]) -> None:
    text = record.raw
    # Several days are a meeting's, and its proceedings may have come out later.
    dates = sorted(
        _dates_by_rank(fields), key=lambda s: _is_meeting_before_imprint(text, s, fields)
    )
    for segment in dates:
        date = parse_date(text[segment.start : segment.end])
        if date.year:
            record.year, record.month, record.day = date
            record.field_confidence["year"] = segment.confidence
            late = _CAME_OUT.match(text, segment.end)
            if late and 0 < int(late[1]) - date.year <= _LONGEST_DELAY:
                record.year, record.month, record.day = int(late[1]), None, None
            return
    # A conference's name often holds the only year there is.
    for label in (Label.BOOKTITLE, Label.DATE, Label.JOURNAL, Label.VOLUME, Label.ISSUE):
        for segment in fields.get(label, ()):
            if match := YEAR.search(text, segment.start, segment.end):
                record.year = int(match[0])
            elif (label is Label.BOOKTITLE and (match := _year_in_acronym(text, segment))) or (
                match := _SHORT_YEAR.search(text, max(segment.start - 1, 0), segment.end + 5)
            ):
                record.year = year_from_two_digits(match[0])
            if match:
                record.field_confidence["year"] = 0.9 * segment.confidence
                return
    for label in (Label.OTHER, Label.NUMBER, Label.GENRE, Label.PUBLISHER, Label.PLACE):
        for segment in fields.get(label, ()):
            match = YEAR.search(text, segment.start, segment.end)
            if match and _is_loose_year(match, segment, identifiers):
                record.year, record.field_confidence["year"] = int(match[0]), 0.5
                return


def _year_in_acronym(text: str, segment: Segment) -> re.Match[str] | None:
    """The 19 of "AAAI-19", unless it counts the meetings, as in "19th … (ROOF-19)"."""
    match = _ACRONYM_YEAR.search(text, segment.start, segment.end + 4)
    return match if match and not re.search(rf"\b{match[0]}(?:st|nd|rd|th)", text) else None


def _dates_by_rank(fields: Fields) -> list[Segment]:
    """In order, but in "Title (2023). Journal 5 (2024)" the first is the year of the preprint."""
    dates = fields.get(Label.DATE, [])
    if len(dates) > 1 and Label.TITLE in fields and Label.JOURNAL in fields:
        title, journal = fields[Label.TITLE][0], fields[Label.JOURNAL][0]
        return sorted(dates, key=lambda date: title.start < date.start < journal.start)
    return dates


def _is_meeting_before_imprint(text: str, date: Segment, fields: Fields) -> bool:
    imprint = fields.get(Label.PLACE, []) + fields.get(Label.PUBLISHER, [])
    is_followed = any(segment.start > date.start for segment in imprint)
    return is_followed and bool(_DAYS.search(text, max(date.start - 8, 0), date.end))


def _is_loose_year(
    match: re.Match[str], segment: Segment, identifiers: Sequence[Identifier]
) -> bool:
    """A year among the remarks that is neither a date of access nor part of an address."""
    return not (
        any(segment.start <= item.start <= match.start() for item in identifiers)
        or _NOT_PUBLICATION_YEAR.search(match.string, segment.start, match.start())
        or match.start() - segment.start > 60
    )


def _take_year_from_issue(record: Record) -> None:
    """In "Heft 4/03", unlike the double issue "3/4", the second number is the year."""
    match = _ISSUE_AND_YEAR.fullmatch(record.issue)
    if not match or (match[2][0] != "0" and int(match[2]) <= int(match[1]) + 2):
        return
    year = year_from_two_digits(match[2])
    if record.year is None:
        record.year, record.field_confidence["year"] = year, record.field_confidence["issue"]
    if record.year == year:
        record.issue = match[1]
