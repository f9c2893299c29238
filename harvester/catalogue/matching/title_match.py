"""How two titles relate.

The share of equal letters cannot tell a typing error from "in children" against "in adults",
so the words are paired off, and those left over decide.
"""

from collections.abc import Set
from enum import StrEnum, auto

from rapidfuzz.fuzz import partial_ratio, ratio

from harvester.catalogue.matching.alignment import Side, align, are_contrasted, without_debris
from harvester.catalogue.matching.dictionaries import is_word
from harvester.catalogue.matching.telling_words import (
    CONTRASTING_PREFIXES,
    LEADING_NOTICE,
    NEGATION,
    NOTICE,
    SEQUEL,
)
from harvester.catalogue.matching.titles import Title


class TitleMatch(StrEnum):
    EQUAL = auto()
    MISSPELLED = auto()
    SHORTENED = auto()  # one is cut off, or lacks a subtitle
    EMBEDDED = auto()  # one has more words before or after
    EXPANDED = auto()  # one has a few more words inside
    GARBLED = auto()  # words are out of order, or one has scraps for the other's words
    REWORDED = auto()  # mostly the same words, but each has some of its own
    LOOSE = auto()
    UNKNOWN = auto()
    OTHER_PART = auto()
    NOTICE = auto()  # one is an erratum to the other, or a comment on it
    UNRELATED = auto()


WHOLE_TITLE_MATCHES = (TitleMatch.EQUAL, TitleMatch.MISSPELLED, TitleMatch.SHORTENED)


def match_titles(a: Title, b: Title, names: Set[str], venues: Set[str]) -> tuple[TitleMatch, int]:
    """The relation, and the number of words in common.

    `names` and `venues` are words of the records' other fields, which parsers leave in titles.
    """
    if not a.letters or not b.letters:
        return TitleMatch.UNKNOWN, 0
    if a.letters == b.letters:
        match = TitleMatch.OTHER_PART if _numbers_differ(a, b) else TitleMatch.EQUAL
        return match, min(len(a.words), len(b.words))
    common = set(a.words).intersection(b.words)
    is_remote = 2 * len(common) < min(len(a.words), len(b.words))
    if is_remote and not partial_ratio(a.letters, b.letters, score_cutoff=65):
        return TitleMatch.UNRELATED, len(common)

    first, second = align(a, b)
    if not first.paired or not second.paired:
        return TitleMatch.UNRELATED, 0
    # Where spaces were lost, only one of the titles still shows how many words there are.
    shared = max(len(first.paired), len(second.paired))
    if 2 * shared >= min(len(a.words), len(b.words)) and (first.extra or second.extra):
        if distinction := _distinction(first, second):
            return distinction, shared
        first, second = (
            without_debris(first, second, names, venues),
            without_debris(second, first, names, venues),
        )
    return _by_extra_words(first, second, shared), shared


def _numbers_differ(a: Title, b: Title) -> bool:
    """As 1.12.2019 and 11.2.2019 do, though their digits are the same; 10 000 and 10000 do not."""
    if a.words == b.words:
        return False
    first, second = ([word for word in title.words if word.isdigit()] for title in (a, b))
    return len(first) == len(second) and first != second and "".join(first) == "".join(second)


def _distinction(a: Side, b: Side) -> TitleMatch | None:
    """The small differences that make another work."""
    if a.title.part and b.title.part and a.title.part != b.title.part:
        return TitleMatch.OTHER_PART
    if all(any(map(str.isdigit, side.extra_words)) for side in (a, b)):
        return TitleMatch.OTHER_PART
    for side, other in (a, b), (b, a):
        added, is_whole = side.extra_words, not other.title.is_cut
        is_announced = side.title.words[0] in added & LEADING_NOTICE
        # "A review" is a common subtitle.
        is_appended = added and added <= LEADING_NOTICE - {"review"} and is_whole
        if added & NOTICE or is_announced or is_appended:
            return TitleMatch.NOTICE
        if (is_whole and _suggests_sequel(side)) or _has_other_letter(side, other.title):
            return TitleMatch.REWORDED
    return None


def _has_other_letter(side: Side, other: Title) -> bool:
    """Whether "vitamin D" stands against "vitamin A", whose letter was taken for a stop word."""
    words = side.title.words
    letters = [p for p in side.extra if p and len(words[p]) == 1 and words[p].isalpha()]
    return any(f"{words[p - 1]}a{''.join(words[p + 1 : p + 2])}" in other.letters for p in letters)


def _suggests_sequel(side: Side) -> bool:
    title, added = side.title, side.extra_words
    ends_of_segments = (*title.breaks, len(title.words))
    # Further off, a number is an initial or a volume that the parser has left there.
    adjoining = [p for p in side.extra if p - 1 in side.paired and p + 1 in ends_of_segments]
    is_numbered = any(title.words[position] in tuple("23456789") for position in adjoining)
    return bool(added & SEQUEL or title.part in added - {"1"} or is_numbered)


def _by_extra_words(a: Side, b: Side, shared: int) -> TitleMatch:
    if not a.extra and not b.extra:
        if _in_same_order(a.title, b.title):
            return TitleMatch.MISSPELLED
        return TitleMatch.GARBLED if shared > 3 else TitleMatch.REWORDED
    if not a.extra or not b.extra:
        shorter, longer = (b, a) if a.extra else (a, b)
        if match := _by_added_words(shorter.title, longer, shared):
            return match
    if _are_scraps(a, b) or _are_scraps(b, a):
        return TitleMatch.GARBLED
    overlap = 2 * shared / (2 * shared + len(a.extra) + len(b.extra))
    if overlap >= 0.65:
        return TitleMatch.REWORDED
    return TitleMatch.LOOSE if overlap >= 0.35 else TitleMatch.UNRELATED


def _are_scraps(side: Side, other: Side) -> bool:
    """Whether a title's own words are only what scanning or a careless parser leaves."""

    def is_scrap(position: int) -> bool:
        word = side.title.words[position]
        if len(word) < 4 and position < side.paired[0]:
            return not other.head and word not in NEGATION | CONTRASTING_PREFIXES
        if is_word(word) or any(are_contrasted(word, whole) for whole in other.extra_words):
            return False
        if len(word) < 4:
            return all(len(whole) > 3 for whole in other.extra_words)  # but RNA is not DNA
        return any(ratio(word, whole) >= 45 and is_word(whole) for whole in other.extra_words)

    return (
        bool(side.extra)
        and 2 * len(other.extra) <= len(other.paired)
        and all(map(is_scrap, side.extra))
    )


def _in_same_order(a: Title, b: Title) -> bool:
    def order(title: Title, other: Title) -> list[str]:
        return [w for w in title.words if title.words.count(w) == other.words.count(w) == 1]

    return order(a, b) == order(b, a)


def _by_added_words(shorter: Title, longer: Side, shared: int) -> TitleMatch | None:
    words, breaks = longer.title.words, longer.title.breaks
    start, end = longer.paired[0], longer.paired[-1] + 1
    if longer.extra[0] >= end and (end in breaks or shorter.is_cut):
        return TitleMatch.SHORTENED
    if longer.extra[-1] < start and start in breaks and shared > 1:
        return TitleMatch.SHORTENED
    if shared < 3 or any(
        words[position] in NEGATION for position in longer.extra if position < end
    ):
        return None
    inside = [position for position in longer.extra if start < position < end]
    if not inside:
        return TitleMatch.EMBEDDED
    # What OCR leaves of a stop word is too short to count.
    added = sum(len(words[position]) > 2 or not words[position].isascii() for position in inside)
    return TitleMatch.EXPANDED if 3 * added <= shared else None
