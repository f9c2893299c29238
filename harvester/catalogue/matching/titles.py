"""A title prepared for comparison."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from harvester.catalogue.matching.telling_words import (
    GENERIC,
    LABEL,
    NUMBERS,
    PART,
    STOP,
    first_number,
    spell,
    without_markup,
)

_MAX_LENGTH = 600

ELLIPSIS = re.compile(r"(…|\.\.\.)\W*$")
# MEDLINE and Embase append notes, as in "A title. [Review] [12 refs]".
_DATABASE_NOTES = re.compile(
    r"(?<=.{8})\[(?:(?:erratum|comment|retract|re?print|republish|update)\w* (?:appears )?(?:in|of"
    r"|from)\b.*|(?!errat|corr|reply|part|teil)[^\[\]]*\]\W*(?=\[|$))",
    re.IGNORECASE,
)
# Web of Science marks an erratum by the place of the original: "A title (vol 3, pg 14, 2001)".
_CORRECTED_PLACE = re.compile(r"\(vol \w+, pg \w+, \d{4}\)", re.IGNORECASE)
_CITATION_TAIL = re.compile(
    r"[.,;\"”](?<=.{13})\s*(?:in:? )?(?:proc\b|proceedings\b|tech(?:nical|\.) rep|to appear\b).*",
    re.IGNORECASE,
)
_EDITION = re.compile(
    r"\b(\d{1,2}(?:st|nd|rd|th|\.)|second|third|fourth|fifth|zweite|dritte|vierte|fünfte)"
    r"(?:,? [\w.]+){0,3}?,? ?(?:edition|edn?|auflage|aufl)\b",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")
_BREAK = re.compile(r"[:;?!()\[\]—：\"“”„]|\.\s|\s[-–]+\s|--")


class Title(NamedTuple):
    """`words` leaves out stop words; `breaks` are the positions in it at which a subtitle
    may begin. `letters` is the whole title without spaces."""

    letters: str = ""
    words: tuple[str, ...] = ()
    breaks: tuple[int, ...] = ()
    part: str = ""
    is_cut: bool = False

    @property
    def is_generic(self) -> bool:
        return bool(self.letters) and GENERIC.issuperset(self.words)


# One batch of merging reads each title for its keys, for clustering and for the merged record.
@lru_cache(maxsize=2**13)
def read_title(text: str) -> tuple[Title, int]:
    """The title, and the number of the edition that it names, or 0."""
    text = without_markup(text[:_MAX_LENGTH])
    is_cut = ("…" in text or "..." in text) and bool(ELLIPSIS.search(text))
    if "[" in text:
        text = _DATABASE_NOTES.sub("", text)
    if "(" in text:
        text = _CORRECTED_PLACE.sub(": erratum", text)
    text = _CITATION_TAIL.sub("", text)
    edition = 0
    if match := _EDITION.search(text):
        edition = first_number(match[1])
        text = text[: match.start()] + text[match.end() :]

    every_word: list[str] = []
    words: list[str] = []
    breaks = set()
    segments = [spell(segment) for segment in _BREAK.split(text)]
    for segment in [s for s in segments if not LABEL.issuperset(s)] or segments:
        breaks.add(len(words))
        spelled = [NUMBERS.get(w) or (w if w.isalpha() else _ORDINAL.sub("", w)) for w in segment]
        every_word += spelled
        words += [word for word in spelled if word not in STOP]
    # No whole title ends in "of" or "the".
    is_cut |= len(words) > 1 and every_word[-1] in STOP and len(every_word[-1]) > 1
    inner_breaks = tuple(sorted(breaks - {0, len(words)}))
    title = Title("".join(every_word), tuple(words), inner_breaks, _part(every_word), is_cut)
    return title, edition


def _part(words: list[str]) -> str:
    for word, following in () if PART.isdisjoint(words) else pairwise(words):
        is_label = following.isdigit() or (len(following) == 1 and word in ("part", "teil"))
        if word in PART and is_label:
            return following
    return ""
