"""Whether one value of a field says all that another does, and more."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from citation_styles.record import Name
from citation_styles.text.folding import fold
from harvester.catalogue.matching.name_keys import family_key
from harvester.catalogue.matching.people import PeopleMatch, match_people, read_people
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.matching.telling_words import BYLINE, spell
from harvester.catalogue.matching.titles import read_title
from harvester.catalogue.matching.venues import Agreement, match_venues, read_pages, read_venue

Completes = Callable[[Any, Any], bool]


def fullest_names(names: list[Name], others: Iterable[Name]) -> list[Name]:
    """Each name with the fullest given names that any record of the work prints for it."""
    printed = set(others)
    if len(set(map(family_key, printed))) == len(printed):
        return names
    spellings, bearers = defaultdict(set), defaultdict(list)
    for name in printed:
        spellings[family_key(name)].add(name)
    for name in names:
        bearers[family_key(name)].append(name)
    return [_fullest(n, spellings[family_key(n)], bearers[family_key(n)]) for n in names]


def _fullest(name: Name, spellings: set[Name], co_authors: list[Name]) -> Name:
    if len(spellings) == 1:
        return name

    def fits(one: Name, other: Name) -> bool:
        return spelling_of(one).fits(spelling_of(other))

    def fullness(one: Name) -> tuple[int, int]:
        given = spelling_of(one).given
        return sum(not word.is_short for word in given), len(given)

    fuller = [
        other
        for other in spellings
        if fullness(other) > fullness(name) and fits(other, name)
        if not (other.given.isupper() and spelling_of(other).is_full)
    ]
    is_plain = all(fits(*pair) for pair in combinations(fuller, 2)) and all(
        sum(fits(other, bearer) for bearer in co_authors) == 1 for other in fuller
    )
    if not fuller or not is_plain:
        return name
    return replace(name, given=max(fuller, key=lambda other: (fullness(other), other.given)).given)


def without_byline(title: str, titles: Iterable[str], names: Sequence[Name]) -> str:
    """A page calls itself "Title by N.N." or "N.N.: Title", where lists print the title alone."""
    for other in sorted(titles, key=lambda other: (-len(other), other)):
        head, found, tail = f" {fold(title)} ".partition(f" {fold(other)} ")
        if found and (added := spell(f"{head} {tail}")):
            families = {word for name in names for word in spell(name.family)[-1:]}
            if not families.isdisjoint(added) and _is_byline(added, names):
                return other
    return title


def _is_byline(words: list[str], names: Sequence[Name]) -> bool:
    printed = {word for name in names for word in spell(str(name))}
    # A given name may be written out where the lists have its initial.
    return all(word in printed or word in BYLINE or word[0] in printed for word in words)


def _completes_title(full: str, partial: str) -> bool:
    longer, shorter = read_title(full)[0], read_title(partial)[0]
    if longer.letters == shorter.letters or not longer.letters.startswith(shorter.letters):
        return False
    length = len(shorter.words)
    ends_within_word = longer.words[:length] != shorter.words
    # After a full stop there may as well be a venue that the parser failed to cut off.
    has_subtitle = any(fold(main) == fold(partial) for main in re.split(r"[:?]| [-–—] ", full))
    return shorter.is_cut or ends_within_word or has_subtitle


def _completes_names(full: list[Name], partial: list[Name]) -> bool:
    a, b = read_people(full), read_people(partial)
    match, _ = match_people(a, b, frozenset(), frozenset())
    if match is PeopleMatch.SUBSET:
        return len(a) > len(b)
    same_families = {person.family for person in a} == {person.family for person in b}
    return match is PeopleMatch.EQUAL and same_families and _letters(full) > _letters(partial)


def _letters(names: list[Name]) -> int:
    return len("".join(spell(" ".join(map(str, names)))))


def _completes_venue(full: str, partial: str) -> bool:
    a, b = read_venue(full), read_venue(partial)
    return match_venues(a, b) is Agreement.EQUAL and len("".join(a)) > len("".join(b))


def _completes_pages(full: str, partial: str) -> bool:
    a, b = read_pages(full), read_pages(partial)
    return bool(a and b) and (a[0] == b[0] == b[1] < a[1] or (a == b and len(full) > len(partial)))


COMPLETES: dict[str, Completes] = {
    "title": _completes_title,
    "authors": _completes_names,
    "editors": _completes_names,
    "translators": _completes_names,
    "container": _completes_venue,
    "pages": _completes_pages,
}
