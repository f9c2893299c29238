"""An entry as it stood on its page, cut into runs by its typography and its record's fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from citation_styles import Name, Record, Span
from citation_styles.text.folding import fold

# Long and distinctive values claim their words first: a year may also stand within a title.
_FIELDS = (
    *("title", "url", "doi", "container", "series", "publisher", "authors", "editors", "genre"),
    *("place", "arxiv", "isbn", "issn", "pages", "year", "volume", "issue", "number", "edition"),
)
_WORD = re.compile(r"(?:[^\W_][\u0300-\u036f]*)+")
_MAX_INITIALS = 3


class Run(NamedTuple):
    text: str
    styles: tuple[str, ...]


class Stretch(NamedTuple):
    """`field` is empty for the text between fields."""

    field: str
    runs: list[Run]


def marked_text(text: str, spans: Sequence[Span], record: Record) -> list[Stretch]:
    """All of the text, in order. A field that the text does not spell out stays unmarked."""
    fields, cuts = [""] * len(text), {0, len(text)}
    for name, start, end in _places(text, record):
        fields[start:end] = [name] * (end - start)
        cuts |= {start, end}
    cuts |= {edge for span in spans for edge in span[:2] if 0 <= edge <= len(text)}
    pieces = pairwise(sorted(cuts))
    return [
        Stretch(field, [Run(text[start:end], _styles_at(start, spans)) for start, end in group])
        for field, group in groupby(pieces, key=lambda piece: fields[piece[0]])
    ]


def _styles_at(position: int, spans: Sequence[Span]) -> tuple[str, ...]:
    return tuple(sorted({span.kind for span in spans if span.start <= position < span.end}))


def _places(text: str, record: Record) -> Iterator[tuple[str, int, int]]:
    found = list(_WORD.finditer(text))
    words: list[str | None] = [fold(match[0]) for match in found]
    for field in _FIELDS:
        value = getattr(record, field)
        for part in value if isinstance(value, list) else filter(None, [value]):
            place = _name_in(words, part) if isinstance(part, Name) else _phrase_in(words, part)
            if place:
                words[place.start : place.stop] = [None] * len(place)
                yield field, found[place.start].start(), found[place.stop - 1].end()


def _words_of(value: object) -> list[str]:
    return [fold(word) for word in _WORD.findall(str(value))]


def _phrase_in(words: list[str | None], value: object) -> range:
    wanted = _words_of(value)
    for start, word in enumerate(words if wanted else ()):
        if word == wanted[0] and words[start : start + len(wanted)] == wanted:
            return range(start, start + len(wanted))
    return range(0)


def _name_in(words: list[str | None], name: Name) -> range:
    """The family name, with the given names or their initials on either side of it."""
    family = _phrase_in(words, name.literal or name.family)
    given = _words_of(name.given)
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
