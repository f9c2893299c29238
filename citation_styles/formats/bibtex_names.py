"""BibTeX's lists of names: "von Last, Jr, First and {An Organisation} and others"."""

import re
from collections.abc import Iterable

from citation_styles.formats.latex import from_latex, to_latex
from citation_styles.formats.people import read_name, read_name_list
from citation_styles.formats.text import one_line
from citation_styles.names.person import SUFFIXES, is_dotted_initial
from citation_styles.record import Name

_AND = re.compile(r"\\[^{}]|[{}]|(?P<separator> and |; )", re.IGNORECASE)
_COMMA = re.compile(r"\\[^{}]|[{}]|(?P<separator>,)")
_SPACE = re.compile(r"\\[^{}]|[{}]|(?P<separator>[ ~])")
_NEEDS_BRACES = re.compile(r"[,;]|(?:^| )and(?: |$)", re.IGNORECASE)


def read_names(source: str) -> list[Name]:
    parts = [part for part in _split(one_line(source), _AND) if part.lower() != "others"]
    return [name for part in parts for name in _names(part)]


def written_names(names: Iterable[Name]) -> str:
    return " and ".join(map(_written_name, names))


def _names(source: str) -> list[Name]:
    pieces = _split(source, _COMMA)
    parts = [_text(piece) for piece in pieces]
    match parts:
        case [family, given] if not is_dotted_initial(family.partition(" ")[0]):
            return [Name(family, given)]
        case [family, suffix, given] if suffix in SUFFIXES or suffix == "IV":
            return [Name(family, given, suffix)]
        case [whole]:
            *given_words, last = _split(pieces[0], _SPACE)
            if not last.startswith("{") or last.startswith("{\\") or not last.endswith("}"):
                return [read_name(whole)]
            if given_words:
                return [Name(_text(last), _text(" ".join(given_words)))]
            return [Name(literal=whole)]
    # Not BibTeX, but people write it: several names with commas between them.
    return read_name_list(_text(source))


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
