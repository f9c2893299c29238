"""The words of two titles paired off, through typing errors, OCR damage and lost spaces."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import OSA, Indel, Prefix
from rapidfuzz.fuzz import partial_ratio, ratio

from harvester.catalogue.matching.dictionaries import are_forms, are_two_words, is_word
from harvester.catalogue.matching.telling_words import CONTRASTING_PREFIXES, DEBRIS
from harvester.catalogue.matching.titles import Title

# Words that start and end differently, and are less alike than this, have no relation at all.
_LEAST_LIKENESS = 60


@dataclass(slots=True)
class Side:
    """One of the two titles. `paired` and `extra` are ascending positions in its words."""

    title: Title
    paired: list[int]
    extra: list[int]

    @property
    def extra_words(self) -> set[str]:
        return {self.title.words[position] for position in self.extra}

    @property
    def head(self) -> list[int]:
        return [position for position in self.extra if position < self.paired[0]]

    @property
    def tail(self) -> list[int]:
        return [position for position in self.extra if position > self.paired[-1]]

    def pair(self, positions: Set[int]) -> None:
        self.paired = sorted({*self.paired, *positions})
        self.extra = [position for position in self.extra if position not in positions]


def without_debris(side: Side, other: Side, names: Set[str], venues: Set[str]) -> Side:
    """The side without the authors, venue and date that a parser left at the ends of its title.

    Where both titles go on, as "B cells" and "T cells" do, only plain cases count as debris.
    """
    words = side.title.words

    def is_name(position: int) -> bool:
        word = words[position]
        return word in names or any(len(name) > 4 and name in word for name in names)

    def looks_like_debris(position: int) -> bool:
        word = words[position]
        is_plain = word in venues or word in DEBRIS or word.isdigit() or len(word) == 1
        return is_plain or is_name(position)

    head, tail, breaks = side.head, side.tail, side.title.breaks
    is_set_off = side.paired[0] in breaks and len(head) > 1
    starts = [
        p for p in head if (is_name(p) if other.head and not is_set_off else looks_like_debris(p))
    ]
    if not other.head:
        starts += [p for p in head if len(words[p]) < 4 and p + 1 in breaks]
    ends = [p for p in tail if looks_like_debris(p) and (p in breaks or not other.tail)]
    start, end = max(starts, default=-1), min(ends, default=len(words))
    # Debris takes the rest of its sentence along.
    if starts:
        start = min((p - 1 for p in breaks if start < p <= side.paired[0]), default=start)
    if ends := [p for p in tail if looks_like_debris(p) and len(words[p]) > 1]:
        end = min(end, max((p for p in breaks if side.paired[-1] < p <= ends[0]), default=end))
    return replace(side, extra=[position for position in side.extra if start < position < end])


# Each variant of a record meets the same titles.
@lru_cache(maxsize=2**12)
def align(a: Title, b: Title) -> tuple[Side, Side]:
    first, second = _pair_equal_words(a, b), _pair_equal_words(b, a)
    found_first, found_second = _spaced_otherwise(first, second), _spaced_otherwise(second, first)
    for i, j in [*_split_words(first, second), *((i, j) for j, i in _split_words(second, first))]:
        found_first.add(i)
        found_second.add(j)
    contrasts = []
    for i in first.extra:
        for j in second.extra:
            x, y = a.words[i], b.words[j]
            if x[0] != y[0] and x[-1] != y[-1] and not ratio(x, y, score_cutoff=_LEAST_LIKENESS):
                continue
            if are_contrasted(x, y) or _are_other_words(a, i, b, j):
                contrasts.append((i, j))
            elif _is_misspelling(x, y) or _is_stump(a, i, y) or _is_stump(b, j, x):
                found_first.add(i)
                found_second.add(j)
    found_first -= {i for i, _ in contrasts}
    found_second -= {j for _, j in contrasts}
    lone_first = [a.words[i] for i in first.extra if i not in found_first]
    lone_second = [b.words[j] for j in second.extra if j not in found_second]
    first.pair(found_first - _parts_of_compounds(first, lone_second))
    second.pair(found_second - _parts_of_compounds(second, lone_first))
    return first, second


def _pair_equal_words(title: Title, other: Title) -> Side:
    side = Side(title, [], [])
    available = list(other.words)
    for position, word in enumerate(title.words):
        if word in available:
            available.remove(word)
            side.paired.append(position)
        else:
            side.extra.append(position)
    return side


def _spaced_otherwise(side: Side, other: Side) -> set[int]:
    """The extra words that the other title has too, if spaces are ignored."""
    if not side.extra or not other.extra:
        return set()
    letters = other.title.letters
    found = set()
    for position in side.extra:
        word = side.title.words[position]
        if len(word) < 4 or word in other.title.words:
            continue
        is_long = 6 <= len(word) <= len(letters) and word.isalpha()
        if word in letters or (is_long and partial_ratio(word, letters) >= 85):
            found.add(position)
    return found


def _split_words(pieces: Side, other: Side) -> Iterator[tuple[int, int]]:
    """The positions of a word's pieces in one title, each with that of the word in the other."""
    for position, following in pairwise(pieces.extra):
        if following == position + 1:
            joined = pieces.title.words[position] + pieces.title.words[following]
            for whole in other.extra:
                word = other.title.words[whole]
                if joined == word or _is_misspelling(joined, word):
                    yield from ((position, whole), (following, whole))


