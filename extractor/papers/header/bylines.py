"""Reading the names, and their marks, out of a line that may be a byline."""

import re
from dataclasses import dataclass, field
from functools import cache

from citation_styles import Name
from citation_styles.names import PARTICLES, parse_name
from extractor.papers.emails import remove_addresses
from extractor.papers.header.marks import CLOSE, MARKED, OPEN, split_marks, unmarked
from extractor.papers.header.roles import roles_of
from extractor.papers.vocabulary import HAN_OR_KANA, read_lists, terms

_INLINE_NUMBERS = re.compile(r"(?<=[^\W\d_]{2}) ?(\(?\d{1,2}(?:, ?\d{1,2})*\)?)(?=[,;⟦]| \D|$)")
_ORDINAL = re.compile(r"^\d(?:st|nd|rd|th) ")
_ICON = re.compile(r"[\ue000-\uf8ff\u2600-\u265f\u2700-\u2708\U0001f000-\U0001ffff]|\b[iI]D\b")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_NAME_WORD = re.compile(r"(?:(?:d|l|al|el|de|van)['’-])?([^\W\d_])(?:[^\W\d_]|[.'’‘´`-])*")
_NICKNAME = re.compile(r" [(“\"][^\W\d_]{2,12}[)”\"](?= [^\W\d_])")
_SHORT_DEGREE = re.compile(
    r"[BM]\.?[AS]\.?|[A-Z]{2,6}(?:\([A-Z]+\))?|[A-Z][A-Za-z]?[A-Z][A-Za-z]{0,3}"
)
_HAN_NAME = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af々]{2,6}")
_KOREAN_OR_CHINESE_LENGTH = 3
_MAX_NAME_WORDS = 6


@dataclass(slots=True)
class Person:
    printed: str
    marks: list[str] = field(default_factory=list)

    @property
    def name(self) -> Name:
        words = self.printed.split()
        if not _is_east_asian(self.printed):
            # "Wei LI" in a byline is a name, where "Smith AB" in a reference has initials.
            if len(words[-1]) > 1 and words[-1].isupper() and re.search("[AEIOUY]", words[-1]):
                is_short = len(words[-1]) < 5 and "." not in words[-1]
                if is_short and not _SUFFIX.fullmatch(words[-1]):
                    words = [word.title() if word.isupper() else word for word in words]
            if self.printed.isupper():
                words = [word if _SUFFIX.fullmatch(word) else _title_case(word) for word in words]
            name = parse_name(" ".join(words))
            return name if name.family else Name(family=words[-1], given=" ".join(words[:-1]))
        if len(words) == 2:
            return Name(family=words[0], given=words[1])
        whole = "".join(words)
        cut = 1 if len(whole) <= _KOREAN_OR_CHINESE_LENGTH else 2
        return Name(family=whole[:cut], given=whole[cut:])


@dataclass(slots=True)
class Byline:
    """`rest` is what follows the names, often an affiliation."""

    people: list[Person]
    rest: str = ""
    labelled: bool = False

    @property
    def likelihood(self) -> float:
        """How much the names look like names, from 0 to 1."""
        if not self.people:
            return 0.0
        each = [
            0.7 if _is_east_asian(person.printed) else roles_of(person.printed).author
            for person in self.people
        ]
        return (max(each) + sum(each) / len(each)) / 2


def read_byline(text: str) -> Byline:
    """The people that the marked text starts with."""
    text = _ORDINAL.sub("", _ICON.sub(" ", remove_addresses(text)))
    labelled = False
    if (label := terms("author_label").after_label(text)) and _is_label(text, *label):
        text, labelled = label[1], True
    text = _INLINE_NUMBERS.sub(_as_mark, _NICKNAME.sub("", text))
    people: list[Person] = []
    early_marks: list[str] = []
    for start, piece in _pieces(text):
        if mark := MARKED.fullmatch(piece):
            (people[-1].marks if people else early_marks).extend(split_marks(mark[1]))
        elif people and _SUFFIX.fullmatch(piece):
            people[-1].printed += f" {piece}"
        elif not (name := _without_degrees(piece)) or (people and _SHORT_DEGREE.fullmatch(name)):
            continue
        elif _is_name(name, among_others=len(people) > 1 and text.count(",") > len(people)):
            people.append(Person(name))
        else:
            return Byline(_with_leading_marks(people, early_marks), text[start:], labelled)
    return Byline(_with_leading_marks(people, early_marks), "", labelled)


