"""Names in formats that keep each as one string, "Family, Given, Suffix"."""

import re
import unicodedata

from citation_styles.formats.text import one_line
from citation_styles.names import parse_name, parse_names
from citation_styles.names.person import SUFFIX
from citation_styles.record import Name

_MAX_NAME_CHARACTERS = 500
_AND_OTHERS = re.compile(r"(?:et al|u\. ?a|(?:and )?others)\.?,?", re.IGNORECASE)


def read_name(text: str) -> Name:
    """One name. By EndNote's convention, a final or doubled comma marks an organisation."""
    text = unicodedata.normalize("NFC", one_line(text))
    if not text or _AND_OTHERS.fullmatch(text):
        return Name()
    if _is_marked_as_organisation(text) or len(text) > _MAX_NAME_CHARACTERS:
        return Name(literal=text.replace(",,", ",").rstrip(", "))
    parts = [part.strip() for part in text.split(",")]
    if all(parts) and (len(parts) == 2 or (len(parts) == 3 and SUFFIX.fullmatch(parts[2]))):
        return Name(*parts)
    return parse_name(text)


def _is_marked_as_organisation(text: str) -> bool:
    return ",," in text or (text.endswith(",") and text.count(",") == 1)


def read_name_list(text: str) -> list[Name]:
    """The names in one cell, however they are separated."""
    if ";" in text or "\n" in text or "||" in text:
        return [read_name(name) for name in re.split(r"[;\n]|\|\|", text)]
    if _is_marked_as_organisation(text) or _is_one_inverted_name(text):
        return [read_name(text)]
    return parse_names(unicodedata.normalize("NFC", one_line(text)))


def _is_one_inverted_name(text: str) -> bool:
    family, comma, given = text.partition(",")
    return (
        bool(comma)
        and len(family.split()) == 1
        and not re.search(r"[,&/(]| [aeu](?:nd|t|\.)", given)
    )


def written_name(name: Name) -> str:
    """The inverse of `read_name`."""
    if not name.literal:
        return name.inverted()
    return name.literal.replace(",", ",,", 1) if "," in name.literal else f"{name.literal},"
