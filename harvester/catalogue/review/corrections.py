"""A record's fields as the text that a person reads and types."""

from collections.abc import Callable
from typing import Any

from citation_styles import Record
from citation_styles.names import parse_name
from citation_styles.record import FIELDS, FLAGS, ROLES, Name
from citation_styles.text import identifiers
from harvester.core.errors import UsageError
from harvester.core.urls import is_web_url

CORRECTABLE_FIELDS = tuple(name for name in FIELDS if name != "pdf")
WORK_TYPES = (
    *("article-journal", "paper-conference", "chapter", "book", "thesis", "report", "article"),
    *("article-magazine", "article-newspaper", "entry-encyclopedia", "review-book", "manuscript"),
    *("speech", "patent", "software", "dataset", "webpage", "document"),
)
MAX_LENGTH = 20_000

_RANGES = {"year": range(1000, 3000), "month": range(1, 13), "day": range(1, 32)}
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


def field_value(name: str, text: str) -> Any:
    """The inverse of `field_text`. Empty text clears the field."""
    if name not in CORRECTABLE_FIELDS:
        raise FieldError(name, f"no such field; choose from {', '.join(CORRECTABLE_FIELDS)}")
    if len(text) > MAX_LENGTH:
        raise FieldError(name, f"longer than {MAX_LENGTH:,} characters")
    if name in (*ROLES, "keywords"):
        parts = [" ".join(part.split()) for part in text.replace("\n", ";").split(";")]
        return [part if name == "keywords" else _name(part) for part in parts if part]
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


def _name(text: str) -> Name:
    if text.startswith("{") and text.endswith("}"):
        return Name(literal=text[1:-1].strip())
    if "," in text:
        # The person has said where the family name ends; no guessing may overrule that.
        family, given, suffix, *_ = (*map(str.strip, text.split(",", 2)), "")
        return Name(family=family, given=given, suffix=suffix)
    return parse_name(text)


def _flag(name: str, text: str) -> bool:
    if text.lower() not in ("yes", "no", ""):
        raise FieldError(name, "expected yes or no")
    return text.lower() == "yes"


def _number(name: str, text: str) -> int:
    allowed = _RANGES[name]
    if not (text.isdecimal() and len(text) <= 4 and int(text) in allowed):
        raise FieldError(name, f"expected a number from {allowed[0]} to {allowed[-1]}")
    return int(text)
