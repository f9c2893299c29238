"""What kind of work appears in a well-known venue, by the lists in `data/venues/`."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from citation_styles.parser import cue_words
from citation_styles.text.folding import fold
from citation_styles.text.word_lists import DATA_FOLDER, read_entries

_TYPES = {
    "journals": "article-journal",
    "conferences": "paper-conference",
    "books": "book",
    "reports": "report",
}
# Abbreviations leave these out.
_SMALL_WORDS = frozenset({"the", "of", "on", "in", "and", "for", "its", "und", "der", "die", "das"})
_LONGEST_PUBLISHER = 45
_ACRONYM = re.compile(r"(?<![^\W\d])[^\W\d]*[A-Z][^\W\d]*[A-Z][^\W\d]*")


def _venue_names(kind: str) -> list[str]:
    lines = read_entries(DATA_FOLDER / "venues" / f"{kind}.txt")
    return [name.strip() for line in lines for name in line.split(";")]


@lru_cache(maxsize=10_000)
def type_of_venue(name: str) -> str:
    """The CSL type of what appears there, or "". A name of several words may be abbreviated."""
    words = _words(name.partition(" (")[0])
    for known, csl_type in _by_initials().get(_initials(words), ()):
        if words == known or (len(words) > 1 and all(map(str.startswith, known, words))):
            return csl_type
    return ""


def is_publisher(name: str) -> bool:
    if known := type_of_venue(name):
        return known == "book"
    others = (cue_words.JOURNAL, cue_words.CONFERENCE, cue_words.COLLECTION)
    is_named_so = len(name) < _LONGEST_PUBLISHER and cue_words.PUBLISHER.search(name)
    return bool(is_named_so) and not any(cue.search(name) for cue in others)


def types_of_acronyms(text: str) -> set[str]:
    known = _acronyms()
    return {known[word] for word in _ACRONYM.findall(text) if word in known}


def _words(name: str) -> list[str]:
    return [
        word for word in fold(name).split() if word not in _SMALL_WORDS and not word.isdecimal()
    ]


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words)


@cache
def _by_initials() -> dict[str, list[tuple[list[str], str]]]:
    venues = defaultdict(list)
    for kind, csl_type in _TYPES.items():
        for words in filter(None, map(_words, _venue_names(kind))):
            venues[_initials(words)].append((words, csl_type))
    return dict(venues)


@cache
def _acronyms() -> dict[str, str]:
    return {name: csl_type for kind, csl_type in _TYPES.items() for name in _venue_names(kind)}
