"""Text as tokens, each packed into one number: its class, and hashes of the word and its ending.

N capitalised word   W capitalised common word   w lower-case word   V venue word
I initial with a dot J bare initials             A word in capitals  M mixed case
p name particle      & "and"                     f function word     s word typical of prose
i "in"               e "al."                     m month             u URL or DOI
y year               d other number              C two to four East Asian characters, K more
Punctuation stands for itself, `"` for any quotation mark, and `*` for any other sign.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from zlib import crc32

from citation_styles.names import PARTICLES
from citation_styles.text.dates import MONTHS, is_year
from citation_styles.text.identifiers import DOI_START
from citation_styles.text.memo import memoized
from extractor.pages.keywords import UNSPACED, Keywords

CLASSES = 'NWwVIJAMp&fsiemuydCK,;.:()"-/*^$'
"""`^` and `$` stand before and behind a line."""
CLASS_BITS = 5
HASH_BITS = 20
HASH_MASK = (1 << HASH_BITS) - 1

_LETTER = rf"[^\W_{UNSPACED}]"
TOKEN = re.compile(
    # The first choice is only a short cut for plain words.
    rf"[A-Za-z0-9]++(?=[ ,;)])|(?:https?://|www\.|{DOI_START})\S+"
    rf"|(?:[^\W\d_{UNSPACED}]|[TCPKSZ]h|Yu|Jr)\.(?:-[^\W\d_]\.)?"
    rf"|{_LETTER}+(?:['’‐-]{_LETTER}+)*|[{UNSPACED}]+|\.\.\.|[^\w\s]"
)
_MARKS = {
    ",": ",，、・·•|",
    ";": ";；",
    ".": ".。．?!？！",
    ":": ":：",
    "(": "([（【",
    ")": ")]）】",
    '"': "\"“”„«»「」｢｣『』《》‘‚’'`",
    "-": "-–—−",
    "&": "&",
    "/": "/",
}
_FIXED = {mark: kind for kind, marks in _MARKS.items() for mark in marks}
_FIXED |= {"in": "i", "In": "i", "al": "e", "others": "e", "др": "e", "等": "e", "a": "f"}
_LOWER_CASE = {"conjunction": "&", "prose": "s", "function": "f"}
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_DIGIT = re.compile(r"\d")
_LONGEST_UNSPACED_NAME = 4


def classes_of(text: str, keywords: Keywords) -> str:
    codes = map(encoder(keywords), TOKEN.findall(text))
    return "".join(CLASSES[code % (1 << CLASS_BITS)] for code in codes)


@lru_cache(maxsize=4)
def encoder(keywords: Keywords) -> Callable[[str], int]:
    return memoized(partial(_code_of, keywords=keywords), 150_000)


def word_hash(word: str) -> int:
    return crc32(word.lower().encode(errors="replace")) & HASH_MASK


def _code_of(token: str, keywords: Keywords) -> int:
    kind = _FIXED.get(token) or _class_of(token, keywords)
    if kind in "yduI":
        token = kind if kind in "uI" else _DIGIT.sub("0", token)
    ending = f"{CLASSES.index(kind)} {token[-2:] if kind in 'CK' else token[-3:]}"
    return CLASSES.index(kind) | (word_hash(token) | word_hash(ending) << HASH_BITS) << CLASS_BITS


def _class_of(token: str, keywords: Keywords) -> str:
    first = token[0]
    if not first.isalnum():
        return "*"
    if "/" in token or token.startswith("www."):
        return "u"
    if first.isdigit():
        return "y" if is_year(token[:4]) and not token[4:5].isdigit() else "d"
    if token[-1] == ".":
        return "I" if first.isupper() else "."
    keys = keywords.words.read(token).keys
    if "-" in token:
        keys &= {"common"}
    if "venue" in keys and not (len(token) == 2 and token.isupper()):
        return "V"
    if _IS_UNSPACED.match(token):
        return "s" if "prose" in keys else "C" if len(token) <= _LONGEST_UNSPACED_NAME else "K"
    return _cased_class(token, keys)


def _cased_class(word: str, keys: frozenset[str]) -> str:
    if word.islower():
        known = (kind for key, kind in _LOWER_CASE.items() if key in keys)
        return next(known, "p" if word in PARTICLES else "w")
    if word.isupper():
        return "J" if len(word.replace("-", "")) <= 3 else "W" if keys else "A"
    if word.lower() in MONTHS:
        return "m"
    if keys:
        return "s" if "prose" in keys else "W"
    return "N" if word.istitle() or word[1:].islower() or word.startswith("Mc") else "M"
