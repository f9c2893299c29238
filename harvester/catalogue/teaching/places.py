"""Where a record's fields stand in the text that it was read from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from citation_styles import Name, Record
from citation_styles.text.folding import fold

# Long and distinctive values claim their words first: a year may also stand within a title.
_FIELDS = (
    *("title", "url", "doi", "container", "series", "publisher", "authors", "editors", "genre"),
    *("place", "arxiv", "isbn", "issn", "pages", "year", "volume", "issue", "number", "edition"),
)
WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+|\d+")
_BEFORE_SHORT_YEAR = re.compile(r"(?:['’‘]|[A-Z][- ]?)$")
_MAX_INITIALS = 3


class Place(NamedTuple):
    """`words` count the matches of WORD; `start` and `end` count characters."""

    field: str
    words: range
    start: int
    end: int


def field_places(text: str, record: Record) -> Iterator[Place]:
    """One for each name, and none for a value that the text does not spell out."""
    found = list(WORD.finditer(text))
    words: list[str | None] = [fold(match[0]) for match in found]
    for field in _FIELDS:
        value = getattr(record, field)
        for part in value if isinstance(value, list) else filter(None, [value]):
            place = _name_in(words, part) if isinstance(part, Name) else _phrase_in(words, part)
            if not place and field == "year":
                place = _year_in(text, found, str(part))
            elif not place and field == "pages":
                place = _shortened_pages_in(words, part)
            if place:
                words[place.start : place.stop] = [None] * len(place)
                yield Place(field, place, found[place.start].start(), found[place.stop - 1].end())


def words_of(value: object) -> list[str]:
    return [fold(word) for word in WORD.findall(str(value))]


def _phrase_in(words: list[str | None], value: object) -> range:
    wanted = words_of(value)
    for start, word in enumerate(words if wanted else ()):
        if word == wanted[0] and words[start : start + len(wanted)] == wanted:
            return range(start, start + len(wanted))
    return range(0)


def _year_in(text: str, found: list[re.Match[str]], year: str) -> range:
    """Within another field, such as the venue, and perhaps shortened as in "ABC '19"."""
    for index, match in reversed(list(enumerate(found))):
        is_short = match[0] == year[2:] and _BEFORE_SHORT_YEAR.search(text[: match.start()][-2:])
        if is_short or match[0] == year:
            return range(index, index + 1)
    return range(0)


def _shortened_pages_in(words: list[str | None], pages: str) -> range:
    """As in "341-98" for 341-398."""
    first, _, last = pages.partition("-")
    ends = (last[cut:] for cut in range(1, len(last)))
    return next(filter(None, (_phrase_in(words, f"{first}-{end}") for end in ends)), range(0))


def _name_in(words: list[str | None], name: Name) -> range:
    """The family name, with the given names or their initials on either side of it."""
    family = _phrase_in(words, name.literal or name.family)
    given = words_of(name.given)
    if not family or not given:
        return family
    initials = [word[:1] for word in given[:_MAX_INITIALS]]
    for form in (given, initials, ["".join(initials)]):
        before, after = family.start - len(form), family.stop + len(form)
        if before >= 0 and words[before : family.start] == form:
            return range(before, family.stop)
        if words[family.stop : after] == form:
            return range(family.start, after)
    return family
