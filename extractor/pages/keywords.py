"""The words that pages use, in every language: `languages/*.toml` and the user's own files."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from citation_styles.text.decoding import decode_text
from citation_styles.text.folding import fold
from citation_styles.text.memo import memoized

TYPES = ("review", "preprint", "thesis", "report", "chapter", "conference", "book", "article")
STATUSES = ("unfinished", "submitted", "forthcoming")
OTHER_KINDS = ("supervised", "poster", "patent", "software", "talk")
_HEADING_KEYS = (
    *("publications", "works", *TYPES, *STATUSES, *OTHER_KINDS),
    *("readings", "references", "course", "unrelated", "background", "contents"),
    *("timespan", "filler"),
)
_WORD_KEYS = ("venue", "function", "conjunction", "prose", "common")
_LABEL_KEYS = (
    *("title_label", "authors_label", "venue_label", "detail_label"),
    *("abstract", "note_label"),
)
_LINK_KEYS = ("fulltext", "aside", "button")
_KIND_REMARK_KEYS = ("spoken", "shown", "patented", "programmed")
_REMARK_KEYS = ("boilerplate", "prize", "remark", *_KIND_REMARK_KEYS)
_PERSON_KEYS = ("group", "honorific")
KEYS = frozenset(
    (*_HEADING_KEYS, *_WORD_KEYS, *_LABEL_KEYS, *_LINK_KEYS, *_REMARK_KEYS, *_PERSON_KEYS, "with")
)

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts in which a keyword may stand anywhere, as a range for regular expressions."""

_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_LANGUAGES = Path(__file__).with_name("languages")
_MIN_STEM = 3
_NOTHING: frozenset[str] = frozenset()


class KeywordError(ValueError):
    """A keyword file cannot be used; the message names it and says why."""


class Reading(NamedTuple):
    """The keys whose phrases occur in a text, and how many other words it has, numbers aside."""

    keys: frozenset[str]
    unknown: int


