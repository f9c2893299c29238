"""Templates such as "{authors}: {title}[, S. {pages}]." as regular expressions.

"{title!.?}" is a title without full stops and question marks.

A free-text field ends at the first place where the template can go on, and is never tried
again at another length. Matching therefore takes time linear in the length of the text.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from citation_styles.text.dates import YEAR_DIGITS

_SHAPES = {
    "year": f"{YEAR_DIGITS}[a-z]?",
    "volume": r"[A-Z]?\d{1,5}(?:[-–]\d{1,5})?",
    "issue": r"[A-Z]?\d{1,5}(?:[-–/]\d{1,5})?",
    "pages": r"[A-Za-z]?\d{1,7}(?: ?[-–—]{1,2} ?[A-Za-z]?\d{1,7})?",
}
_FREE_TEXT = (
    *("authors", "editors", "title", "journal", "booktitle", "series", "publisher", "place"),
    *("edition", "genre", "number", "date", "any"),
)
FIELD_NAMES = (*_FREE_TEXT, *_SHAPES)
_PART = re.compile(r"\\(?P<escaped>.)|\{(?P<field>[^{}]*)\}|(?P<bracket>[\[\]])|(?P<text>.)", re.S)
_EQUIVALENTS = {" ": r"\s{1,3}", '"': '["“”„«»]', "-": "[-–—]"}
# A title that ends in one of these takes no full stop.
_FULL_STOP = r"(?:\.|(?<=[?!.]))"
_MAX_OPTIONAL_PARTS = 8
_END = r"\.?\s{0,3}\Z"


class TemplateError(ValueError):
    """A template is malformed."""


class _Part(NamedTuple):
    kind: str
    value: str
    excluded: str = ""


class Template(NamedTuple):
    """`opening` matches the text before the first free-text field, which templates often share."""

    pattern: re.Pattern[str]
    opening: re.Pattern[str]


def compile_template(template: str, shapes: Mapping[str, str]) -> Template:
    """`shapes` gives regular expressions for fields, in place of the built-in ones."""
    shapes = _SHAPES | dict(shapes)
    if unknown := shapes.keys() - set(FIELD_NAMES):
        raise TemplateError(f"fields: unknown field {min(unknown)!r}")
    parts = _parse(template.removesuffix("."))
    pieces = [_piece(parts, index, shapes) for index in range(len(parts))]
    try:
        return Template(
            re.compile("".join(pieces) + _END), re.compile(_continuation(parts, 0, shapes))
        )
    except (re.error, OverflowError, ValueError) as error:
        # A position would count in the compiled pattern, which the user never sees.
        raise TemplateError(f"template {template!r}: {getattr(error, 'msg', error)}") from None


def _parse(template: str) -> list[_Part]:
    parts, depth = [], 0
    for match in _PART.finditer(template):
        kind = match.lastgroup or ""
        value, _, excluded = (
            match[kind].partition("!") if kind == "field" else (match[kind], "", "")
        )
        if kind == "field" and value not in FIELD_NAMES:
            known = ", ".join(FIELD_NAMES)
            raise TemplateError(f"unknown field {{{value}}}; known are {known}")
        if kind == "bracket":
            depth += 1 if value == "[" else -1
            if depth < 0:
                break
        parts.append(_Part(value if kind == "bracket" else kind, value, excluded))
    if depth:
        raise TemplateError(f"template {template!r}: square brackets do not pair up")
    if sum(part.kind == "[" for part in parts) > _MAX_OPTIONAL_PARTS:
        raise TemplateError(
            f"template {template!r}: more than {_MAX_OPTIONAL_PARTS} optional parts"
        )
    if not any(part[:2] == ("field", "title") for part in parts):
        raise TemplateError(f"template {template!r}: {{title}} is missing")
    return parts


def _piece(parts: list[_Part], index: int, shapes: Mapping[str, str]) -> str:
    kind, value, excluded = parts[index]
    if kind != "field":
        return {"[": "(?:", "]": ")?"}.get(kind) or _literal(value)
    group = "?:" if value == "any" else f"?P<{value}>"
    if value in shapes:
        return f"({group}{shapes[value]})"
    character = f"[^{re.escape(excluded)}]" if excluded else "."
    return rf"(?>({group}(?=\S){character}+?)(?={_continuation(parts, index + 1, shapes)}))"


def _literal(character: str) -> str:
    return _FULL_STOP if character == "." else _EQUIVALENTS.get(character, re.escape(character))


def _continuation(parts: list[_Part], start: int, shapes: Mapping[str, str]) -> str:
    """What must follow a free-text field: the template up to the next free-text field."""
    pattern = ""
    for index in range(start, len(parts)):
        kind, value, _ = parts[index]
        if kind == "[":
            taken = _continuation(parts, index + 1, shapes)
            skipped = _continuation(parts, _closing(parts, index) + 1, shapes)
            return f"{pattern}(?:{taken}|{skipped})"
        if kind == "field" and value not in shapes:
            return pattern + r"\S"
        if kind != "]":
            pattern += f"(?:{shapes[value]})" if kind == "field" else _literal(value)
    return pattern + _END


def _closing(parts: list[_Part], opening: int) -> int:
    depth, index = 1, opening
    while depth:
        index += 1
        depth += {"[": 1, "]": -1}.get(parts[index].kind, 0)
    return index
