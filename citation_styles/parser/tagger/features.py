"""What the tagger sees of each word: a fixed number of named features, as row numbers."""

import re
import unicodedata
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain, islice, pairwise, repeat
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tokens import BREAK_BEFORE, EMPHASIS_MASK, ROLE_MASK, Tokens
from citation_styles.text.folding import fold
from citation_styles.text.memo import Key, memoized

_WORD_FEATURES = 8
SHAPE_FEATURES, AFFIX_FEATURES = slice(1, 3), slice(3, 7)
CLASS_FEATURE = 7
# Beside the word's own: three for the gap on either side, three for hints, two for its line, one
# for its enclosure, and two for what the other entries of its list print.
FEATURES = _WORD_FEATURES + 2 * 3 + 3 + 2 + 1 + 2
UNKNOWN = 0
_MAX_DEPTH = 2
_SHARES = (0, 0.2, 0.5, 0.85)
_FEWEST_IN_COMPANY = 4
_Enclosure = tuple[str, int]
"""The quotation marks that are open at a word, and the number of open brackets."""

_SCRIPTS = ((0x250, ""), (0x530, "c"), (0x3000, "o"), (0xAC00, "h"), (0xD7B0, "k"))
_FIRST_UNSPACED = "\u3040"
_HIRAGANA = re.compile("[\u3040-\u309f]")
_ROMAN = re.compile(r"(?=.)C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_SAME_PUNCTUATION = str.maketrans(
    dict.fromkeys("“”„‟«»", '"')
    # In East Asia single marks hold a part, and double ones a journal or a book.
    | dict(zip("〈〉｢｣《》≪≫【】〔〕", "「」「」『』『』[][]", strict=True))
    | dict.fromkeys("‘’‚‹›`´", "'")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("‒—―", "–")
    | dict.fromkeys("†‡∗⋆#✉", "*")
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
        return ("", f"d{len(word[:9])}{is_year}", f"n{size}", "", "", "", "", "")
    if word[-1] >= _FIRST_UNSPACED:
        # Without spaces a word is a whole phrase, and each of its characters says much.
        shape = f"s{_script(word[0])}{_script(word[-1])}{bool(_HIRAGANA.search(word))}"
        affixes = f"p{word[0]}", f"2{word[-1]}", f"3{word[-2:]}", f"5{word[:2]}"
        return (f"w{word}", shape, f"lh{min(len(word), 12)}", *affixes, "")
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
        class_feature(word.title() if len(word) > 5 and word.isupper() else word),
    )


def class_feature(word: str) -> str:
    """Words of one kind, such as given names or towns, share a row under this feature."""
    return f"c{word}"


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
    return (
        f"e{hint & EMPHASIS_MASK}",
        f"m{hint & ROLE_MASK}",
        f"b{hint & ~(EMPHASIS_MASK | ROLE_MASK)}",
    )


def line_features(line: tuple[int, int, int]) -> tuple[str, ...]:
    before, after, size = line
    return (f"r{before}{after}", f"z{size if before or after else ''}")


def lines_of(tokens: Tokens) -> list[tuple[int, int, int]]:
    """For each word: the numbers of lines before and after its own, and a size for that."""
    starts = [index for index, hint in enumerate(tokens.hints) if hint & BREAK_BEFORE]
    lines: list[tuple[int, int, int]] = []
    for number, (start, end) in enumerate(pairwise([0, *starts, len(tokens.hints)])):
        size = min((end - start).bit_length(), 6)
        lines += [(min(number, 4), min(len(starts) - number, 3), size)] * (end - start)
    return lines


def enclosure_features(enclosure: _Enclosure) -> tuple[str, ...]:
    return (f"q{enclosure}",)


@lru_cache(20_000)
def _enclosure_after(enclosure: _Enclosure, gap: str) -> _Enclosure:
    quotes, brackets = enclosure
    gap = unicodedata.normalize("NFKC", gap.translate(_SAME_PUNCTUATION)).replace("''", '"')
    for index, character in enumerate(gap):
        if character in "([":
            brackets = min(brackets + 1, _MAX_DEPTH)
        elif character in ")]":
            brackets = max(brackets - 1, 0)
        elif character in "「『":
            quotes = (quotes + character)[:_MAX_DEPTH]
        elif character in "」』":
            quotes = quotes[:-1]
        elif character == '"' or (character == "'" and len(gap) > 1):
            is_apart, is_followed = " " in gap[:index], " " not in gap[index:]
            # French sets a space on both sides of the mark.
            is_loose = (is_apart or gap == '" ') and not quotes
            opens = (is_followed and (is_apart or not quotes)) or is_loose
            quotes = f'{quotes}"'[:_MAX_DEPTH] if opens else quotes[:-1]
    return quotes, brackets


