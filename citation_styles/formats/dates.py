"""Dates as reference managers and spreadsheets spell them."""

import re

from citation_styles.text.dates import YEAR, Date, existing_date, named_month

_MAX_CHARACTERS = 100
# A spreadsheet that takes a year for a quantity groups its thousands.
_GROUPED_YEAR = re.compile(r"([12])[.,'’ ](\d{3})(?:[.,]0+)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_AFTER_YEAR = re.compile(r"[-/.](\d\d?)(?!\d)(?:[-/.](\d\d?)(?!\d))?")
_BEFORE_YEAR = re.compile(r"(?:(\d\d?)([-/.]) ?)?(\d\d?)[-/.] ?")
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])")


def read_date(text: str) -> Date:
    """As much of the date as is certain: 03/04/2020 gives only the year."""
    text = text[:_MAX_CHARACTERS].strip()
    if grouped := _GROUPED_YEAR.fullmatch(text):
        text = grouped[1] + grouped[2]
    elif compact := _COMPACT.fullmatch(text):
        text = "-".join(compact.groups())
    if not (year := YEAR.search(text)):
        return Date()
    before, after = text[: year.start()], text[year.end() :]
    if not before and (parts := _AFTER_YEAR.match(after)):
        return existing_date(int(year[0]), int(parts[1]), int(parts[2] or 0))
    if parts := _BEFORE_YEAR.fullmatch(before):
        return existing_date(int(year[0]), *_month_and_day(parts))
    rest = f"{before} {after}"
    day = _DAY.search(rest)
    return existing_date(int(year[0]), named_month(rest), int(day[0]) if day else 0)


def date_from_parts(year: str, month: str, day: str) -> Date:
    """A date whose parts have fields of their own; `year` may hold a whole date."""
    date = read_date(year)
    if date.year is None or date.month or not month:
        return date
    named_day = _DAY.search(month) if named_month(month) else None
    return existing_date(
        date.year,
        named_month(month) or _number(month),
        _number(day) or (int(named_day[0]) if named_day else 0),
    )


def _number(text: str) -> int:
    digits = _DAY.match(text)
    return int(digits[0]) if digits else 0


def _month_and_day(parts: re.Match[str]) -> tuple[int, int]:
    first, second = int(parts[1] or 0), int(parts[3])
    if not first or parts[2] == "." or first > 12 or first == second:
        return second, first
    return (first, second) if second > 12 else (0, 0)
