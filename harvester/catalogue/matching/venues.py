"""Where a work appeared: the name of the venue, its kind, and the pages."""

import re
from enum import StrEnum, auto
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from citation_styles.record import Record
from harvester.catalogue.matching.telling_words import (
    KIND_PHRASES,
    STOP,
    UNPUBLISHED,
    VENUE_FILLER,
    spell,
    without_markup,
)
from harvester.catalogue.matching.titles import ELLIPSIS

_MAX_WORDS = 20
_LEAST_ARTICLE_NUMBER = 5000


class Kind(StrEnum):
    """Publications of different kinds are different works, even under one title."""

    UNKNOWN = ""
    ARTICLE = "article"
    # Conference papers and chapters: lists call a paper in a proceedings volume either.
    PAPER = "paper"
    BOOK = "book"
    PREPRINT = "preprint"
    REPORT = "report"
    THESIS = "thesis"


class Agreement(StrEnum):
    EQUAL = auto()
    CLOSE = auto()
    UNKNOWN = auto()
    CONFLICT = auto()


_KIND_OF_TYPE = {
    "article-journal": Kind.ARTICLE,
    "paper-conference": Kind.PAPER,
    "chapter": Kind.PAPER,
    "book": Kind.BOOK,
    "report": Kind.REPORT,
    "thesis": Kind.THESIS,
}
_KIND_WORDS = {*KIND_PHRASES["paper"], *KIND_PHRASES["article"]}
_PROCEEDINGS = {"proc", "proceedings"}
_FORM_WORDS = _PROCEEDINGS | _KIND_WORDS
_CUT = "…"
_FILLER = STOP | VENUE_FILLER | _FORM_WORDS | {_CUT}
_DIGITS = re.compile(r"\d+(?:st|nd|rd|th)?")
_PAGES = re.compile(r"(\d{1,9})[a-z]*(?:\s*[-‐‑–—−]+\s*[a-z]*(\d{1,9}))?", re.IGNORECASE)
# Spreadsheets turn "3-9" into "03-Sep".
_SPREADSHEET_DATE = re.compile(r"\d+-[A-Z][a-zä]{2}|[A-Z][a-zä]{2}-\d+|\d+\. [A-Z][a-zä]{2}")


@lru_cache(maxsize=2**15)
def read_venue(name: str) -> tuple[str, ...]:
    """The words of a venue's name; none for a series, or if too little of it is left."""
    if _named_kind(name) == "series":
        return ()
    name = without_markup(name)
    words = spell(_DIGITS.sub(" ", name))[:_MAX_WORDS]
    telling = set(words) - _FILLER - UNPUBLISHED
    if ELLIPSIS.search(name) or (words and words[-1] in STOP and len(words[-1]) > 1):
        words.append(_CUT)
    return tuple(words) if telling else ()


def proper_words(name: str) -> list[str]:
    """Those that all lists are likely to print for this venue. "Journal" is one of them."""
    return [word for word in read_venue(name) if word not in _FILLER or word in _KIND_WORDS]


def is_called_proceedings(name: str) -> bool:
    return not _PROCEEDINGS.isdisjoint(spell(name))


def states_kind(record: Record) -> bool:
    """Whether the record shows its kind, so that this is more than a parser's guess."""
    if _named_kind(record.container) or _named_kind(record.genre):
        return True
    match read_kind(record):
        case Kind.ARTICLE:
            return bool(record.issue)
        case Kind.BOOK:
            return bool(record.isbn or record.edition)
        case kind:
            return kind not in (Kind.PAPER, Kind.UNKNOWN)


def read_kind(record: Record) -> Kind:
    """The venue's own words count for more than the type, which is often a default."""
    for text in record.container, record.genre:
        if named := _named_kind(text):
            return Kind.PAPER if named == "series" else Kind(named)
    kind = _KIND_OF_TYPE.get(record.type, Kind.UNKNOWN)
    if record.container:
        is_numbered = record.number or record.issue or record.series_number or record.genre
        is_misread = kind is Kind.BOOK or (kind is Kind.REPORT and not is_numbered)
        return Kind.UNKNOWN if is_misread else kind
    is_placed = record.volume or (record.doi and "arxiv" not in record.doi.lower())
    if (record.arxiv and not is_placed) or _named_kind(record.publisher) == "preprint":
        return Kind.PREPRINT
    if kind is Kind.BOOK and not (record.publisher or record.isbn or record.edition):
        return Kind.UNKNOWN
    return Kind.UNKNOWN if kind in (Kind.ARTICLE, Kind.PAPER) else kind


def names_kind(venue: tuple[str, ...]) -> bool:
    """Whether the name itself says that this is, for example, a journal."""
    return bool(_named_kind(" ".join(venue)))


