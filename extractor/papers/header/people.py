"""One name in a byline: whether it is one, and its parts."""

import re
from dataclasses import dataclass, field, replace

from citation_styles import Name
from citation_styles.names import PARTICLES, parse_name
from citation_styles.names.person import MAY_BE_GIVEN, from_capitals
from extractor.papers.cue_phrases import terms
from extractor.papers.header.roles import roles_of

SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")

_WORD = re.compile(r"(?:(?:d|l|al|el|de|van)['’-])?([^\W\d_])(?:[^\W\d_]|[.'’‘-])*")
_LINKS = ("y", "e", "i")
_EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af々]+")
_GRAMMATICAL = re.compile(r"..*[はをがのと的与和及]..*")
_SYLLABLE_IN_CAPITALS = re.compile(r"[A-Z]*[AEIOUY][A-Z]*")
# "LI Wei" and "GUO Lan" start with a family name, "AJ Quill" with initials.
_FAMILY_IN_CAPITALS = re.compile(r"[DFGHLQSWXY][EIU]|[B-Z]H?[AEIOU]{1,3}N?G?(?<=...)")
# "Untersuchung von Mauern" has the shape of a name with a particle.
_GERMAN_NOUN = re.compile(r"\w{4,}(?:ung|ungen|heit|keit|schaft|ation|lyse) (?:von|der|zu[mr]?) ")
_MAX_WORDS = 6
_MAX_EAST_ASIAN_LENGTH = 6


@dataclass(slots=True)
class Person:
    """`address` is set where each name of a byline is followed by its own."""

    printed: str
    marks: list[str] = field(default_factory=list)
    address: str = ""

    @property
    def likelihood(self) -> float:
        """How much this looks like a person's name, from 0 to 1."""
        if is_east_asian(self.printed):
            return 0.7
        roles = roles_of(self.printed)
        # The classifier takes a family name that is also a common word for a title's.
        is_personal = is_given_name(self.printed.split()[0])
        return roles.author + 0.6 * is_personal * (roles.title + roles.note)

    @property
    def name(self) -> Name:
        words = self.printed.split()
        if is_east_asian(self.printed):
            whole = "".join(words)
            cut = len(words[0]) if len(words) == 2 else 1 if len(whole) < 4 else 2
            return Name(family=whole[:cut], given=whole[cut:])
        if len(words) > 3 and words[-1] == "V" and len(words[-2]) > 2:
            return replace(Person(" ".join(words[:-1])).name, suffix="V")
        if re.sub("Mc|Jr", "", self.printed).isupper():
            is_initials = re.fullmatch("[B-DF-HJ-NP-TV-XZ]{2,3}", words[0]) and words[0] != "NG"
            words = [words[0] if is_initials else words[0].title(), *map(_title_case, words[1:])]
            words[1:-1] = [w.lower() if w in ("Da", "De", "Do") else w for w in words[1:-1]]
        elif len(words) == 2 and _FAMILY_IN_CAPITALS.fullmatch(words[0]):
            return Name(family=words[0].title(), given=words[1])
        elif _SYLLABLE_IN_CAPITALS.fullmatch(words[-1]) and not SUFFIX.fullmatch(words[-1]):
            # In a byline "Wei LI" has a family name where a reference would have initials.
            words[-1] = words[-1].title()
            words[1:-1] = [w.lower() if _is_particle_in_capitals(w) else w for w in words[1:-1]]
        name = parse_name(" ".join(words))
        return name if name.family else Name(family=words[-1], given=" ".join(words[:-1]))


def is_east_asian(text: str) -> bool:
    return _EAST_ASIAN.match(text) is not None


def is_given_name(word: str) -> bool:
    return word.lower().partition("-")[0] in MAY_BE_GIVEN


def is_post(text: str) -> bool:
    """As "Senior Lecturer" or "research fellow"."""
    words = text.split()
    return 0 < len(words) <= 3 and terms("post").are(words[-1])


def is_name(text: str, *, in_list: bool) -> bool:
    """In the middle of a list of names, a single word or a damaged one is a name too."""
    if _names_a_thing(text):
        return False
    if is_east_asian(text):
        whole = text.replace(" ", "")
        is_short = 2 <= len(whole) <= _MAX_EAST_ASIAN_LENGTH
        return is_short and bool(_EAST_ASIAN.fullmatch(whole)) and not _GRAMMATICAL.fullmatch(text)
    words = re.sub(r"(?<=\.)(?=\w{2})", " ", text).split()
    if not (1 if in_list else 2) <= len(words) <= _MAX_WORDS:
        return False
    if not any(len(word.rstrip(".")) > 1 and "." not in word[:-1] for word in words):
        return False
    if in_list and len(words) > 1 and text[0].isupper() and roles_of(text).author > 0.6:
        return True
    return all(map(_is_name_word, words)) and not words[-1].islower()


def _names_a_thing(text: str) -> bool:
    given, _, family = text.rpartition(" ")
    if given and terms("also_family_name").are(family) and roles_of(text).author > 0.5:
        text = given
    if _GERMAN_NOUN.match(text):
        return True
    if terms("study_group").are(family) and len(text.split()) > 2:
        return True
    things = terms("institution", "masthead", "thesis", "introduction", "chapter")
    return things.occur_in(text) or terms("genre").are(text) or text.lower().startswith("the ")


def _is_particle_in_capitals(word: str) -> bool:
    return len(word) > 1 and word.isupper() and word.lower() in PARTICLES


def _is_name_word(word: str) -> bool:
    found = _WORD.fullmatch(word.lstrip("-"))
    return found is not None and (
        found[1].isupper() or word in PARTICLES or word in _LINKS or word[1:] == "."
    )


def _title_case(word: str) -> str:
    if SUFFIX.fullmatch(word):
        return word
    if word.lower() in PARTICLES and len(word) > 2:
        return word.lower()
    return from_capitals(word)