def _parts_of_compounds(side: Side, compounds: list[str]) -> set[int]:
    """That "synthesis" is found within "photosynthesis" does not make it the same word."""
    words = side.title.words
    return {p for p in side.extra if any(words[p] in compound for compound in compounds)}


def _is_stump(title: Title, position: int, whole: str) -> bool:
    word = title.words[position]
    return position == len(title.words) - 1 and word.isalpha() and whole.startswith(word)


def _is_misspelling(x: str, y: str) -> bool:
    length = max(len(x), len(y))
    if length < 4 or x.isdigit() or y.isdigit():
        return False
    if OSA.distance(x, y, score_cutoff=1) <= 1:
        return length > 4 or len(x) != len(y) or sorted(x) == sorted(y)  # not Iran and Iraq
    common = Prefix.similarity(x, y)
    if common >= max(5, length - 3) or (common > 2 and min(len(x), len(y)) > 3 and are_forms(x, y)):
        return True
    if length < 8:
        return False
    # Two exchanged letters already turn one technical term into another.
    is_slip = OSA.distance(x, y, score_cutoff=2) <= 2 and is_word(x) != is_word(y)
    return is_slip or Indel.distance(x, y, score_cutoff=3) <= 3


def _are_other_words(a: Title, i: int, b: Title, j: int) -> bool:
    """Words that look alike, but of which neither is a slip for the other."""
    x, y = a.words[i], b.words[j]
    if x.startswith(y) or y.startswith(x):
        # Niger and Nigeria, unless the title is cut off or a space is lost.
        both_end = (i + 1, j + 1) == (len(a.words), len(b.words))
        is_alike = (both_end or _is_misspelling(x, y)) and not (a.is_cut or b.is_cut)
    else:
        is_alike = _is_misspelling(x, y) or (ratio(x, y) >= 75 and x not in y and y not in x)
    return is_alike and are_two_words(x, y, {*a.words, *b.words})


def are_contrasted(x: str, y: str) -> bool:
    """As "linear" and "nonlinear" are, or "CD34" and "CD38"."""
    if x[-1].isdigit() and y[-1].isdigit():
        return x.rstrip("0123456789") == y.rstrip("0123456789")
    return x[-4:] == y[-4:] and not _stems(x).isdisjoint(_stems(y))


def _stems(word: str) -> set[str]:
    stems = {word.removeprefix(prefix) for prefix in CONTRASTING_PREFIXES}
    return {stem for stem in stems if len(stem) > 3}
