"""A reference as words, and the gaps of punctuation and space between them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from citation_styles.text.identifiers import Identifier, find_identifiers

_COMBINING = r"\u0300-\u036f\u0900-\u0963\u0981-\u0dff\u00ad"
# Text copied from a PDF often has its accents before their letters: "G¨odel".
_LOOSE_ACCENT = r"[´¨˜¸˘˚˝^](?=[^\W\d_])"
# A change to or from these scripts ends a word.
_UNSPACED = r"\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_WORD = re.compile(
    rf"(\d+|{_LETTER}+(?:(?:[{_COMBINING}]+|{_LOOSE_ACCENT}){_LETTER}*)*|[{_UNSPACED}]+)"
)
_HINT_BITS = {"italic": 1, "bold": 2, "link": 4, "title": 64, "authors": 128, "venue": 256}
EMPHASIS_MASK, ROLE_MASK = 7, 448
BREAK_BEFORE, _BREAK_AFTER, _SPAN_START, _SPAN_END = 8, 16, 32, 512

Hint = tuple[int, int, str]
"""A `Span`, or a stretch that the markup calls "title", "authors" or "venue"."""


@dataclass(slots=True)
class Tokens:
    """`gaps[i]` precedes `words[i]`, and one more gap ends the text.

    An identifier is a single word that names its kind, such as "<doi>". `hints` holds a set of
    bits for each word.
    """

    words: list[str]
    gaps: list[str]
    starts: list[int]
    ends: list[int]
    hints: list[int]
    identifiers: list[Identifier]


def tokenize(text: str, spans: Sequence[Hint] = ()) -> Tokens:
    identifiers = find_identifiers(text, keep_invalid=True)
    pieces: list[str] = []
    kinds: dict[int, str] = {}
    position = 0
    for identifier in identifiers:
        if identifier.start >= position:
            pieces += _WORD.split(text[position : identifier.start])
            kinds[len(pieces) // 2] = f"<{identifier.kind}>"
            pieces.append(text[identifier.start : identifier.end])
            position = identifier.end
    pieces += _WORD.split(text[position:])
    offsets = list(accumulate(map(len, pieces)))
    words, starts, ends = pieces[1::2], offsets[:-1:2], offsets[1::2]
    for index, kind in kinds.items():
        words[index] = kind
    return Tokens(words, pieces[::2], starts, ends, _hints(starts, ends, spans), identifiers)


def _hints(starts: list[int], ends: list[int], spans: Sequence[Hint]) -> list[int]:
    hints = [0] * len(starts)
    for start, end, kind in spans:
        first = bisect_right(ends, start)
        if kind != "break":
            words = range(first, bisect_left(starts, end))
            for index in words:
                hints[index] |= _HINT_BITS.get(kind, 0)
            if words:
                hints[words[0]] |= _SPAN_START
                hints[words[-1]] |= _SPAN_END
        elif 0 < first < len(hints):
            hints[first - 1] |= _BREAK_AFTER
            hints[first] |= BREAK_BEFORE
    return hints
