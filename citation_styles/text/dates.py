"""Dates as references print them."""

import re
from calendar import monthrange
from typing import NamedTuple

from citation_styles.text.folding import fold
from citation_styles.text.word_lists import DATA_FOLDER, read_entries

YEAR_DIGITS = r"(?:1[5-9]|20)\d\d"
"""A year of publication, as a part for larger patterns: no group, and no boundaries."""
YEAR = re.compile(rf"(?<!\d){YEAR_DIGITS}(?!\d)")
_MONTH_LINES = [line.split() for line in read_entries(DATA_FOLDER / "months.txt")]
MONTHS = {fold(word): number for number, line in enumerate(_MONTH_LINES, 1) for word in line}
"""The number of each month by its folded names."""
MONTH_ABBREVIATIONS = [line[1] for line in _MONTH_LINES]
_MONTH_WORDS = {*MONTHS, *(word for line in _MONTH_LINES for word in line)}
MONTH_NAME = rf"(?:(?i:{'|'.join(sorted(_MONTH_WORDS, reverse=True))})(?![^\W\d]))"
"""A month's name or abbreviation without its full stop, as a part for larger patterns."""
_NUMERIC = (
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d?))?"),
    re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})"),
)
_CENTURY_PIVOT = 50


class Date(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None


def parse_date(text: str) -> Date:
    """A day is given only if it is a single one, and a month only if it cannot be mistaken."""
    if not (match := YEAR.search(text)):
        return Date()
    year = int(match[0])
    if len(text) < 7:
        return Date(year)
    for pattern in _NUMERIC:
        # "2010-11" is more often a winter than a November.
        if (parts := pattern.fullmatch(text)) and (parts["day"] or text[5:] != f"{year + 1}"[2:]):
            return existing_date(year, int(parts["month"]), int(parts["day"] or 0))
    days = [word for word in fold(text).split() if word.isdecimal() and len(word) < 3]
    return existing_date(year, named_month(text), int(days[0]) if len(days) == 1 else 0)


def is_year(word: str) -> bool:
    return len(word) == 4 and YEAR.match(word) is not None


def named_month(text: str) -> int:
    """The number of the first month that the text names, or 0."""
    return next((MONTHS[word] for word in fold(text).split() if word in MONTHS), 0)


def year_from_two_digits(digits: str) -> int:
    """The year in a name such as "ICSE '04"."""
    return int(digits) + (2000 if int(digits) < _CENTURY_PIVOT else 1900)


def existing_date(year: int, month: int, day: int) -> Date:
    """Without a month or day that the calendar lacks."""
    if not 1 <= month <= 12:
        return Date(year)
    return Date(year, month, day if 1 <= day <= monthrange(year, month)[1] else None)