@lru_cache(maxsize=2**15)
def _named_kind(text: str) -> str:
    padded = f" {' '.join(spell(text))} "
    for kind, phrases in KIND_PHRASES.items():
        if any(f" {phrase} " in padded for phrase in phrases):
            return kind
    return ""


@lru_cache(maxsize=2**16)
def match_venues(a: tuple[str, ...], b: tuple[str, ...]) -> Agreement:
    """EQUAL if one name can be a spelling of the other, CLOSE if they have much in common."""
    if not a or not b:
        return Agreement.UNKNOWN
    agreement = _match_names(a, b)
    if agreement is Agreement.CONFLICT and _CUT in (a[-1], b[-1]):
        return Agreement.UNKNOWN
    # A conference may have a journal of the same name.
    if agreement is Agreement.EQUAL and (_adds_journal(a, b) or _adds_journal(b, a)):
        return Agreement.CLOSE
    return agreement


def _adds_journal(name: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether the name has a word like "Journal" of which the other lacks even the initial."""
    initials = other[0] if len(other) == 1 else [word[0] for word in other]
    return any(word in KIND_PHRASES["article"] and word[0] not in initials for word in name)


def _match_names(a: tuple[str, ...], b: tuple[str, ...]) -> Agreement:
    core_a, core_b = _core(a), _core(b)
    if ratio("".join(core_a), "".join(core_b)) >= 90:
        return Agreement.EQUAL
    found_a, found_b = _share_found(core_a, b), _share_found(core_b, a)
    if min(found_a, found_b) == 1 or _is_acronym_of(core_a, b) or _is_acronym_of(core_b, a):
        return Agreement.EQUAL
    return Agreement.CLOSE if max(found_a, found_b) >= 0.5 else Agreement.CONFLICT


def _core(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word not in _FILLER]


def _share_found(core: list[str], other: tuple[str, ...]) -> float:
    other_core = _core(other)
    found = sum(
        any(_abbreviates(word, whole) or _abbreviates(whole, word) for whole in other_core)
        # The names of the ACM's special interest groups put "SIG" before the acronym.
        or any(_spells(word.removeprefix("sig"), other, start) for start in range(len(other)))
        for word in core
    )
    return found / len(core)


def _abbreviates(short: str, whole: str) -> bool:
    """As "Psychol" and "Natl" do."""
    if short[0] != whole[0] or len(short) > len(whole):
        return False
    is_contraction = len(short) > 2 and whole.startswith(short[:-1]) and short[-1] == whole[-1]
    return whole.startswith(short) or is_contraction or ratio(short, whole) >= 85


def _is_acronym_of(core: list[str], name: tuple[str, ...]) -> bool:
    return len(core) == 1 and any(
        _spells(core[0], name, start, to_the_end=True)
        for start in range(name.index(_core(name)[0]) + 1)
    )


def _spells(acronym: str, words: tuple[str, ...], start: int, *, to_the_end: bool = False) -> bool:
    """Whether the beginnings of consecutive words make the acronym. Filler may be skipped."""
    if len(acronym) < 2 or acronym[0] != words[start][0]:
        return False
    spelled = {0}
    for position, word in enumerate(words[start:], start):
        skipped = spelled - {0} if word in _FILLER else set()
        spelled = skipped | {
            done + length
            for done in spelled
            for length in range(1, min(len(word), 4) + 1)
            if acronym.startswith(word[:length], done)
        }
        # An abbreviated name drops the "of" or "on" that its acronym keeps.
        spelled |= {done + 1 for done in spelled if acronym.startswith("o", done)}
        if len(acronym) in spelled and not (to_the_end and _core(words[position + 1 :])):
            return True
        if not spelled:
            break
    return False


def read_pages(text: str) -> tuple[int, ...]:
    """The first and the last page, or nothing."""
    match = _PAGES.search(text[:100])
    if not match or _SPREADSHEET_DATE.fullmatch(text):
        return ()
    first, last = match[1], match[2] or match[1]
    last = first[: -len(last)] + last  # "1217-24"
    return int(first), max(int(first), int(last))


def match_pages(a: tuple[int, ...], b: tuple[int, ...]) -> Agreement:
    if not a or not b:
        return Agreement.UNKNOWN
    # Offprints and articles published ahead of print all begin on page 1.
    if a[0] == 1 or b[0] == 1:
        return Agreement.CLOSE if a == b else Agreement.UNKNOWN
    if a[0] == b[0]:
        return Agreement.EQUAL
    # Neighbours share a page at most, so a longer overlap points to a typing error.
    overlap = min(a[1], b[1]) - max(a[0], b[0])
    return Agreement.CLOSE if overlap > 1 else Agreement.CONFLICT


def may_share_page(pages: tuple[int, ...]) -> bool:
    """Whether the text is as brief as a letter or an abstract, and not a numbered article."""
    return bool(pages) and pages[1] - pages[0] <= 1 and pages[0] < _LEAST_ARTICLE_NUMBER
