"""A list of names, split into people and organisations."""

import re
from itertools import pairwise

from citation_styles.names.order import turn_if_family_first, turn_stragglers
from citation_styles.names.person import (
    EAST_ASIAN,
    MAY_BE_GIVEN,
    SUFFIXES,
    from_parts,
    from_words,
    is_dotted_initial,
    is_glued,
    is_initials,
    is_organisation,
    is_particle,
    split_words,
    without_marks,
)
from citation_styles.record import Name
from citation_styles.text.word_lists import read_alternatives

Piece = list[str]
"""The words between two commas."""

_ET_AL = re.compile(rf"(?<![\w'’-]){read_alternatives('et-al-words')}", re.IGNORECASE)
_NOISE = re.compile(rf"{_ET_AL.pattern}|(?<![\w'’-]){read_alternatives('name-noise')}", re.I)
_OTHER_ET_AL = re.compile(r"…|\.\.\.|\. \. \.|(?:[ ,，、]|\w\w)(?:等|他|ほか|외)\W*$")
_ASIDE = re.compile(r"[(（][^()（）]{0,200}[)）]|\[[^\[\]]{0,200}\]")
_INITIAL_AND_NAME = re.compile(r"(?:[A-Z]\.[ -]?){1,3}[A-Z][^\W\dA-Z]{2,}[,)]")
_BRACKETS = re.compile(r"[()\[\]{}\"“”„«»:]")
_LIST_SEPARATOR = re.compile(r"[;；/|·•∙]| [-–—] ")
_ELLIPSIS = re.compile(r"…|\.\.\.(?!\.)|\. \. \.")
# At the end of a list of full names, "Yu." has the list's full stop and is no initial.
_LAST_YU = re.compile(r"(?<=[a-z]{2} Y[ua])(?<![oe]v Y.)(?<![oe]va Y.)(?<!ko Y.)\.$")
_CONJUNCTION = re.compile(rf"&|(?<![^ ,.]){read_alternatives('conjunctions')}(?=,? )")
# These also join the two halves of an Iberian family name.
_SHORT_CONJUNCTION = re.compile(r" [eyia] (?=\w\.|\w+,| ?\w+ \w)")
_BETWEEN_FULL_NAMES = re.compile(r"(?<=\w)( [^\W\d]+) [eyia] (?=[^\W\d]+ \w)")
_EAST_ASIAN_SEPARATOR = re.compile(r"[,，、;；/·・ㆍ․‧∙･&（）]|(?<![A-Za-z])\.| and ")
_EAST_ASIAN_NOISE = re.compile(
    r"(?:(?<=[ ,，、])|(?<=\w\w))"
    r"(?:等|他|ほか|외|主[编編]|[編编]著|監修|[編编著]|氏?(?:との?)?共[著編]|合[著作])\W*$|氏(?=[,，、・])"
)
_REPEAT_MARK = re.compile(
    r"\s*(?:[-–—―_]{2,}|[–—―](?=\s*[.,:(/;]|\s*$)"
    r"|(?:[Dd]ers|[Dd]ies|DIES|Id|Ead)\.|(?:[Dd]ers|DERS|[Dd]erselbe|[Dd]ieselben?|[Ii]dem|[Ee]adem)\b)"
)


def repeats_previous(text: str) -> int:
    """The length of a leading "Ders." or dash that stands for the previous entry's names."""
    mark = _REPEAT_MARK.match(text)
    return mark.end() if mark else 0


def is_cut_short(text: str) -> bool:
    """Whether a list of names says that it leaves some out."""
    return bool(_ET_AL.search(text) or _OTHER_ET_AL.search(text))


def parse_names(text: str) -> list[Name]:
    """Everyone named in `text`, without roles, degrees, footnote marks and "et al."."""
    text = without_marks(text)
    text = text[repeats_previous(text) :]
    text = _NOISE.sub(",", _ASIDE.sub(_unless_names, text) if text[:1] not in "([（" else text)
    text = _BRACKETS.sub(" ", text if text.isascii() else _EAST_ASIAN_NOISE.sub("", text))
    text = text.strip(" ,;").lstrip("-–—•· ")
    if EAST_ASIAN.search(text):
        return _east_asian_names(text)
    text = text if ".," in text else _LAST_YU.sub("", text)
    parts = _LIST_SEPARATOR.split(_ELLIPSIS.sub(",", text))
    separated = len(parts) > 1
    names = [name for part in parts for name in _names_in(part, separated)]
    return turn_stragglers(turn_if_family_first(names, text), text)


