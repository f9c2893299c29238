"""Where a name's parts are in doubt, the rest of its list may show them."""

import re
from collections import Counter
from collections.abc import Sequence

from citation_styles import Name
from citation_styles.names import PARTICLES
from citation_styles.names.person import MAY_BE_GIVEN, ONLY_GIVEN
from extractor.pages.entries.draft import Draft

_FEWEST_TURNED, _CLEAR_MAJORITY = 3, 4
_SEVERAL = re.compile(r"\W*[-–—_]\W* [-–—_]|Dieselben")


def agree_on_names(entries: Sequence[Draft]) -> None:
    _repeat_only_the_owner(entries)
    _part_family_names(entries)
    _agree_on_order(entries)


def _repeat_only_the_owner(entries: Sequence[Draft]) -> None:
    """In one person's list, "Ders." or a dash is that person, whoever wrote the entry before."""
    repeating = [entry.record for entry in entries if "authors" in entry.record.inferred]
    counts = Counter(
        name.family for e in entries for name in e.record.authors if name.family in e.hit.text
    )
    owner = repeating and entries[0].hit.owner
    usual = [owner.family] if owner else [family for family, _ in counts.most_common(1)]
    for record in repeating:
        kept = [
            name for name in record.authors if name.family in usual or name.family in record.raw
        ]
        if any(name.family in usual for name in kept) and not _SEVERAL.match(record.raw):
            record.authors = kept


def _part_family_names(entries: Sequence[Draft]) -> None:
    """In a list that omits given names, "Ash, Birch" are two people."""
    bylines = [entry.record.authors for entry in entries if len(entry.record.authors) > 1]
    if sum(all(n.family and not n.given for n in names) for names in bylines) < 2:
        return
    for entry in entries:
        names = entry.record.authors
        if all(_is_two_families(name, entry.hit.text) for name in names):
            names[:] = [Name(part) for name in names for part in (name.family, name.given) if part]


def _is_two_families(name: Name, text: str) -> bool:
    is_word = name.given[1:].islower() and _may_be_family(name.given)
    return (is_word and name.inverted() in text) or not (name.given or name.literal)


def _agree_on_order(entries: Sequence[Draft]) -> None:
    """Only a name that is printed in full and without a comma can be in doubt."""
    bylines = [(entry.record.authors or entry.record.editors, entry.hit.text) for entry in entries]
    places = [
        (names, index, "." not in name.given[-1:] and f"{name.given} {name.family}" in text)
        for names, text in bylines
        for index, name in enumerate(names)
        if name.given
    ]
    owners = {entry.hit.owner for entry in entries if entry.hit.owner}
    sure = owners | {names[index] for names, index, is_bare in places if not is_bare}
    bare = {names[index] for names, index, is_bare in places if is_bare} - sure
    families = {name.family for name in sure if " " in name.family}
    already_turned = {
        name
        for names, text in bylines
        for name in names
        if name.given.lower() in ONLY_GIVEN and f"{name.family} {name.given}" in text
    }
    is_family_first = _is_family_first(bare, sure, len(already_turned))
    for names, index, is_bare in places:
        if is_bare and (name := names[index]) in bare:
            turned = Name(*f"{name.given} {name.family}".split(" ", 1))
            if turned in sure or (is_family_first and _may_be_family(turned.family)):
                names[index] = turned
            elif " " in name.given:
                names[index] = _with_double_family(name, families)


def _is_family_first(bare: set[Name], sure: set[Name], turned: int) -> bool:
    """A name that the page also prints the other way round counts twice."""
    turned += sum(
        2 * (Name(name.given, name.family) in sure)
        or (name.family.lower() in ONLY_GIVEN and _may_be_family(name.given))
        for name in bare
    )
    natural = sum(name.given.lower() in ONLY_GIVEN for name in bare)
    return turned >= max(_FEWEST_TURNED, _CLEAR_MAJORITY * natural, len(bare) / _CLEAR_MAJORITY)


def _may_be_family(word: str) -> bool:
    return word.lower() not in MAY_BE_GIVEN and word.lower() not in PARTICLES and "." not in word


def _with_double_family(name: Name, families: set[str]) -> Name:
    given, _, middle = name.given.rpartition(" ")
    family = f"{middle} {name.family}"
    return Name(family, given, name.suffix) if family in families else name