def enclosures_of(tokens: Tokens) -> Iterator[_Enclosure]:
    return islice(accumulate(tokens.gaps, _enclosure_after, initial=("", 0)), 1, None)


class Company:
    """What recurs in a list is its template, or its owner's name, and hardly part of a title."""

    def __init__(self, entries: Sequence[Tokens]) -> None:
        self.words = self._shares([entry.words for entry in entries])
        self.gaps = self._shares([entry.gaps for entry in entries])

    @staticmethod
    def _shares(entries: Sequence[Sequence[str]]) -> dict[str, int]:
        """For all that recurs, how many of _SHARES its share of the other entries exceeds."""
        counts = Counter(chain.from_iterable(map(set, entries)))
        return {
            text: bisect_left(_SHARES, (count - 1) / (len(entries) - 1))
            for text, count in counts.items()
            if count > 1
        }


def company_of(entries: Sequence[Tokens]) -> Company | None:
    return Company(entries) if len(entries) >= _FEWEST_IN_COMPANY else None


def company_features(kind: str) -> tuple[str, ...]:
    return tuple(f"o{kind}{share}" for share in range(len(_SHARES) + 1))


def key_of(feature: str) -> int:
    """A model holds these in place of words."""
    return crc32(feature.encode(errors="replace"))


class Vocabulary:
    """The row of weights for each feature's key. Any other is UNKNOWN, whose weights are zero."""

    def __init__(self, rows: Mapping[int, int]) -> None:
        self.rows = rows
        self._word = self._remembering(word_features, 100_000)
        self._before = self._remembering(partial(gap_features, side="<"))
        self._after = self._remembering(partial(gap_features, side=">"))
        self._hint = self._remembering(hint_features)
        self._line = self._remembering(line_features)
        self._enclosure = self._remembering(enclosure_features)
        self._word_shares, self._gap_shares = (
            [self._look_up((name,)) for name in company_features(kind)] for kind in "wg"
        )
        self._alone = self._look_up(("", ""))

    def _remembering(
        self, features_of: Callable[[Key], tuple[str, ...]], size: int = 5000
    ) -> Callable[[Key], bytes]:
        return memoized(lambda key: self._look_up(features_of(key)), size)

    def _look_up(self, features: tuple[str, ...]) -> bytes:
        # Bytes, because joining them is the fastest way from Python into an array.
        keys = map(crc32, "\n".join(features).encode(errors="replace").split(b"\n"))
        return array("i", map(self.rows.get, keys, repeat(UNKNOWN))).tobytes()

    def encode(
        self, references: Iterable[Tokens], company: Company | None = None
    ) -> NDArray[np.int32]:
        """Row numbers, shaped (word, FEATURES)."""
        words = chain.from_iterable(self._features(tokens, company) for tokens in references)
        return np.frombuffer(b"".join(chain.from_iterable(words)), np.int32).reshape(-1, FEATURES)

    def _features(self, tokens: Tokens, company: Company | None) -> Iterator[tuple[bytes, ...]]:
        shared: tuple[Iterator[bytes], ...] = (repeat(self._alone),)
        if company:
            of_words, of_gaps = self._word_shares, self._gap_shares
            shared = (
                map(of_words.__getitem__, map(company.words.get, tokens.words, repeat(0))),
                map(of_gaps.__getitem__, map(company.gaps.get, tokens.gaps, repeat(0))),
            )
        return zip(
            map(self._word, tokens.words),
            map(self._before, tokens.gaps),
            map(self._after, tokens.gaps[1:]),
            map(self._hint, tokens.hints),
            map(self._line, lines_of(tokens)),
            map(self._enclosure, enclosures_of(tokens)),
            *shared,
            strict=False,
        )