def _unless_names(aside: re.Match[str]) -> str:
    """Brackets hold a role or an affiliation, or now and then more of the names."""
    return f", {aside[0]}," if _INITIAL_AND_NAME.match(aside[0], 1) else " "


def _east_asian_names(text: str) -> list[Name]:
    names: list[Name] = []
    for part in _EAST_ASIAN_SEPARATOR.split(text):
        words = split_words(part)
        if len(words) > 1 and all(len(word) == 3 and EAST_ASIAN.match(word) for word in words):
            names += [Name(family=word) for word in words]
        elif words:
            names.append(from_words(words))
    return names


def _names_in(text: str, separated: bool) -> list[Name]:
    """`separated` says that semicolons or slashes divide the list, so commas need not."""
    if is_organisation(text) and not _has_people(text):
        return [Name(literal=" ".join(text.split()).strip(" ,."))]
    if "." in text:
        text = _SHORT_CONJUNCTION.sub(" & ", text)
    else:
        text = _BETWEEN_FULL_NAMES.sub(r"\1 & ", text)
    groups = [pieces for group in _CONJUNCTION.split(text) if (pieces := _pieces(group))]
    if _only_family_names(groups):
        return [from_words(piece) for group in groups for piece in group]
    separated = separated and len(groups) == 1
    pieces = [piece for group in groups for piece in group]
    starts = [is_initials(piece[0]) for piece in pieces]
    abbreviated = len(pieces) > 1 and starts[-1] and all(a or b for a, b in pairwise(starts))
    return [name for group in groups for name in _pair_up(group, separated, abbreviated)]


def _has_people(text: str) -> bool:
    pieces = [piece for piece in _CONJUNCTION.sub(",", text).split(",") if piece.strip()]
    people = [piece.split() for piece in pieces if not is_organisation(piece)]
    return any(any(map(is_initials, words)) for words in people) or (
        sum(len(words) == 2 for words in people) >= 2
    )


def _pieces(group: str) -> list[Piece]:
    pieces: list[Piece] = []
    for text in group.split(","):
        words = split_words(text)
        if pieces and len(words) == 1 and words[0] in SUFFIXES:
            pieces[-1] += words
        elif words:
            pieces += _split_run(words)
    return pieces


def _split_run(words: Piece) -> list[Piece]:
    """Restore the commas in "A. Ash B. Birch", "Ash A. Birch B." and "Ann Ash Tim Birch"."""
    if len(words) < 4 or all(word.isupper() and "." not in word for word in words):
        return [words]
    if [is_dotted_initial(word) for word in words] == [False, True, False] * 2:
        return [words[:3], words[3:]]
    is_given = [word.lower() in MAY_BE_GIVEN for word in words]
    # Nobody has six names without a particle among them.
    if len(words) % 2 == 0 and (len(words) > 4 or is_given == [True, False] * 2):
        pairs = [words[start : start + 2] for start in range(0, len(words), 2)]
        if not any(is_initials(word) or is_particle(word) or word.islower() for word in words):
            return pairs
    initials_first = is_initials(words[0])
    last = words[-2] if words[-1] in SUFFIXES else words[-1]
    if initials_first == is_initials(last):
        return _split_before_given_names(words)
    pieces = [[words[0]]]
    for word in words[1:]:
        previous = pieces[-1][-1]
        starts = is_initials(word) == initials_first != is_initials(previous)
        if starts and word not in SUFFIXES:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _split_before_given_names(words: Piece) -> list[Piece]:
    """No family name is followed by a given name and then by another family name."""
    pieces = [words[:1]]
    for previous, word, following in zip(words, words[1:], [*words[2:], ""], strict=False):
        is_between = all(_may_be_family(other) for other in (previous, following))
        if len(pieces[-1]) > 1 and word.lower() in MAY_BE_GIVEN and is_between:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _may_be_family(word: str) -> bool:
    return word.istitle() and not (
        word.lower() in MAY_BE_GIVEN or is_initials(word) or is_particle(word)
    )


