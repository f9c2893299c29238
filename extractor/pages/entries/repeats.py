"""A page may name a work twice, as a highlight and in its place."""

from collections import defaultdict
from collections.abc import Sequence

from citation_styles import Record
from citation_styles.record import FIELDS
from citation_styles.text.dates import MONTHS
from citation_styles.text.folding import fold

# Many works are called "Editorial"; comparing each with all would take quadratic time.
_MAX_COMPARED = 20
# A column keeps its title, and only these tell its instalments apart.
_DISTINCTIVE = ("year", "month", "day", "volume", "issue", "pages", "number", "edition", "genre")
_CONNECTIVES = frozenset({"and", "und", "in", "with", "et", "al", "of", "on", "the"})


def without_repeats(records: Sequence[Record | None]) -> list[Record | None]:
    """Each work stays where it is described most fully, and gains what its repeats add."""
    kept: dict[int, Record] = {}
    seen: dict[str, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        if record is None:
            continue
        namesakes = seen[fold(record.title or record.raw)]
        twin = next(
            (n for n in namesakes[: -_MAX_COMPARED - 1 : -1] if _is_same(kept[n], record)), None
        )
        if twin is not None and _fullness(record) <= _fullness(kept[twin]):
            fill_gaps(kept[twin], record)
            continue
        if twin is not None:
            fill_gaps(record, kept.pop(twin))
            namesakes.remove(twin)
        kept[index] = record
        namesakes.append(index)
    return [kept.get(index) for index in range(len(records))]


def fill_gaps(record: Record, other: Record) -> list[str]:
    """Copy the fields that only `other` has, and return their names."""
    gaps = [name for name in FIELDS if getattr(other, name) and not getattr(record, name)]
    for name in gaps:
        setattr(record, name, getattr(other, name))
        if name in other.inferred:
            record.inferred.append(name)
    return gaps


def _is_same(first: Record, second: Record) -> bool:
    if fold(first.raw) == fold(second.raw):
        pairs = (first.year, second.year), (first.pdf, second.pdf), (first.doi, second.doi)
        return all(one == other or not (one and other) for one, other in pairs)
    if first.doi and second.doi and first.doi != second.doi:
        return False
    for name in _DISTINCTIVE:
        values = getattr(first, name), getattr(second, name)
        if all(values) and values[0] != values[1]:
            return False
    if first.authors and second.authors and not _family_names(first) & _family_names(second):
        return False
    if first.doi and second.doi:
        return True
    # A highlight says less than the full entry, but nothing else; another version does.
    fewer, more = sorted((_details(first), _details(second)), key=len)
    if any(map(_is_number, fewer - more)) and any(map(_is_number, more - fewer)):
        return False
    return 2 * len(fewer & more) > len(fewer) or not fewer or _has_same_container(first, second)


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in MONTHS


def _details(record: Record) -> set[str]:
    """The words of an entry besides its title, names and year."""
    names = " ".join(str(name) for name in record.authors)
    known = set(fold(f"{record.title} {names} {record.year}").split())
    words = {word for word in fold(record.raw).split() if len(word) > 1 or word.isdecimal()}
    return words - known - _CONNECTIVES


def _has_same_container(first: Record, second: Record) -> bool:
    return bool(first.container) and fold(first.container) == fold(second.container)


def _family_names(record: Record) -> set[str]:
    return {fold(name.family or name.literal) for name in record.authors}


def _fullness(record: Record) -> int:
    return sum(bool(getattr(record, name)) for name in FIELDS)
