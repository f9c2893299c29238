"""Names in formats that keep each as one string, "Family, Given, Suffix"."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from citation_styles.formats.text import one_line, without_markup
from citation_styles.names import parse_name, parse_names
from citation_styles.names.person import (
    MAY_BE_GIVEN,
    SUFFIXES,
    is_initials,
    is_organisation,
    without_marks,
)
from citation_styles.record import Name

OTHERS = Name(literal="et al.")
"""Ends a list that is cut short, until `build_record` turns it into the flag `et_al`."""

_MAX_NAME_CHARACTERS = 500
_SEPARATOR = re.compile(r"[;\n]\s*+(?:(?:and|und|&) )?|\|\|?")
_MORE_THAN_GIVEN_NAMES = re.compile(r"[,&/(]| (?:and|und|et|u\.) ")
_LIFE = r",? \(?\d{4}-(?:\d{4})?\)?$"
_ADDITIONS = re.compile(rf"\b(?:Prof|Dr)\.(?:-Ing\.)? |{_LIFE}")
_REMARK = re.compile(rf" \((?:\d++|[^() ]++ [^()]++)\)$|{_LIFE}")
_AND_OTHERS = re.compile(r"(?:et al|u\. ?a|(?:and )?others)\.?,?", re.IGNORECASE)
# "u. a." in lower case only, since "U. A." are initials.
ENDS_IN_OTHERS = re.compile(r"(?:[,;]?\s|[,;])(?:(?i:et\.? al|and others)|u\. ?a|\.\.|…)\.?,?\s*+$")


def tidy_name(text: str) -> str:
    """Databases leave entities such as `&#246;` in names, where they are never meant as text."""
    return unicodedata.normalize("NFC", one_line(without_markup(text)))


def read_name(text: str) -> Name:
    """One name. By EndNote's convention, a final or doubled comma marks an organisation."""
    text = tidy_name(text)
    if not text or _AND_OTHERS.fullmatch(text):
        return OTHERS if text else Name()
    if _is_marked_as_organisation(text) or len(text) > _MAX_NAME_CHARACTERS:
        return Name(literal=text.replace(",,", ",").rstrip(", "))
    parts = [part.strip() for part in without_remarks(text).split(",")]
    if all(parts) and (len(parts) == 2 or (len(parts) == 3 and parts[2] in SUFFIXES)):
        return Name(*parts)
    return parse_name(text)


def without_remarks(name: str) -> str:
    """Without marks, dates of life, or an affiliation or id in brackets. "(Bob)" stays."""
    return without_marks(_REMARK.sub("", name))


def stands_for_others(name: Name) -> bool:
    return _AND_OTHERS.fullmatch(str(name)) is not None


def with_others(text: str, read: Callable[[str], list[Name]]) -> list[Name]:
    """What `read` makes of the text, and OTHERS for an "et al." at its end."""
    ending = ENDS_IN_OTHERS.search(text)
    return [*read(text[: ending.start()]), OTHERS] if ending else read(text)


def read_name_lines(lines: Iterable[str]) -> list[Name]:
    """Each should hold one name. It is split only where it plainly holds several."""
    return [name for line in lines for name in with_others(tidy_name(line), _names_on_line)]


def _names_on_line(text: str) -> list[Name]:
    if _is_marked_as_organisation(text):
        return [read_name(text)]
    if ";" in text:
        return _separated(text)
    family, _, given = text.partition(",")
    if (
        (_is_whole_name(family) and _is_whole_name(given.partition(",")[0]))
        or _MORE_THAN_GIVEN_NAMES.search(given or family)
        or any(map(is_initials, family.split()[1:]))
    ):
        names = parse_names(text)
        if len(names) > 1 and all(name.given for name in names):
            return names
    return [read_name(text)]


def _is_whole_name(text: str) -> bool:
    """As "Ida Roth" is, but neither half of "Eskola Roth, Ida Maria"."""
    first, _, last = text.strip().lower().partition(" ")
    return first in MAY_BE_GIVEN and last not in MAY_BE_GIVEN and len(last.strip(".")) > 1


def _is_marked_as_organisation(text: str) -> bool:
    return ",," in text or (text.endswith(",") and text.count(",") == 1)


def read_catalogued_name(text: str) -> Name:
    """One name from a repository, which may carry degrees, dates or an affiliation."""
    parts = _ADDITIONS.sub("", text).split(", ")
    if len(parts) > 2 and " " not in parts[0] and is_organisation(parts[2]):
        del parts[2:]
    text = ", ".join(parts)
    return read_name(text) if _is_one_inverted_name(text) else parse_name(text)


def read_separated(text: str) -> list[Name]:
    """Names with semicolons, line breaks or bars between them."""
    return with_others(without_markup(text), _separated)


def _separated(text: str) -> list[Name]:
    return [read_name(name) for name in _SEPARATOR.split(text)]


def read_name_list(text: str) -> list[Name]:
    """The names in one cell, however they are separated."""
    return with_others(without_markup(text), _names_in_cell)


def _names_in_cell(text: str) -> list[Name]:
    if _SEPARATOR.search(text) or _is_marked_as_organisation(text) or _is_one_inverted_name(text):
        return _separated(text)
    return parse_names(one_line(text))


def _is_one_inverted_name(text: str) -> bool:
    family, comma, given = text.partition(",")
    return bool(comma) and len(family.split()) == 1 and not _MORE_THAN_GIVEN_NAMES.search(given)


def written_name(name: Name) -> str:
    """The inverse of `read_name`."""
    if not name.literal:
        return name.inverted()
    return name.literal.replace(",", ",,", 1) if "," in name.literal else f"{name.literal},"