def _only_family_names(groups: list[list[Piece]]) -> bool:
    """True for "Ash, Birch and Cedar", whose words cannot be paired."""
    pieces = [piece for group in groups for piece in group]
    return (
        len(pieces) > 2
        and any(len(group) % 2 for group in groups)
        and not any(is_initials(piece[-1]) or is_glued(piece[0]) for piece in pieces)
        and all(_is_one_word(piece) for piece in pieces)
    )


def _pair_up(pieces: list[Piece], separated: bool, abbreviated: bool) -> list[Name]:
    """Decide for each comma whether it stands within a name or between two."""
    names: list[Name] = []
    waiting = pieces[::-1]
    alone = separated and len(pieces) == 2
    natural = False
    while waiting:
        piece = waiting.pop()
        if len(piece) > 1 and is_organisation(text := " ".join(piece)):
            names.append(Name(literal=text.rstrip(".")))
        elif _may_be_given(waiting) and _is_inverted(piece, waiting[-1], alone, natural):
            names.append(from_parts(piece, _take_given(waiting)))
        elif len(piece) > 1 or len(pieces) == 1 or not is_initials(piece[0]):
            natural = True
            names.append(from_words(piece, abbreviated))
    return names


def _may_be_given(waiting: list[Piece]) -> bool:
    """Not if there is no next piece, or if that has initials of its own behind it."""
    if len(waiting) < 2:
        return bool(waiting)
    return is_initials(waiting[-1][0]) or not _is_all_initials(waiting[-2])


def _take_given(waiting: list[Piece]) -> Piece:
    given = waiting.pop()
    count = next((i for i, word in enumerate(given) if not is_initials(word)), len(given))
    if not (count and waiting and is_initials(waiting[-1][0])):
        return given
    if count == len(given):
        return given + waiting.pop() if _is_all_initials(waiting[-1]) else given
    # "Ash, A. Birch, B." lacks a comma.
    waiting.append(given[count:])
    return given[:count]


def _is_inverted(piece: Piece, following: Piece, alone: bool, natural: bool) -> bool:
    """Whether `piece` is a family name whose given names follow the comma.

    `natural` says that an earlier name of the list needed no comma.
    """
    if alone and len(piece) > 1 and not any(map(is_initials, (piece[0], piece[-1], following[-1]))):
        return not is_organisation(" ".join(following))
    has_initials = any(is_initials(word) and not is_particle(word) for word in piece)
    # A particle comes before the family name, so the "DA" of "Ash DA" is two initials.
    has_initials |= len(piece) > 1 and is_initials(piece[-1]) and not piece[0].isupper()
    if has_initials and (is_dotted_initial(piece[0]) or not is_dotted_initial(following[0])):
        # Capitals as short as "LEE" look like initials.
        return len(piece) == 1 and len(piece[0]) > 1 and "." not in piece[0]
    if _is_all_initials(following):
        return True
    if has_initials or is_organisation(" ".join(following)):
        return False
    if alone:
        return True
    # "Ulmen, Otto von" ends in a particle, but "Ngoc Do" in a family name.
    has_particle = following[-1].islower() and _is_one_word(following[::-1])
    if len(following) == 1 or _is_given_with_initial(following) or has_particle:
        return not natural or _is_one_word(piece)
    # "Le Zhang, Bin Hu" are two people.
    return not natural and _is_one_word(piece) and (len(piece) == 1 or piece[0].islower())


def _is_one_word(piece: Piece) -> bool:
    """A single word, apart from particles and a suffix."""
    words = [word for word in piece if word not in SUFFIXES] or piece
    return all(map(is_particle, words[:-1])) and (len(words) == 1 or not is_initials(words[-1]))


def _is_all_initials(piece: Piece) -> bool:
    return is_initials(piece[0]) and all(
        is_initials(word) or (word.islower() and is_particle(word)) or word in SUFFIXES
        for word in piece[1:]
    )


def _is_given_with_initial(piece: Piece) -> bool:
    return len(piece) == 2 and is_dotted_initial(piece[1])
