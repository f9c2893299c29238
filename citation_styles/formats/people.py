"""Names in formats that keep each as one string, "Family, Given, Suffix"."""

import re
import unicodedata

from citation_styles.formats.text import one_line, without_markup
from citation_styles.names import parse_name, parse_names
from citation_styles.names.person import SUFFIXES, is_organisation
from citation_styles.record import Name

_MAX_NAME_CHARACTERS = 500
_SEPARATOR = re.compile(r"[;\n]|\|\|")
_MORE_THAN_GIVEN_NAMES = re.compile(r"[,&/(]| (?:and|und|et|u\.) ")
_ADDITIONS = re.compile(r"\b(?:Prof|Dr)\.(?:-Ing\.)? |,? \(?\d{4}-(?:\d{4})?\)?$")
_AND_OTHERS = re.compile(r"(?:et al|u\. ?a|(?:and )?others)\.?,?", re.IGNORECASE)


def tidy_name(text: str) -> str:
    """Databases leave entities such as `&#246;` in names, where they are never meant as text."""
    return unicodedata.normalize("NFC", one_line(without_markup(text)))


def read_name(text: str) -> Name:
    """One name. By EndNote's convention, a final or doubled comma marks an organisation."""
    text = tidy_name(text)
    if not text or _AND_OTHERS.fullmatch(text):
        return Name()
    if _is_marked_as_organisation(text) or len(text) > _MAX_NAME_CHARACTERS:
        return Name(literal=text.replace(",,", ",").rstrip(", "))
    parts = [part.strip() for part in text.split(",")]
    if all(parts) and (len(parts) == 2 or (len(parts) == 3 and parts[2] in SUFFIXES)):
        return Name(*parts)
    return parse_name(text)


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
    """Names with semicolons, line breaks or DSpace's `||` between them."""
    return [read_name(name) for name in _SEPARATOR.split(without_markup(text))]


def read_name_list(text: str) -> list[Name]:
    """The names in one cell, however they are separated."""
    text = without_markup(text)
    if _SEPARATOR.search(text) or _is_marked_as_organisation(text) or _is_one_inverted_name(text):
        return read_separated(text)
    return parse_names(one_line(text))


def _is_one_inverted_name(text: str) -> bool:
    family, comma, given = text.partition(",")
    return bool(comma) and len(family.split()) == 1 and not _MORE_THAN_GIVEN_NAMES.search(given)


def written_name(name: Name) -> str:
    """The inverse of `read_name`."""
    if not name.literal:
        return name.inverted()
    return name.literal.replace(",", ",,", 1) if "," in name.literal else f"{name.literal},"
