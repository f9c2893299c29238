"""How two lists of authors relate, whatever their order and the form of the names."""

from collections.abc import Iterable, Set
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from citation_styles.record import Name
from harvester.catalogue.matching.telling_words import NO_PERSON, spell, without_markup

# Enough to recognise a collaboration of thousands.
_MAX_PEOPLE = 30
_NO_NAMES = frozenset({"al", "anon", "anonymous", "et", "others", "jr", "sr", "ii", "iii", "and"})


class Person(NamedTuple):
    """`words` holds given names too, since sources confuse them with the family name."""

    family: str
    initials: str
    words: tuple[str, ...]


class PeopleMatch(StrEnum):
    EQUAL = auto()
    SUBSET = auto()
    MOST = auto()
    FEW = auto()
    UNKNOWN = auto()
    DISJOINT = auto()


def read_people(names: Iterable[Name]) -> tuple[Person, ...]:
    people = dict.fromkeys(filter(None, map(_read_person, names)))
    return tuple(people)[:_MAX_PEOPLE]


def _are_no_persons(people: tuple[Person, ...]) -> bool:
    """A body or a web site that stands in for the authors neither agrees nor disagrees."""
    return 2 * sum(not NO_PERSON.isdisjoint((p.family, *p.words)) for p in people) >= len(people)


@lru_cache(maxsize=2**16)
def _read_person(name: Name) -> Person | None:
    printed = without_markup(name.literal or name.family).replace("'", "").replace("’", "")
    given = without_markup(name.given)
    front, _, last = printed.rpartition(" ")
    if not given and last.isupper() and len(last) <= 3 and not front.isupper() and front:
        printed, given = front, last  # "Meier AB", as MEDLINE writes it
    family_words = [word for word in spell(printed) if word not in _NO_NAMES]
    given_words = [word for word in spell(given) if word not in _NO_NAMES]
    if given.isupper() and len(given) <= 3:
        given_words = spell(" ".join(given))
    words = [word for word in given_words + family_words if len(word) > 1]
    if not words:
        # Single letters are stray initials, but single Chinese characters make a name.
        whole = "".join(family_words + given_words)
        return None if whole.isascii() else Person(whole, "", ())
    family = words.pop()
    if len(family_words) > 1:
        words.append("".join(family_words))
    initials = {word[0] for word in given_words + family_words if word != family}
    return Person(family, "".join(sorted(initials)) if given_words else "", tuple(words))


def match_people(
    a: tuple[Person, ...], b: tuple[Person, ...], stray_a: Set[str], stray_b: Set[str]
) -> tuple[PeopleMatch, int]:
    """The relation, and the number of people in common.

    `stray_a` and `stray_b` are words elsewhere in each record that may be names.
    """
    if not a or not b:
        strays = sum(person.family in (stray_b if a else stray_a) for person in a or b)
        return (PeopleMatch.SUBSET if strays else PeopleMatch.UNKNOWN), strays
    if a == b:
        return PeopleMatch.EQUAL, len(a)
    found_a, found_b = _count_found(a, b, stray_b), _count_found(b, a, stray_a)
    shared = max(found_a, found_b)
    if found_a == len(a) and found_b == len(b):
        return PeopleMatch.EQUAL, shared
    if found_a == len(a) or found_b == len(b):
        return PeopleMatch.SUBSET, min(len(a), len(b))
    if 2 * shared >= min(len(a), len(b)):
        return PeopleMatch.MOST, shared
    if shared:
        return PeopleMatch.FEW, shared
    if _are_no_persons(a) != _are_no_persons(b):
        return PeopleMatch.UNKNOWN, 0
    return PeopleMatch.DISJOINT, 0


def _count_found(people: tuple[Person, ...], others: tuple[Person, ...], stray: Set[str]) -> int:
    """In a team, initials are often those of the neighbour, and a family name is enough."""
    team = {other.family for other in others} if len(people) + len(others) > 2 else ()
    return sum(
        person.family in team
        or person.family in stray
        or any(_may_be_one(person, other) for other in others)
        for person in people
    )


def _may_be_one(a: Person, b: Person) -> bool:
    if a.family != b.family:
        if a.family in b.words or b.family in a.words or _is_turned_round(a, b):
            return True
        if ratio(a.family, b.family) < 75:
            return False
    return not a.initials or not b.initials or not set(a.initials).isdisjoint(b.initials)


def _is_turned_round(a: Person, b: Person) -> bool:
    """As "J. Han" and "H. Jiawei", whose given name was taken for the family name."""
    is_crossed = a.family[0] in b.initials and b.family[0] in a.initials
    return is_crossed and not (a.words and b.words) and a.family[0] != b.family[0]
