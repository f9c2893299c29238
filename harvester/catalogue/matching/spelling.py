"""What a printed name says about who is meant, and whether two names can mean one person."""

import re
import unicodedata
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from citation_styles import Name
from citation_styles.text.folding import fold

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_GIVEN_WORD = re.compile(r"([^\W\d_]+)(\.?)")
_is_short = attrgetter("is_short")


class Word(NamedTuple):
    """Müller is `plain` "muller" and `spelt` "mueller": it meets both, which do not meet."""

    plain: str
    spelt: str
    is_short: bool = False

    def is_same(self, other: "Word") -> bool:
        return self.plain == other.plain or self.spelt == other.spelt

    def fits(self, other: "Word") -> bool:
        """The abbreviations "J." and "Chr." fit any name that starts so; Jan is not Janine."""
        return (
            self.is_same(other)
            or (self.is_short and other.plain.startswith(self.plain))
            or (other.is_short and self.plain.startswith(other.plain))
        )


class Spelling(NamedTuple):
    family: Word
    given: tuple[Word, ...]

    @property
    def is_full(self) -> bool:
        """Whether a given name is written out."""
        return not all(map(_is_short, self.given))

    def fits(self, other: "Spelling") -> bool:
        """Nothing that both print differs."""
        return self == other or (self.family.is_same(other.family) and self.given_fits(other))

    def given_fits(self, other: "Spelling") -> bool:
        return (
            self.given == other.given
            or all(map(Word.fits, self.given, other.given))
            or self._is_alike_when_joined(other)
        )

    def shares_a_given_name(self, other: "Spelling") -> bool:
        """They fit, and by more than initials."""
        return self.fits(other) and (
            any(
                not one.is_short and not two.is_short
                for one, two in zip(self.given, other.given, strict=False)
            )
            or self._is_alike_when_joined(other)
        )

    def _is_alike_when_joined(self, other: "Spelling") -> bool:
        """As Xiao-Hui and Xiaohui."""
        one, two = ("".join(word.plain for word in name.given) for name in (self, other))
        return one == two and self.is_full and other.is_full


@lru_cache(maxsize=2**16)
def spelling_of(name: Name) -> Spelling:
    given = []
    for letters, stop in _GIVEN_WORD.findall(unicodedata.normalize("NFC", name.given)):
        if letters.isupper() and len(letters) <= 3 and not name.family.isupper():
            given += [_word(letter, is_short=True) for letter in letters]
        else:
            is_initial = len(letters) == 1 and letters.lower() != letters.upper()
            given.append(_word(letters, is_initial or (bool(stop) and len(letters) <= 5)))
    return Spelling(_word(name.literal or name.family), tuple(given))


@lru_cache(maxsize=2**14)
def _word(text: str, is_short: bool = False) -> Word:
    spelt = unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS)
    return Word(fold(text).replace(" ", ""), fold(spelt).replace(" ", ""), is_short)
