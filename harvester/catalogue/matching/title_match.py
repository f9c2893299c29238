"""How two titles relate.

The share of equal letters cannot tell a typing error from "in children" against "in adults",
so the words are paired off, and those left over decide.
"""

from collections.abc import Callable, Set
from enum import Enum, auto

from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.fuzz import ratio

from harvester.catalogue.matching.titles import Title
from harvester.catalogue.matching.vocabulary import (
    CONTRASTING_PREFIXES,
    DEBRIS,
    LEADING_NOTICE,
    NEGATION,
    NOTICE,
    SEQUEL,
)


class TitleMatch(Enum):
    EQUAL = auto()
    MISSPELLED = auto()
    SHORTENED = auto()  # one is cut off, or lacks a subtitle
    EMBEDDED = auto()  # one has more words before or after
    EXPANDED = auto()  # one has a few more words inside
    REWORDED = auto()  # mostly the same words, but each has some of its own
    LOOSE = auto()
    UNKNOWN = auto()
    OTHER_PART = auto()
    NOTICE = auto()  # one is an erratum to the other, or a comment on it
    UNRELATED = auto()


def match_titles(a: Title, b: Title, context: Callable[[], Set[str]]) -> tuple[TitleMatch, int]:
    """The relation, and the number of words in common.

    `context` gives the words of the records' other fields: in a title they are a parser's slip.
    """
    if not a.letters or not b.letters:
        return TitleMatch.UNKNOWN, 0
    if a.letters == b.letters:
        return TitleMatch.EQUAL, min(len(a.words), len(b.words))
    common = set(a.words).intersection(b.words)
    if 4 * len(common) < min(len(a.words), len(b.words)) and ratio(a.letters, b.letters) < 70:
        return TitleMatch.UNRELATED, len(common)

    extra_a, extra_b = _unpaired(a, b, common)
    shared = min(len(a.words) - len(extra_a), len(b.words) - len(extra_b))
    if not shared:
        return TitleMatch.UNRELATED, 0
    if 2 * shared >= min(len(a.words), len(b.words)):
        if distinction := _distinction(a, b, extra_a, extra_b):
            return distinction, shared
        if extra_a or extra_b:
            elsewhere = context()
            extra_a = _without_debris(a, extra_a, elsewhere)
            extra_b = _without_debris(b, extra_b, elsewhere)
    return _by_extra_words(a, b, extra_a, extra_b, shared), shared


def _unpaired(a: Title, b: Title, common: set[str]) -> tuple[list[int], list[int]]:
    """The positions of the words in each title that the other lacks, however misspelled."""
    extra_a = [i for i, word in enumerate(a.words) if word not in common]
    extra_b = [i for i, word in enumerate(b.words) if word not in common]
    paired_a = {i for i in extra_a if _is_spaced_otherwise(a, i, b)}
    paired_b = {j for j in extra_b if _is_spaced_otherwise(b, j, a)}
    for i in extra_a:
        for j in extra_b:
            x, y = a.words[i], b.words[j]
            if _is_misspelling(x, y) or _is_stump(a, i, y) or _is_stump(b, j, x):
                paired_a.add(i)
                paired_b.add(j)
    return [i for i in extra_a if i not in paired_a], [j for j in extra_b if j not in paired_b]


def _is_spaced_otherwise(title: Title, position: int, other: Title) -> bool:
    word = title.words[position]
    if len(word) > 3 and word in other.letters:
        return not any(prefix + word in other.words for prefix in CONTRASTING_PREFIXES)
    before = title.words[position - 1] + word if position else None
    after = "".join(title.words[position : position + 2])
    return before in other.words or after in other.words


def _is_stump(title: Title, position: int, whole: str) -> bool:
    word = title.words[position]
    return position == len(title.words) - 1 and word.isalpha() and whole.startswith(word)


def _is_misspelling(x: str, y: str) -> bool:
    length = max(len(x), len(y))
    if length < 4 or x.isdigit() or y.isdigit():
        return False
    allowed = 1 if length < 8 else 2
    is_inflection = min(len(x), len(y)) > 3 and Prefix.similarity(x, y) >= max(5, length - 3)
    if not is_inflection and OSA.distance(x, y, score_cutoff=allowed) > allowed:
        return False
    if x.rstrip("0123456789") == y.rstrip("0123456789"):
        return x.isalpha() or y.isalpha()  # a footnote mark, but not CD34 against CD38
    return _stems(x).isdisjoint(_stems(y))


