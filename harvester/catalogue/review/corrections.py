"""A record's fields as the text that a person reads and types."""

import re
from calendar import monthrange
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from citation_styles import Record
from citation_styles.formats.people import ENDS_IN_OTHERS
from citation_styles.names import parse_name, parse_names
from citation_styles.names.person import ONLY_GIVEN
from citation_styles.record import FIELDS, FLAGS, ROLES, Name
from citation_styles.text import identifiers
from harvester.core.errors import UsageError
from harvester.core.urls import is_web_url

CORRECTABLE_FIELDS = tuple(name for name in FIELDS if name != "pdf")
WORK_TYPES = (
    *("article-journal", "paper-conference", "chapter", "book", "thesis", "report", "article"),
    *("article-magazine", "article-newspaper", "entry-encyclopedia", "review-book", "review"),
    *("manuscript", "speech", "patent", "software", "dataset", "webpage", "document"),
)
MAX_LENGTH = 20_000

_YEARS_AHEAD = 5
_RANGES = {
    "year": range(1000, datetime.now(UTC).year + _YEARS_AHEAD + 1),
    "month": range(1, 13),
    "day": range(1, 32),
}
_JOINS_NAMES = re.compile(r" (?:and|und|&|/) ")
_IDENTIFIERS: dict[str, Callable[[str], str]] = {
    "doi": identifiers.normalize_doi,
    "arxiv": identifiers.normalize_arxiv,
    "pmid": identifiers.normalize_pmid,
    "isbn": identifiers.normalize_isbn,
    "issn": identifiers.normalize_issn,
    "url": lambda text: text if is_web_url(text) else "",
}


class FieldError(UsageError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{name}: {problem}")
        self.name = name


def field_text(record: Record, name: str) -> str:
    """Lists are separated by semicolons; an organisation stands in braces."""
    value = getattr(record, name)
    if name in FLAGS:
        return "yes" if value else ""
    if name in ROLES:
        value = [
            f"{{{person.literal}}}" if person.literal else person.inverted() for person in value
        ]
    if isinstance(value, list):
        return "; ".join(value)
    return "" if value is None else str(value)


def field_values(texts: Mapping[str, str]) -> dict[str, Any]:
    """As `field_value` for each. An "et al." after the names is kept as a field of its own."""
    values = {name: field_value(name, text) for name, text in texts.items()}
    if any(ENDS_IN_OTHERS.search(texts.get(name, "")) for name in ("authors", "editors")):
        values["et_al"] = True
    return values


def check_date(record: Record, changed: Collection[str]) -> None:
    """Raise FieldError if the changed fields make a date that cannot be, or cannot be kept."""
    if "day" in changed and record.day and not record.month:
        raise FieldError("day", "a day needs a month")
    if "month" in changed and record.month and not record.year:
        raise FieldError("month", "a month needs a year")
    if record.year and record.month and record.day and not _RANGES.keys().isdisjoint(changed):
        days = monthrange(record.year, record.month)[1]
        if record.day > days:
            raise FieldError("day", f"this month has {days} days")


def field_value(name: str, text: str) -> Any:
    """The inverse of `field_text`. Empty text clears the field."""
    if name not in CORRECTABLE_FIELDS:
        raise FieldError(name, f"no such field; choose from {', '.join(CORRECTABLE_FIELDS)}")
    if len(text) > MAX_LENGTH:
        raise FieldError(name, f"longer than {MAX_LENGTH:,} characters")
    if name in (*ROLES, "keywords"):
        listed = text if name == "keywords" else ENDS_IN_OTHERS.sub("", text).rstrip(" ,")
        parts = [" ".join(part.split()) for part in re.split(r"[;\n]", listed) if part.strip()]
        return parts if name == "keywords" else [one for part in parts for one in _names(part)]
    text = " ".join(text.split())
    if name in FLAGS:
        return _flag(name, text)
    if name in _RANGES:
        return _number(name, text) if text else None
    if name == "type" and text not in WORK_TYPES:
        raise FieldError(name, f"choose from {', '.join(WORK_TYPES)}")
    if name in _IDENTIFIERS and text:
        if normalized := _IDENTIFIERS[name](text):
            return normalized
        raise FieldError(name, f"{text!r} is not valid")
    return text


def _names(text: str) -> list[Name]:
    """What stands between two semicolons: one name, or a list pasted from a reference."""
    if text.startswith("{") and text.endswith("}"):
        return [Name(literal=text[1:-1].strip())]
    if not _is_one_inverted_name(text) and len(names := parse_names(text)) > 1:
        return names
    if "," in text:
        family, given, suffix, *_ = (*map(str.strip, text.split(",", 2)), "")
        return [Name(family=family, given=given, suffix=suffix)]
    return [parse_name(text)]


def _is_one_inverted_name(text: str) -> bool:
    """In "García Márquez, Gabriel José" the comma ends the family name, whatever a parser says."""
    if text.count(",") != 1 or _JOINS_NAMES.search(text):
        return False
    words = text.partition(",")[0].split()
    has_initial = any(len(word.strip(".")) <= 2 and word.isupper() for word in words)
    return len(words) < 2 or not (has_initial or words[0].lower() in ONLY_GIVEN)


def _flag(name: str, text: str) -> bool:
    if text.lower() not in ("yes", "no", ""):
        raise FieldError(name, "expected yes or no")
    return text.lower() == "yes"


def _number(name: str, text: str) -> int:
    allowed = _RANGES[name]
    if not (text.isdecimal() and len(text) <= 4 and int(text) in allowed):
        raise FieldError(name, f"expected a number from {allowed[0]} to {allowed[-1]}")
    return int(text)