class Phrases:
    """Finds phrases in text, the longest first. A `*` at either end stands for any letters."""

    def __init__(self, lists: Mapping[str, Iterable[str]], keys: Iterable[str]) -> None:
        self._whole: dict[str, frozenset[str]] = {}
        self._beginnings: dict[str, frozenset[str]] = {}
        self._endings: dict[str, frozenset[str]] = {}
        self._anywhere: dict[str, frozenset[str]] = {}
        # For the first word of longer phrases, and the letter that follows it.
        self._most_words: dict[str, dict[str, int]] = {}
        for key in keys:
            for phrase in lists.get(key, ()):
                self._add(phrase, key)
        self._inner = _any_of(self._anywhere)
        # Most words are dismissed by these, without a look at each of their stems.
        self._inner_in_ascii = _any_of(filter(str.isascii, self._anywhere))
        self._first_letters = {stem[:_MIN_STEM] for stem in self._beginnings}
        self._last_letters = {stem[-_MIN_STEM:] for stem in self._endings}
        self._read_word = memoized(self._reading_of, 50_000)

    def _add(self, phrase: str, key: str) -> None:
        if not (folded := fold(phrase)):
            return
        open_start, open_end = phrase.startswith("*"), phrase.endswith("*")
        if (open_start and open_end) or _HAS_UNSPACED.search(folded):
            table = self._anywhere
        else:
            table = self._endings if open_start else self._beginnings if open_end else self._whole
        table[folded] = table.get(folded, _NOTHING) | {key}
        first, *others = folded.split()
        if others:
            lengths = self._most_words.setdefault(first, {})
            lengths[others[0][0]] = max(lengths.get(others[0][0], 1), 1 + len(others))

    def read(self, text: str) -> Reading:
        words = _words_of(text)
        readings = list(map(self._read_word, words))
        if not self._most_words.keys().isdisjoint(words):
            self._read_phrases(words, readings)
        keys, unknown = _NOTHING, len(words)
        for own_keys, own_unknown in filter(None, readings):
            keys, unknown = keys | own_keys, unknown + own_unknown - 1
        return Reading(keys, unknown)

    def occur_in(self, text: str) -> bool:
        return bool(self.read(text).keys)

    def _read_phrases(self, words: list[str], readings: list[Reading | None]) -> None:
        """The longest phrase that begins at a word replaces the readings of its words."""
        end = 0
        for start in compress(range(len(words) - 1), map(self._most_words.get, words)):
            longest = self._most_words[words[start]].get(words[start + 1][0], 0)
            for stop in range(min(start + longest, len(words)), start + 1, -1):
                if start >= end and (keys := self._keys_of(" ".join(words[start:stop]))):
                    readings[start:stop] = [Reading(keys, 0)] * (stop - start)
                    end = stop

    def _reading_of(self, word: str) -> Reading | None:
        """None for what most words are: one unknown word."""
        keys = self._keys_of(word)
        if not word.isascii() and _HAS_UNSPACED.search(word):
            return Reading(keys, len(_HAS_UNSPACED.findall(self._inner.sub("", word))) // 2)
        return Reading(keys, 0) if keys or word[0].isdigit() else None

    def _keys_of(self, phrase: str) -> frozenset[str]:
        if phrase in self._whole:
            return self._whole[phrase]
        if phrase[:_MIN_STEM] in self._first_letters or phrase[-_MIN_STEM:] in self._last_letters:
            shortest = max(_MIN_STEM, phrase.rfind(" ") + 2)
            for length in range(min(len(phrase), 40), shortest - 1, -1):
                if keys := self._beginnings.get(phrase[:length]):
                    return keys
                if " " not in phrase and (keys := self._endings.get(phrase[-length:])):
                    return keys
        if " " in phrase:
            return _NOTHING
        inner = (self._inner_in_ascii if phrase.isascii() else self._inner).findall(phrase)
        return _NOTHING.union(*map(self._anywhere.__getitem__, inner)) if inner else _NOTHING


# Several word lists are asked about one line in turn.
@lru_cache(maxsize=4)
def _words_of(text: str) -> list[str]:
    return fold(text).split()


def _any_of(stems: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(stems, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


class Keywords:
    """The word lists, grouped by where on a page they are looked for."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self.headings = Phrases(lists, _HEADING_KEYS)
        self.works = Phrases(lists, ("publications", "works", "contents", *TYPES, *STATUSES))
        self.words = Phrases(lists, _WORD_KEYS)
        self.labels = Phrases(lists, _LABEL_KEYS)
        self.links = Phrases(lists, _LINK_KEYS)
        self.remarks = Phrases(lists, _REMARK_KEYS)
        self.people = Phrases(lists, _PERSON_KEYS)
        phrases = sorted(lists["with"], key=len, reverse=True)
        spellings = (r"[-. ]{0,2}".join(map(re.escape, phrase.split())) for phrase in phrases)
        self.with_phrase = re.compile(
            rf"(?<![\w.])(?:{'|'.join(spellings)})(?:[./:：]+ ?| )", re.IGNORECASE
        )


@lru_cache(maxsize=4)
def load_keywords(extra_files: tuple[Path, ...] = ()) -> Keywords:
    """Raises KeywordError if one of the user's files is missing or malformed."""
    lists: dict[str, list[str]] = defaultdict(list)
    for path in (*sorted(_LANGUAGES.glob("*.toml")), *extra_files):
        for key, phrases in read_keyword_file(path).items():
            lists[key] += phrases
    return Keywords(lists)


def read_keyword_file(path: Path) -> dict[str, list[str]]:
    try:
        lists = tomllib.loads(decode_text(path.read_bytes()))
    except OSError as error:
        raise KeywordError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise KeywordError(f"{path}: not valid TOML: {error}") from None
    for key, phrases in lists.items():
        if key not in KEYS:
            raise KeywordError(f"{path}: {key}: unknown key; use one of {', '.join(sorted(KEYS))}")
        if not isinstance(phrases, list) or not all(isinstance(item, str) for item in phrases):
            raise KeywordError(f"{path}: {key}: must be a list of strings")
    return lists
