"""What one corrected entry suggests for another."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from citation_styles import Name, Record
from citation_styles.names import parse_names
from extractor.pages.hit import Hit
from harvester.catalogue.teaching.bounds import Bounds, Found, Known, landmarks_of
from harvester.catalogue.teaching.layout import Layout
from harvester.catalogue.teaching.places import words_of

# The title comes first, since the other fields are looked for behind it.
TAUGHT_FIELDS = (
    *("title", "container", "type", "year", "volume", "issue", "pages", "authors", "editors"),
    *("series", "publisher", "place", "genre", "number", "edition"),
)
_SHARED_BY_ENTRIES = ("container", "series", "publisher", "place", "genre")
_NAMES = ("authors", "editors")
_NUMBERS = ("volume", "issue", "pages", "number")
_MAX_NUMBER_LENGTH = 16


@dataclass
class Example:
    """An entry, the record that was read from it, and the values that a person gave instead."""

    hit: Hit
    record: Record
    values: Mapping[str, Any]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.hit, self.record)

    @cached_property
    def right(self) -> Record:
        return replace(self.record, **self.values)

    @cached_property
    def right_places(self) -> dict[str, range]:
        return self.layout.places_of(self.right)

    @cached_property
    def misread(self) -> list[str]:
        return [
            field
            for field in TAUGHT_FIELDS
            if not is_same(getattr(self.record, field), getattr(self.right, field))
        ]

    def known(self, field: str) -> Known:
        title = self.right_places.get("title") if field != "title" else None
        return Known(self.layout, landmarks_of(self.layout, title), self.right_places[field])


class Proposal(NamedTuple):
    """`kind` is "type", "clear", "copy" (the example's value), "turn" (names) or "bounds"."""

    field: str
    kind: str
    value: Any
    found: Found | None = None


class Teacher:
    """One example. The others sharpen its idea of where the fields lie."""

    def __init__(self, example: Example, others: Sequence[Example]) -> None:
        self.example = example
        self._kinds = {field: _kind(example, field) for field in example.misread}
        self._bounds = {
            field: Bounds(
                example.known(field), [o.known(field) for o in others if field in o.right_places]
            )
            for field, kind in self._kinds.items()
            if kind == "bounds"
        }

    def proposals(self, entry: Layout) -> Iterator[Proposal]:
        """Also those that would change nothing."""
        title = entry.places.get("title")
        for field, kind in self._kinds.items():
            if kind == "bounds":
                landmarks = landmarks_of(entry, title if field != "title" else None)
                found = self._bounds[field].find(entry, landmarks)
                if found and (value := self._read(field, entry.text_of(found.words))):
                    title = found.words if field == "title" else title
                    yield Proposal(field, kind, value, found)
            elif kind == "turn":
                yield Proposal(field, kind, _turned(getattr(entry.record, field), entry.text))
            elif kind:
                yield Proposal(field, kind, getattr(self.example.right, field))

    def _read(self, field: str, text: str) -> Any:
        if field in _NAMES:
            return parse_names(text)
        if field == "year":
            return _year(text, self.example.right.year or 0)
        if field in _NUMBERS:
            is_number = len(text) <= _MAX_NUMBER_LENGTH and any(map(str.isdigit, text))
            return re.sub(r"\s*[-–—]+\s*", "-", text) if is_number else ""
        return text if any(map(str.isalpha, text)) else ""


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, list):
        return [name.inverted() for name in one] == [name.inverted() for name in other]
    return words_of(one or "") == words_of(other or "")


def _kind(example: Example, field: str) -> str:
    read, right = getattr(example.record, field), getattr(example.right, field)
    if field == "type":
        return "type"
    if not right:
        return "clear"
    if field in _NAMES and is_same(_turned(read, example.hit.text), right):
        return "turn"
    if field in example.right_places:
        return "bounds"
    return "copy" if field in _SHARED_BY_ENTRIES else ""


def _turned(names: Sequence[Name], text: str) -> list[Name]:
    """Each name that is printed as two plain parts, with the other part as its family name."""

    def turn(name: Name) -> Name:
        if not name.given or "." in name.given or name.given.isupper():
            return name
        if str(name) in text:
            return Name(*str(name).split(" ", 1))
        is_printed = f"{name.family} {name.given}" in text or name.inverted() in text
        return Name(name.given, name.family) if is_printed else name

    return list(map(turn, names))


def _year(text: str, near: int) -> int | None:
    if not text.isdecimal() or len(text) not in (2, 4):
        return None
    years = [century + int(text) for century in (1900, 2000)] if len(text) == 2 else [int(text)]
    year = min(years, key=lambda year: abs(year - near))
    return year if abs(year - near) <= 60 else None
