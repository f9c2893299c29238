"""Whether a name, a record or a text means the person who is to be forgotten."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from citation_styles import Name, Record
from citation_styles.record import ROLES
from citation_styles.text.folding import fold_umlauts
from harvester.catalogue.matching.spelling import spelling_of

_WORD = re.compile(r"[^\W\d_]+")
_WITHIN_NAME = re.compile(r"\.?\s*-?|_")
_WITHIN_ADDRESS = (".", "_", "-")
_GIVEN_BEHIND = re.compile(r"(?:,\s*|\s+)([^\W\d_]+\.?(?:[ -]?[^\W\d_]\.)*)(\s*[^\W\d_]{2})?")
_MAX_GIVEN_NAMES = 3


class Claim(IntEnum):
    """How surely something is the person's. Only what is SURE may be erased."""

    NONE = 0
    DOUBTFUL = 1
    SURE = 2


@dataclass(frozen=True)
class ForgottenPerson:
    """`has_namesake`: somebody else here has the same family name and first initial.

    A `page` is what a page says of itself: its title, headings and owner.
    """

    name: Name
    has_namesake: bool = False

    def claim_to_name(self, name: Name, page: str = "") -> Claim:
        own, printed = spelling_of(self.name), spelling_of(name)
        if not printed.fits(own):
            return Claim.NONE
        if self._is_written_out(name):
            return Claim.SURE
        if self._is_written_out_in(page) and not self.has_namesake_in(page):
            return Claim.SURE
        says_more_or_nothing = not 0 < len(printed.given) <= len(own.given)
        if says_more_or_nothing or self.has_namesake or self.has_namesake_in(page):
            return Claim.DOUBTFUL
        return Claim.SURE

    def claim_to_record(self, record: Record, page: str = "") -> Claim:
        names = [name for role in ROLES for name in getattr(record, role)]
        family = spelling_of(self.name).family
        if alike := [name for name in names if spelling_of(name).family.is_same(family)]:
            return max(self.claim_to_name(name, page) for name in alike)
        # Beside other people's names, it may be misread, or the subject of the work.
        return min(self.claim_to_text(record.raw, page), Claim.DOUBTFUL if names else Claim.SURE)

    def claim_to_text(self, text: str, page: str = "") -> Claim:
        """A family name alone says nothing: Lang and Weiß are also words."""
        claims = (self.claim_to_name(name, page) for name in self._names_in(text))
        return max(claims, default=Claim.NONE)

    def is_namesake(self, name: Name) -> bool:
        own, other = spelling_of(self.name), spelling_of(name)
        return (
            other.is_full
            and other.family.is_same(own.family)
            and [word.plain[:1] for word in own.given[:1]] == [other.given[0].plain[:1]]
            and not self._is_written_out(name)
        )

    def has_namesake_in(self, text: str) -> bool:
        others = [name for name in self._names_in(text) if self.is_namesake(name)]
        if others and self._is_written_out_in(text):
            # "Prof. Paul Weiß, Privatdozent" has three readings, and names one person.
            return any(" " not in name.given and str(name) in text for name in others)
        return bool(others)

    def _is_written_out(self, name: Name) -> bool:
        """Eva M. Weiß is Eva Weiß, but Eva-Maria Weiß need not be."""
        own, printed = spelling_of(self.name), spelling_of(name)
        letters = ["".join(word.plain for word in one.given) for one in (own, printed)]
        adds_no_name = all(word.is_short for word in printed.given[len(own.given) :])
        return printed.shares_a_given_name(own) and (adds_no_name or letters[0] == letters[1])

    def _is_written_out_in(self, text: str) -> bool:
        return any(map(self._is_written_out, self._names_in(text)))

    def _names_in(self, text: str) -> Iterator[Name]:
        """Each way to read the words beside the family name as given names."""
        family = [fold_umlauts(word) for word in _WORD.findall(self.name.family)]
        if not family or family[-1] not in fold_umlauts(text):
            return
        text = unicodedata.normalize("NFC", text)
        words = list(_WORD.finditer(text))
        folded = [fold_umlauts(word[0]) for word in words]
        for first in range(len(words)):
            if folded[first : first + len(family)] == family:
                span = slice(words[first].start(), words[first + len(family) - 1].end())
                earlier = words[max(0, first - _MAX_GIVEN_NAMES) : first]
                yield from (Name(text[span], given) for given in _given_names(text, span, earlier))


def _given_names(text: str, family: slice, earlier: list[re.Match[str]]) -> Iterator[str]:
    if text[family].islower() and text[family].lower() != text[family].upper():
        is_address = earlier and text[earlier[-1].end() : family.start] in _WITHIN_ADDRESS
        if is_address and len(earlier[-1][0]) > 1:
            yield earlier[-1][0]  # eva.weiss@example.edu
        return
    if text[family.stop : family.stop + 1] == "-" and text[family.stop + 1 :][:1].isupper():
        return  # a double name
    start = family.start
    before: list[str] = []
    for word in reversed(earlier):
        if word[0].islower() or not _WITHIN_NAME.fullmatch(text, word.end(), start):
            break
        start = word.start()
        # In "K. E. Weiß", the E. is no first name.
        if len(word[0]) == 1 and before and len(before[-1].rstrip(". ")) == 1:
            before.pop()
        before.append(text[start : family.start].strip())
    yield from before
    if behind := _GIVEN_BEHIND.match(text, family.stop):
        given, following = behind.groups()
        # In "Karl Weiß, Eva Meier", Eva begins the next name.
        if given[0].isupper() and not (before and following and not following.islower()):
            yield given
