"""What the tagger sees of each word: a fixed number of named features, as row numbers."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice, repeat

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tokens import EMPHASIS_MASK, Tokens
from citation_styles.text.folding import fold

_WORD_FEATURES = 7
SHAPE_FEATURES, AFFIX_FEATURES = slice(1, 3), slice(3, _WORD_FEATURES)
# Beside the word's own: three for the gap on either side, two for hints, one for its enclosure.
FEATURES = _WORD_FEATURES + 2 * 3 + 2 + 1
UNKNOWN = 0
MAX_DEPTH = 2

_SCRIPTS = ((0x250, ""), (0x530, "c"), (0x3000, "o"), (0xAC00, "h"), (0xD7B0, "k"))
_ROMAN = re.compile(r"(?=.)C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_SAME_PUNCTUATION = str.maketrans(
    dict.fromkeys("“”„‟«»《》「」『』〈〉", '"')
    | dict.fromkeys("‘’‚‹›`´", "'")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("‒—―", "–")
    | dict.fromkeys("†‡∗⋆#§", "*")
    | dict.fromkeys("•∙・|", "·")
    | {"。": ".", "、": ",", "\u200b": None, "\ufeff": None}
)
_SPACES = re.compile(r"\s+")
_REPEATS = re.compile(r"(.)\1{2,}")


def word_features(word: str) -> tuple[str, ...]:
    if word[0] == "<":
        return (f"w{word}",) + ("",) * (_WORD_FEATURES - 1)
    if word.isdecimal():
        # Small numbers and years mean little singly; their size is what counts.
        is_year = len(word) == 4 and "1500" <= word <= "2039"
        size = f"{len(word[:9])}{word[:2] if is_year else word[0]}"
        return ("", f"d{len(word[:9])}{is_year}", f"n{size}", "", "", "", "")
    plain = word.lower() if word.isascii() else fold(word).replace(" ", "") or word
    length = min(len(word), 7) if len(word) < 11 else 11
    is_roman = word.isupper() and _ROMAN.fullmatch(word) is not None
    return (
        f"w{plain}",
        f"s{_shape(word)}",
        f"l{length}{word.isascii()}{is_roman}",
        f"p{plain[:4]}" if len(plain) > 3 else "",
        f"2{plain[-2:]}" if len(plain) > 2 else "",
        f"3{plain[-3:]}" if len(plain) > 3 else "",
        f"5{plain[-5:]}" if len(plain) > 5 else "",
    )


def _shape(word: str) -> str:
    script = "" if word.isascii() else _script(word[0])
    if word.isupper():
        return f"{script}A{min(len(word), 5)}"
    if word.islower():
        return f"{script}a{min(len(word), 2)}"
    return script + ("Aa" if word.istitle() else "AaA" if word[0].isupper() else "aA")


@lru_cache(1000)
def _script(letter: str) -> str:
    return next((name for limit, name in _SCRIPTS if ord(letter) < limit), "h")


def gap_features(gap: str, side: str) -> tuple[str, ...]:
    gap = unicodedata.normalize("NFKC", gap.translate(_SAME_PUNCTUATION))
    gap = _REPEATS.sub(r"\1\1", _SPACES.sub(" ", gap)).replace("--", "–")
    marks = gap.replace(" ", "")
    return (f"{side}={gap[:8]}", f"{side}[{marks[:1]}", f"{side}]{marks[-1:]}")


def hint_features(hint: int) -> tuple[str, ...]:
    return (f"e{hint & EMPHASIS_MASK}", f"b{hint & ~EMPHASIS_MASK}")


def enclosure_features(enclosure: tuple[int, int]) -> tuple[str, ...]:
    return (f"q{enclosure}",)


@lru_cache(20_000)
def _enclosure_after(enclosure: tuple[int, int], gap: str) -> tuple[int, int]:
    """How deep in quotation marks and in brackets the word behind `gap` stands."""
    quotes, brackets = enclosure
    gap = unicodedata.normalize("NFKC", gap.translate(_SAME_PUNCTUATION)).replace("''", '"')
    for index, character in enumerate(gap):
        if character in "([":
            brackets = min(brackets + 1, MAX_DEPTH)
        elif character in ")]":
            brackets = max(brackets - 1, 0)
        elif character == '"' or (character == "'" and len(gap) > 1):
            opens = " " not in gap[index:] and (" " in gap[:index] or not quotes)
            quotes = min(quotes + 1, MAX_DEPTH) if opens else max(quotes - 1, 0)
    return quotes, brackets


class Vocabulary:
    """The features that have weights. Any other counts as UNKNOWN, whose weights are zero."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._rows = dict(zip(names, range(len(names)), strict=True))
        self._word = lru_cache(100_000)(lambda word: self._look_up(word_features(word)))
        self._before = lru_cache(5000)(lambda gap: self._look_up(gap_features(gap, "<")))
        self._after = lru_cache(5000)(lambda gap: self._look_up(gap_features(gap, ">")))
        self._hint = lru_cache(lambda hint: self._look_up(hint_features(hint)))
        self._enclosure = lru_cache(lambda depths: self._look_up(enclosure_features(depths)))

    def _look_up(self, features: tuple[str, ...]) -> bytes:
        # Bytes, because joining them is the fastest way from Python into an array.
        return array("i", map(self._rows.get, features, repeat(UNKNOWN))).tobytes()

    def encode(self, references: Iterable[Tokens]) -> NDArray[np.int32]:
        """Row numbers, shaped (word, FEATURES)."""
        words = chain.from_iterable(map(self._features, references))
        return np.frombuffer(b"".join(chain.from_iterable(words)), np.int32).reshape(-1, FEATURES)

    def _features(self, tokens: Tokens) -> Iterator[tuple[bytes, ...]]:
        enclosures = accumulate(tokens.gaps, _enclosure_after, initial=(0, 0))
        return zip(
            map(self._word, tokens.words),
            map(self._before, tokens.gaps),
            map(self._after, tokens.gaps[1:]),
            map(self._hint, tokens.hints),
            map(self._enclosure, islice(enclosures, 1, None)),
            strict=False,
        )
