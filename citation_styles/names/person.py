"""One name, split into its parts."""

import re
from functools import lru_cache

from citation_styles.record import Name
from citation_styles.text.tidying import tidy
from citation_styles.text.word_lists import read_alternatives, read_words

PARTICLES = read_words("particles")
EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]")
SUFFIXES = read_words("name-suffixes")
ONLY_GIVEN = read_words("given-names")
MAY_BE_GIVEN = ONLY_GIVEN | read_words("given-or-family-names")

_IBERIAN_NAMES = read_words("iberian-names")
_ORGANISATION_WORD = re.compile(read_alternatives("organisation-words"))
_LETTERS = re.compile(r"[^\W\d_]+")
_MARKS = re.compile(r"[*∗⋆†‡§¶#✉♯♦◊^+⁰¹²³⁴-⁹]+|(?<![\dA-Z-])\d{1,2}(?:, ?\d{1,2})*(?![\w-])")
_GLUED_TO_INITIAL = re.compile(
    r"(?<=\.)(?=(?:[OD]['’])?[^\W\d_]{2,}(?![\w.])|[A-Z][aeiou]\.?$(?<!Yu\.)(?<!Ya\.))"
)
_STOP_BEFORE_INITIALS = re.compile(r"(?<=[a-z]{3})\.(?=[A-Z]{1,2}\b)")
_PATRONYMIC = ("вич", "вна", "ична", "івна")
_GLUED_NAME = re.compile(r"(?!Mac|Van|Del|Fitz)([A-Z][a-zß-ÿ]{2,})([A-Z][a-zß-ÿ]+)")
_BARE_INITIALS = re.compile(r"[A-Z]{2,3}\.")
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
    named = [piece for piece in pieces if " ".join(piece) not in SUFFIXES]
    if len(named) < 2:
        return from_words(words)
    return from_parts(pieces[0], words[len(pieces[0]) :])


def without_marks(text: str) -> str:
    """Without footnote marks and LaTeX's ties, and with plain single spaces."""
    return tidy(_MARKS.sub("", text).replace("~", " "))


def split_words(text: str) -> list[str]:
    if "." in text:
        text = _GLUED_TO_INITIAL.sub(" ", _STOP_BEFORE_INITIALS.sub(" ", text))
    if "-" in text or "‐" in text:
        text = _SPACED_HYPHEN.sub("-", text)
    return list(filter(_LETTERS.search, text.split()))


def is_organisation(text: str) -> bool:
    words = text.split()
    if not any(map(_is_organisation_word, words)):
        return False
    # "Forum, Ada" and "A. Forum" are people, whatever their family name means.
    is_inverted_person = len(words) == 2 and words[0].endswith(",")
    return len(words) > 3 or not (is_inverted_person or any(map(is_dotted_initial, words)))


@lru_cache(maxsize=50_000)
def _is_organisation_word(word: str) -> bool:
    # Most words are initials or short names, which need not meet the long pattern.
    parts = _LETTERS.findall(word.lower()) if len(word) > 3 or word.islower() else ()
    return any(map(_ORGANISATION_WORD.fullmatch, parts))


@lru_cache(maxsize=50_000)
def is_initials(word: str) -> bool:
    """True for "J.", "J.-P.", "Chr.", "Ch" and "KJW"."""
    parts = _LETTERS.findall(word)
    if not parts or not word.lstrip("-")[0].isupper():
        return False
    if len(parts) == 1 and word.rstrip(".").isupper():
        return len(parts[0]) <= 3
    # Without a vowel, "Ch" can be no name, whereas "Yu" may.
    dotted = "." in word or word[-1] not in "ua"
    return "'" not in word and all(
        len(part) == 1 or (part.isupper() and len(part) == 2) or (dotted and part in _DIGRAPHS)
        for part in parts
    )


def is_glued(word: str) -> bool:
    """True for a whole name that has lost its space, as text from a PDF may."""
    return _GLUED_NAME.fullmatch(word) is not None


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


def from_words(words: list[str], abbreviated: bool = False) -> Name:
    """A name without a comma: "Given Family", "Family GG" or "FAMILY Given".

    `abbreviated` says that given names are initials here, so any full word is the family's.
    """
    words, suffix = _take_suffix(words)
    if len(words) < 2:
        word = "".join(words).rstrip(".")
        if glued := _GLUED_NAME.fullmatch(word):
            return Name(family=glued[2], given=glued[1], suffix=suffix)
        is_acronym = word.isupper() and len(word) <= 5
        return Name(literal=word) if is_acronym else _name([word], [], suffix)
    if EAST_ASIAN.search(words[0]):
        return Name(family=words[0], given=" ".join(words[1:]).rstrip("."))
    if end := _leading_family_end(words):
        return _name(words[:end], words[end:], suffix)
    start = _trailing_family_start(words)
    while abbreviated and start > 1 and not any(map(_is_given, words[start - 1 : -1])):
        start -= 1
    return _name(words[start:], words[:start], suffix)


def _is_given(word: str) -> bool:
    return is_initials(word) or word.endswith(".") or word.lower() in MAY_BE_GIVEN


def _leading_family_end(words: list[str]) -> int:
    """The number of words in the family name if that comes first, else 0."""
    first, last = words[0], words[-1]
    if is_dotted_initial(first) or len(first) == 1:
        return 0
    if len(words) == 3 and last.endswith(_PATRONYMIC) and not words[1].endswith(_PATRONYMIC):
        return 0 if is_initials(words[1]) else 1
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
        is_iberian = word.lower() in _IBERIAN_NAMES or word.endswith("ez")
        if is_iberian and (index == last - 1 or words[index + 1] in ("de", "del")):
            return index
        # Who abbreviates a given name hardly spells out the next.
        if index == last - 1 and is_dotted_initial(words[index - 1]) and not _is_given(word):
            return index
        if word.isupper() and not is_initials(word) and not words[0].isupper():
            return index
    if is_particle(words[0]) and words[0].islower():
        return 0
    if last > 2 and words[last - 1] in ("y", "i", "e"):
        return last - 2
    return last


def _take_suffix(words: list[str]) -> tuple[list[str], str]:
    if SUFFIXES.isdisjoint(words):
        return words, ""
    suffixes = [word for word in words[1:] if word in SUFFIXES]
    if not suffixes and len(words) > 1 and not words[0].isupper():
        suffixes = words[:1]
    taken = set(suffixes)
    return [word for word in words if word not in taken], " ".join(suffixes)


def _name(family: list[str], given: list[str], suffix: str) -> Name:
    given_text = " ".join([word if is_initials(word) else from_capitals(word) for word in given])
    # The full stop that ends the field is no part of "Ann" or "AB".
    if given and (not is_initials(given[-1]) or _BARE_INITIALS.fullmatch(given[-1])):
        given_text = given_text.rstrip(".")
    family_text = " ".join(map(from_capitals, family)).rstrip(".")
    return Name(family=family_text, given=given_text, suffix=suffix)


def from_capitals(word: str) -> str:
    if word.istitle() or not word.replace("ß", "").removeprefix("Mc").isupper():
        return word
    return _INNER_CAPITAL.sub(lambda match: match[0].upper(), word.title())
