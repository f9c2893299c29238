"""One name, split into its parts."""

import re
import unicodedata
from functools import lru_cache

from citation_styles.record import Name
from citation_styles.wordlists import read_alternatives, read_words

PARTICLES = read_words("particles")
EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
SUFFIX = re.compile(r"(?:[JS]n?r|jr|[Jj]un|[Ss]en(?=\.)|II|III|2nd|3rd|4th)\.?")

_ORGANISATION_WORD = re.compile(read_alternatives("organisation-words"))
_LETTERS = re.compile(r"[^\W\d_]+")
_MARKS = re.compile(r"[*∗⋆†‡§¶#✉♯♦◊^+⁰¹²³⁴-⁹]+|(?<![\d-])\d{1,2}(?:, ?\d{1,2})*(?![\w-])")
_GLUED_TO_INITIAL = re.compile(r"(?<=\.)(?=[^\W\d_]{2,}(?![\w.]))")
_SPACED_HYPHEN = re.compile(r"(?<=[\w.])(?: [-‐]|[-‐] |‐)(?=\w)")
# Initials that stand for one sound, and so take more than one letter.
_DIGRAPHS = frozenset({"Ch", "Chr", "Th", "Ph", "St", "Sh", "Zh", "Kh", "Yu", "Ya", "Wm", "Fr"})
_INNER_CAPITAL = re.compile(r"(?<=\bMc)\w")


def parse_name(text: str) -> Name:
    """The one person or organisation in `text`, in either order."""
    text = without_marks(text).strip(" ,;:")
    if is_organisation(text):
        return Name(literal=text)
    pieces = [words for piece in text.split(",") if (words := split_words(piece))]
    words = [word for piece in pieces for word in piece]
    named = [piece for piece in pieces if not SUFFIX.fullmatch(" ".join(piece))]
    if len(named) < 2:
        return from_words(words)
    return from_parts(pieces[0], words[len(pieces[0]) :])


def without_marks(text: str) -> str:
    """Without footnote marks, and with plain single spaces."""
    return " ".join(_MARKS.sub("", unicodedata.normalize("NFC", text)).split())


def split_words(text: str) -> list[str]:
    text = _SPACED_HYPHEN.sub("-", _GLUED_TO_INITIAL.sub(" ", text))
    return [word for word in text.split() if _LETTERS.search(word)]


def is_organisation(text: str) -> bool:
    words = _LETTERS.findall(text.lower())
    return any(map(_is_organisation_word, words)) and (
        len(words) > 3 or not any(map(is_dotted_initial, text.split()))
    )


@lru_cache(maxsize=50_000)
def _is_organisation_word(word: str) -> bool:
    return _ORGANISATION_WORD.fullmatch(word) is not None


@lru_cache(maxsize=50_000)
def is_initials(word: str) -> bool:
    """True for "J.", "J.-P.", "Chr." and "KJW"."""
    parts = _LETTERS.findall(word)
    if not parts or not word.lstrip("-")[0].isupper():
        return False
    if len(parts) == 1 and word.rstrip(".").isupper():
        return len(parts[0]) <= 3
    dotted = "." in word
    return "'" not in word and all(
        len(part) == 1 or (part.isupper() and len(part) == 2) or (dotted and part in _DIGRAPHS)
        for part in parts
    )


def is_dotted_initial(word: str) -> bool:
    return "." in word and is_initials(word)


def is_particle(word: str) -> bool:
    return word.lower() in PARTICLES or word in ("v.", "v.d.", "d.")


def from_parts(family: list[str], given: list[str]) -> Name:
    """A name printed as "Family, Given"."""
    family, first_suffix = _take_suffix(family)
    given, suffix = _take_suffix(given)
    particles: list[str] = []
    while given and given[-1].islower() and is_particle(given[-1]):
        particles.insert(0, given.pop())
    return _name(particles + family, given, first_suffix or suffix)


def from_words(words: list[str]) -> Name:
    """A name without a comma: "Given Family", "Family GG" or "FAMILY Given"."""
    words, suffix = _take_suffix(words)
    if len(words) < 2:
        word = "".join(words).rstrip(".")
        is_acronym = word.isupper() and len(word) <= 5
        return Name(literal=word) if is_acronym else _name([word], [], suffix)
    if EAST_ASIAN.search(words[0]):
        return Name(family=words[0], given=" ".join(words[1:]).rstrip("."))
    if end := _leading_family_end(words):
        return _name(words[:end], words[end:], suffix)
    start = _trailing_family_start(words)
    return _name(words[start:], words[:start], suffix)


def _leading_family_end(words: list[str]) -> int:
    """The number of words in the family name if that comes first, else 0."""
    first, last = words[0], words[-1]
    if is_dotted_initial(first) or len(first) == 1:
        return 0
    if is_initials(last) or (len(last) == 4 and last.isupper() and len(words) == 2):
        # "Wei LI" is rarer than "Smith AB", but "Jean ROUX" is likelier than four initials.
        vowels = sum(letter in "AEIOUY" for letter in last)
        if is_initials(last) or (vowels < 2 and not first.isupper()):
            end = len(words) - 1
            while end > 1 and is_initials(words[end - 1]):
                end -= 1
            return end
    if first.isupper() and not is_initials(first) and not last.isupper():
        return next(index for index, word in enumerate(words) if not word.isupper())
    return 0


def _trailing_family_start(words: list[str]) -> int:
    last = len(words) - 1
    for index in range(1, last):
        word = words[index]
        if is_particle(word) and not is_initials(word):
            return index
        if word.isupper() and not is_initials(word) and not words[0].isupper():
            return index
    if is_particle(words[0]) and words[0].islower():
        return 0
    if last > 2 and words[last - 1] in ("y", "i", "e"):
        return last - 2
    return last


def _take_suffix(words: list[str]) -> tuple[list[str], str]:
    suffixes = [word for word in words[1:] if SUFFIX.fullmatch(word)]
    if not suffixes and len(words) > 1 and SUFFIX.fullmatch(words[0]) and "r" in words[0]:
        suffixes = words[:1]
    return [word for word in words if word not in suffixes], " ".join(suffixes)


def _name(family: list[str], given: list[str], suffix: str) -> Name:
    given_text = " ".join(word if is_initials(word) else _from_capitals(word) for word in given)
    if given and not is_initials(given[-1]):
        given_text = given_text.rstrip(".")
    family_text = " ".join(map(_from_capitals, family)).rstrip(".")
    return Name(family=family_text, given=given_text, suffix=suffix)


def _from_capitals(word: str) -> str:
    if not word.replace("ß", "").removeprefix("Mc").isupper() or len(word) < 2:
        return word
    return _INNER_CAPITAL.sub(lambda match: match[0].upper(), word.title())
