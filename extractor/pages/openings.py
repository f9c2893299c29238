"""Whether names or a venue between two titles belong to the one above or the one below."""

from collections.abc import Container, Iterator
from itertools import groupby

from extractor.pages.parts import Kind, Part
from extractor.pages.signs import Sign

_MIN_BYLINES = 3
_MIN_SHARE = 0.8


def opening_bylines(parts: list[Part], headings: Container[Part]) -> Iterator[int]:
    """The positions of the names in sections that begin with names, and set a title under each."""
    for is_heading, group in groupby(range(len(parts)), lambda n: parts[n] in headings):
        section = [n for n in group if parts[n].kind is Kind.TEXT and not is_heading]
        bylines = [n for n in section if _is_byline(parts[n])]
        if len(bylines) < _MIN_BYLINES or any(parts[n].title for n in section if n < bylines[0]):
            continue
        opening = [n for n in bylines if n < section[-1] and _is_title(parts[n + 1])]
        is_habit = len(opening) >= _MIN_SHARE * len(bylines)
        if is_habit and (opening[0], opening[-1]) == (bylines[0], bylines[-1]):
            yield from opening


def opening_venues(parts: list[Part], headings: Container[Part]) -> Iterator[int]:
    """The positions of the venues in sections that set venue, title and names in this order."""
    for is_heading, group in groupby(range(len(parts)), lambda n: parts[n] in headings):
        section = [n for n in group if parts[n].kind is Kind.TEXT and not is_heading]
        venues = [n for n in section if _is_dated_venue(parts[n])]
        if len(venues) < _MIN_BYLINES or venues[0] != section[0]:
            continue
        opening = [n for n in venues if n + 2 <= section[-1] and _is_byline(parts[n + 2])]
        is_habit = len(opening) >= _MIN_SHARE * len(venues)
        if is_habit and (opening[0], opening[-1]) == (venues[0], venues[-1]):
            yield from opening


def _is_dated_venue(part: Part) -> bool:
    return part.dated and not part.names and part.title is not Sign.SURE


def _is_byline(part: Part) -> bool:
    is_bare = not (part.title or part.has_coauthors or part.venue is Sign.SURE)
    return part.names is Sign.SURE and is_bare


def _is_title(part: Part) -> bool:
    return part.title is Sign.SURE