def _as_mark(found: re.Match[str]) -> str:
    is_marked = found.string.rfind(OPEN, 0, found.start()) > found.string.rfind(
        CLOSE, 0, found.start()
    )
    return found[0] if is_marked else f"{OPEN}{found[1]}{CLOSE}"


def _is_label(text: str, punctuation: str, rest: str) -> bool:
    """ "von Ada Quill" has a label, but "Di Wu" and "Von Quill" are names."""
    return ":" in punctuation or (
        rest.count(" ") > 0
        and (text[0].islower() or len(text) - len(rest) > 4 or text[:2].lower() == "by")
    )


def _with_leading_marks(people: list[Person], first_marks: list[str]) -> list[Person]:
    """If the marks stand before the names, each was given to the person before its own."""
    if first_marks and people and not people[-1].marks:
        for person in people:
            person.marks, first_marks = first_marks, person.marks
    return people


@cache
def _separator() -> re.Pattern[str]:
    words = read_lists("vocabulary")["conjunctions"]
    # "A" and "E" are initials, and "y" or "e" may join the two parts of one family name.
    long = "|".join(word for word in words if len(word) > 2)
    short = "|".join(word for word in words if len(word) <= 2)
    return re.compile(
        rf"({OPEN}[^{CLOSE}]*{CLOSE})|[,;&·•|/，、；・⋅∙()\[\]<>]|\s[–—-]\s|\s{{3,}}|\bÆ\b"
        rf"|(?i:(?<![\w-])(?:{long})(?![\w-])(?! al\b))|(?<![\w'’.-])(?:{short})(?= \S+ [^\W\d_])"
    )


def _pieces(text: str) -> list[tuple[int, str]]:
    """Marks, and what stands between separators, each with its offset."""
    pieces: list[tuple[int, str]] = []
    start = 0
    for found in _separator().finditer(text + ","):
        piece = text[start : found.start()].strip(" :")
        if _is_east_asian(piece):
            pieces += [(start, name) for name in _han_names(piece)]
        elif any(map(str.isalnum, piece)):
            pieces.append((start, piece))
        if found[1]:
            pieces.append((found.start(), found[1]))
        start = found.end()
    return pieces


def _han_names(piece: str) -> list[str]:
    """Spaces separate people, but also pad short names and part family from given name."""
    words = piece.split()
    if len(words) < 2 or (
        len("".join(words)) <= 5
        and (len(words) > 2 or min(map(len, words)) < 2 or max(map(len, words)) < 3)
    ):
        return [piece]
    names: list[str] = []
    for word in words:
        length = len(names[-1].replace(" ", "")) if names else 9
        if (length < 3 and len(word) < 3) or (length < 4 and len(word) == 1):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names


def _without_degrees(piece: str) -> str:
    words = unmarked(piece).split()
    degrees = terms("degrees")
    while words and (label := degrees.after_label(" ".join(words))):
        # "Phil" and "Md" are given names too; as degrees they have a dot or stand alone.
        if (
            label[1]
            and not label[0]
            and len(words[0]) < 5
            and not words[0].startswith(("Dr", "Prof", "Herr", "Frau"))
        ):
            break
        words = label[1].split()
    while len(words) > 2 and degrees.are(words[-1]) and not words[-1].istitle():
        words.pop()
    return " ".join(words)


def _is_name(text: str, *, among_others: bool) -> bool:
    if terms("institution", "genre", "masthead", "thesis").occur_in(text):
        return False
    if _is_east_asian(text):
        is_phrase = re.search("[はをがのと的与和及]\\S", text) and " " not in text and len(text) > 3
        return _HAN_NAME.fullmatch(text.replace(" ", "")) is not None and not is_phrase
    words = re.sub(r"(?<=\.)(?=\w{2})", " ", text).split()
    if not (1 if among_others else 2) <= len(words) <= _MAX_NAME_WORDS:
        return False
    for word in words:
        found = _NAME_WORD.fullmatch(word.lstrip("-"))
        if not found or not (
            found[1].isupper() or word in PARTICLES or word in ("y", "e", "i", "v.")
        ):
            return False
    return not words[-1].islower() and any(
        len(word.rstrip(".")) > 1 and "." not in word[:-1] for word in words
    )


def _is_east_asian(text: str) -> bool:
    return bool(HAN_OR_KANA.match(text) or _HAN_NAME.match(text))


def _title_case(word: str) -> str:
    if word.lower() in PARTICLES and len(word) > 2:
        return word.lower()
    return re.sub(r"(?<=\bMc)\w", lambda letter: letter[0].upper(), word.title())
