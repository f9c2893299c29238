"""The words that pages use, in every language: `languages/*.toml` and the user's own files."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from citation_styles.text.decoding import decode_text
from citation_styles.text.folding import fold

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
        self._most_words: dict[str, int] = {}
        self._openings: set[tuple[str, str]] = set()
        for key in keys:
            for phrase in lists.get(key, ()):
                self._add(phrase, key)
        self._inner = _any_of(self._anywhere)
        # Most words are dismissed by these, without a look at each of their stems.
        self._inner_in_ascii = _any_of(filter(str.isascii, self._anywhere))
        self._first_letters = {stem[:_MIN_STEM] for stem in self._beginnings}
        self._last_letters = {stem[-_MIN_STEM:] for stem in self._endings}
        self._keys_of_word = lru_cache(maxsize=20_000)(self._keys_of)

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
            self._most_words[first] = max(self._most_words.get(first, 1), 1 + len(others))
            self._openings.add((first, others[0][0]))

    def read(self, text: str) -> Reading:
        words = fold(text).split()
        keys, unknown, start = _NOTHING, 0, 0
        while start < len(words):
            word = words[start]
            phrase = word in self._most_words and self._phrase_at(words, start)
            found, length = phrase or (self._keys_of_word(word), 1)
            if found:
                keys |= found
            if not word.isascii() and _HAS_UNSPACED.search(word):
                unknown += len(_HAS_UNSPACED.findall(self._inner.sub("", word))) // 2
            elif not found and not word[0].isdigit():
                unknown += 1
            start += length
        return Reading(keys, unknown)

    def occur_in(self, text: str) -> bool:
        """Whether `read` would find a phrase; faster than that."""
        return self.occur_among(fold(text).split())

    def occur_among(self, words: list[str]) -> bool:
        """`words` are folded."""
        if any(map(self._keys_of_word, words)):
            return True
        return not self._most_words.keys().isdisjoint(words) and any(
            self._phrase_at(words, start)
            for start, word in enumerate(words)
            if word in self._most_words
        )

    def _phrase_at(self, words: list[str], start: int) -> tuple[frozenset[str], int] | None:
        """The keys and length of the longest phrase of several words."""
        longest = min(self._most_words[words[start]], len(words) - start)
        if longest > 1 and (words[start], words[start + 1][0]) in self._openings:
            for length in range(longest, 1, -1):
                if keys := self._keys_of(" ".join(words[start : start + length])):
                    return keys, length
        return None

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
