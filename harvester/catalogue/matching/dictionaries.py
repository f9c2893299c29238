"""Telling two words from a word and its typing error, which is seldom a word itself."""

import gzip
from bisect import bisect_left
from collections.abc import Collection, Container
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz.distance import Hamming

from citation_styles.text.folding import fold, fold_umlauts
from harvester.catalogue.matching.telling_words import ENDINGS, SPELLING_VARIANTS

# Each takes some tenths of a second to load, so the likeliest come first.
_LANGUAGES = ("en", "de", "fr", "es", "it")
_SHORTEST_PART = 4


def are_two_words(x: str, y: str, title: Collection[str]) -> bool:
    """As "nitrate" and "nitrite" are. `title` holds the words around them, for their language."""
    if not (x.isascii() and y.isascii() and x.isalpha() and y.isalpha()) or are_forms(x, y):
        return False
    language = _language_of([word for word in title if word.isalpha() and word not in (x, y)])
    # Names of places and technical terms are often missing from the other dictionaries.
    known = [_dictionary("en"), _dictionary(language)]
    found = sum(any(word in words for words in known) for word in (x, y))
    # Where neither is known, as with two villages, nothing shows one to be a slip.
    if found == 2 or (found == 0 and len(x) == len(y) and Hamming.distance(x, y) == 1):
        return True
    return language == "de" and _are_two_compounds(x, y, known[1])


def is_word(text: str) -> bool:
    """In English or German. What is not written in Latin letters cannot be told from one."""
    return not text.isascii() or any(text in _dictionary(language) for language in _LANGUAGES[:2])


@lru_cache(maxsize=2**14)
def are_forms(x: str, y: str) -> bool:
    """Singular and plural, or British and American spelling."""
    for one, other in SPELLING_VARIANTS:
        x, y = x.replace(one, other), y.replace(one, other)
    first, second = ({word.removesuffix(ending) for ending in ENDINGS} | {word} for word in (x, y))
    return any(len(stem) > 2 for stem in first & second)


def _are_two_compounds(x: str, y: str, words: Container[str]) -> bool:
    """No dictionary has Deichbau and Teichbau, but it has Deich and Teich."""
    for length in range(3, min(len(x), len(y)) - _SHORTEST_PART + 1):
        for shared, *rests in (
            (x[:length], x.removeprefix(x[:length]), y.removeprefix(x[:length])),
            (x[-length:], x.removesuffix(x[-length:]), y.removesuffix(x[-length:])),
        ):
            parts = {shared, *rests}
            is_compound = all(part in words or part.removesuffix("s") in words for part in parts)
            if is_compound and y not in rests and not are_forms(*rests):
                return True
    return False


def _language_of(words: list[str]) -> str:
    if not words:
        return "de"  # English is always asked too.
    known = {}
    for language in _LANGUAGES:
        known[language] = sum(word in _dictionary(language) for word in words)
        if 2 * known[language] > len(words):
            return language
    # Compounds make German the language with most words that no dictionary has.
    return max(known, key=lambda language: (known[language], language == "de"))


@cache
def _dictionary(language: str) -> Container[str]:
    """The words of pyspellchecker's file of frequencies, which its own class is slow to load."""
    file = files("spellchecker") / "resources" / f"{language}.json.gz"
    words = gzip.decompress(file.read_bytes()).translate(None, b'{}":,0123456789')
    text = words.decode()
    # ASCII is folded many times as fast.
    for letter in set(words.translate(None, bytes(range(128))).decode()):
        text = text.replace(letter, fold(letter) or " ")
    return _Hashes(fold_umlauts(text).split())


class _Hashes:
    """A set of words in a tenth of the memory."""

    def __init__(self, words: list[str]) -> None:
        import numpy as np

        self._sorted = np.sort(np.fromiter(map(hash, words), np.int64, len(words))).data

    def __contains__(self, word: object) -> bool:
        place = bisect_left(self._sorted, hash(word))
        return place < len(self._sorted) and self._sorted[place] == hash(word)