def _stems(word: str) -> set[str]:
    stems = {word.removeprefix(prefix) for prefix in CONTRASTING_PREFIXES}
    return {stem for stem in stems if len(stem) > 3}


def _distinction(a: Title, b: Title, extra_a: list[int], extra_b: list[int]) -> TitleMatch | None:
    """The small differences that make another work."""
    if a.part and b.part and a.part != b.part:
        return TitleMatch.OTHER_PART
    only_a, only_b = {a.words[i] for i in extra_a}, {b.words[i] for i in extra_b}
    if any(map(str.isdigit, only_a)) and any(map(str.isdigit, only_b)):
        return TitleMatch.OTHER_PART
    for title, added, other in (a, only_a, b), (b, only_b, a):
        is_announced = title.words[0] in added & LEADING_NOTICE
        is_appended = added and added <= LEADING_NOTICE - {"review"} and not other.is_cut
        if added & NOTICE or is_announced or is_appended:
            return TitleMatch.NOTICE
        if _suggests_sequel(title, added) and not other.is_cut:
            return TitleMatch.REWORDED
    return None


def _suggests_sequel(title: Title, added: set[str]) -> bool:
    numbers = {word for word in added if word.isdigit() and 1 < int(word) < 10}
    ends_of_segments = {title.words[end - 1] for end in (*title.breaks, len(title.words))}
    return bool(added & SEQUEL or title.part in added - {"1"} or numbers & ends_of_segments)


def _without_debris(title: Title, extra: list[int], context: Set[str]) -> list[int]:
    """Without the names, venue words and numbers that cling to either end of the title."""
    remaining = set(extra)
    for positions in range(len(title.words)), reversed(range(len(title.words))):
        for position in positions:
            word = title.words[position]
            if position not in extra:
                break
            is_initial = len(word) == 1 and word.isascii() and position < len(title.words) - 1
            if is_initial or word in context or word in DEBRIS or word[0].isdigit():
                remaining.discard(position)
    return sorted(remaining)


def _by_extra_words(
    a: Title, b: Title, extra_a: list[int], extra_b: list[int], shared: int
) -> TitleMatch:
    if not extra_a and not extra_b:
        return TitleMatch.MISSPELLED if _in_same_order(a, b) else TitleMatch.REWORDED
    if not extra_a or not extra_b:
        shorter, longer = (b, a) if extra_a else (a, b)
        if match := _by_added_words(shorter, longer, extra_a or extra_b, shared):
            return match
    overlap = 2 * shared / (2 * shared + len(extra_a) + len(extra_b))
    if overlap >= 0.65:
        return TitleMatch.REWORDED
    return TitleMatch.LOOSE if overlap >= 0.35 else TitleMatch.UNRELATED


def _in_same_order(a: Title, b: Title) -> bool:
    def order(title: Title, other: Title) -> list[str]:
        return [w for w in title.words if title.words.count(w) == other.words.count(w) == 1]

    return order(a, b) == order(b, a)


def _by_added_words(
    shorter: Title, longer: Title, added: list[int], shared: int
) -> TitleMatch | None:
    # A word of the shorter title may recur in the subtitle, so its end is found by counting.
    if added[0] >= shared:
        is_subtitle = any(shared <= position <= added[0] for position in longer.breaks)
        if is_subtitle or shorter.is_cut:
            return TitleMatch.SHORTENED
    start = next((i for i, position in enumerate(added) if position != i), len(added))
    before, others = added[:start], added[start:]
    if not others and start in longer.breaks and shared > 1:
        return TitleMatch.SHORTENED
    if shared < 3 or any(longer.words[i] in NEGATION for i in added if i <= shared + start):
        return None
    if all(position >= len(before) + shared for position in others):
        return TitleMatch.EMBEDDED
    return TitleMatch.EXPANDED if 3 * len(added) <= shared else None
