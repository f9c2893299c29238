"""BibTeX's lists of names: "von Last, Jr, First and {An Organisation} and others"."""

import re
from collections.abc import Iterable

from citation_styles.formats.latex import from_latex, to_latex
from citation_styles.formats.people import read_name, read_name_list, with_others, without_remarks
from citation_styles.formats.text import one_line
from citation_styles.names.person import SUFFIXES, is_dotted_initial, without_marks
from citation_styles.record import Name

_AND = re.compile(r"\\[^{}]|[{}]|(?P<separator> and |; )", re.IGNORECASE)
_COMMA = re.compile(r"\\[^{}]|[{}]|(?P<separator>,)")
_SPACE = re.compile(r"\\[^{}]|[{}]|(?P<separator>[ ~])")
_NAMED_PART = re.compile(r"[A-Za-z-]++ ?=")
_NEEDS_BRACES = re.compile(r"[,;]|(?:^| )and(?: |$)", re.IGNORECASE)


def read_names(source: str) -> list[Name]:
    return with_others(one_line(source), _list)


def written_names(names: Iterable[Name], is_cut: bool = False) -> str:
    return " and ".join([*map(_written_name, names), *(["others"] if is_cut else [])])


def _list(source: str) -> list[Name]:
    return [name for part in _split(source, _AND) for name in _names(part)]


def _names(source: str) -> list[Name]:
    pieces = _split(source, _COMMA)
    if pieces and all(map(_NAMED_PART.match, pieces)):
        return [_from_named_parts(pieces)]
    parts = [without_remarks(_text(piece)) for piece in pieces]
    match parts:
        case [family, given] if not is_dotted_initial(family.partition(" ")[0]):
            return [Name(family, given)]
        case [family, suffix, given] if suffix in SUFFIXES or suffix == "IV":
            return [Name(family, given, suffix)]
        case [_]:
            *given_words, last = _split(pieces[0], _SPACE)
            if not last.startswith("{") or last.startswith("{\\") or not last.endswith("}"):
                return [read_name(_text(pieces[0]))]
            if given_words:
                return [Name(without_marks(_text(last)), _text(" ".join(given_words)))]
            return [Name(literal=_text(pieces[0]))]
    # Not BibTeX, but people write it: several names with commas between them.
    return read_name_list(_text(source))


def _from_named_parts(pieces: list[str]) -> Name:
    """Biber's "family=Wiele, given=Piet, prefix=van der"."""
    pairs = (piece.partition("=") for piece in pieces)
    parts = {key.strip().lower(): _text(value) for key, _, value in pairs}
    family = f"{parts.get('prefix', '')} {parts.get('family', '')}".strip()
    return Name(family, parts.get("given", parts.get("given-i", "")), parts.get("suffix", ""))


def _text(source: str) -> str:
    return one_line(from_latex(source))


def _split(source: str, pattern: re.Pattern[str]) -> list[str]:
    """Split at the pattern's separators outside braces."""
    parts, start, depth = [], 0, 0
    for token in pattern.finditer(source):
        depth += (token[0] == "{") - (token[0] == "}")
        if token["separator"] and depth <= 0:
            parts.append(source[start : token.start()].strip())
            start = token.end()
    return list(filter(None, [*parts, source[start:].strip()]))


def _written_name(name: Name) -> str:
    if name.literal or (not name.given and " " in name.family):
        return f"{{{to_latex(str(name))}}}"
    parts = filter(None, (name.family, name.suffix, name.given))
    return ", ".join(
        f"{{{to_latex(part)}}}" if _NEEDS_BRACES.search(part) else to_latex(part) for part in parts
    )
