"""The word lists of telling_words.toml, and the spelling in which all text is compared."""

import re
import sys
import tomllib
from importlib.resources import files

from citation_styles.text.folding import fold_umlauts
from citation_styles.text.tidying import decode_entities

_TAG = re.compile(r"</?[a-zA-Z][\w:-]*/?>")
_UNSPACED_SCRIPT = re.compile(r"([\u3040-\u30ff\u3400-\u9fff])")


def without_markup(text: str) -> str:
    return _TAG.sub("", decode_entities(text))


def spell(text: str) -> list[str]:
    """The words of a text, in a spelling that its usual variants share."""
    folded = fold_umlauts(text)
    if not folded.isascii():
        folded = _UNSPACED_SCRIPT.sub(r" \1 ", folded)
    return list(map(sys.intern, folded.split()))


_LISTS = tomllib.loads(files(__package__).joinpath("telling_words.toml").read_text("utf-8"))


def _words(name: str) -> frozenset[str]:
    return frozenset(spell(_LISTS[name]))


STOP = _words("stop")
GENERIC = _words("generic")
LABEL = _words("label")
NOTICE = _words("notice")
LEADING_NOTICE = _words("leading_notice")
SEQUEL = _words("sequel")
NEGATION = _words("negation")
CONTRASTING_PREFIXES = _words("contrasting_prefixes")
ENDINGS = frozenset(_LISTS["endings"].split())
SPELLING_VARIANTS: list[list[str]] = _LISTS["spelling_variants"]
NO_PERSON = _words("no_person")
NO_ACRONYM = _words("no_acronym")
BYLINE = _words("byline")
PART = _words("part")
DEBRIS = _words("debris")
UNPUBLISHED = _words("unpublished")
VENUE_FILLER = _words("venue_filler")
NUMBERS = {
    word: str(number)
    for series in _LISTS["numbers"].values()
    for number, word in enumerate(spell(series), start=1)
}
KIND_PHRASES: dict[str, list[str]] = {
    kind: [" ".join(spell(phrase)) for phrase in phrases]
    for kind, phrases in _LISTS["kinds"].items()
}


def first_number(text: str) -> int:
    """The first number in digits or, failing that, in words; 0 if there is none."""
    if digits := re.search(r"\d{1,9}", text):
        return int(digits[0])
    return next((int(NUMBERS[word]) for word in spell(text) if word in NUMBERS), 0)
