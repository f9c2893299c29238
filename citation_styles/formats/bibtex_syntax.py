"""BibTeX's syntax: entries, fields, `@string` and comments. Values keep their LaTeX.

A broken entry must not swallow its neighbours, so an entry ends, at the latest, where a line
starts the next one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    LineCounter,
    oversized_entry,
)

MAX_BORROWED_CHARACTERS = 20_000
"""How much one entry may take from `@string` definitions, or one field from a `crossref`."""

_OPENING = r"@[ \t]*+(?P<kind>[A-Za-z]++)\s*+(?P<bracket>[{(])"
_COMMENT_OR_OPENING = re.compile(
    rf"^[ \t]*+%.*|(?<!\w){_OPENING}|^[ \t]*+(?P<unopened>@[A-Za-z]++[ \t]++[^\s,{{(]++,)$", re.M
)
_OPENING_LINE = re.compile(rf"^[ \t]*+{_OPENING}", re.MULTILINE)
_KEY = re.compile(r"\s*+([^,={}\n]{0,500}+)\s*+(?:,|(?=\}))")
_GAP = re.compile(r"(?:[\s,]++|%.*+)*+")
# BibTeX allows no space in a name, but Web of Science and Scopus write them.
_FIELD_NAME = re.compile(r"""([^\s=,{}()"#][^\s=,{}"#]*+(?:[ \xa0][^\s=,{}"#]++){0,5})\s*+=\s*+""")
_STRAY_FIELD = re.compile(r"""[^@=\n%]{0,300}+\s*+[\w-]*+\s*+=\s*+[{"\d]""")
_BARE_VALUE = re.compile(r"""[^\s=,{}()"#%]++""")
_CONCATENATION = re.compile(r"\s*+#\s*+")
_DELIMITER = re.compile(r'\\"|[{}"]')


@dataclass(frozen=True, slots=True)
class BibtexEntry:
    kind: str
    key: str
    fields: dict[str, str]
    source: str


class _SyntaxError(Exception):
    pass


def read_entries(text: str) -> Iterator[BibtexEntry | BrokenEntry]:
    lines = LineCounter(text)
    strings: dict[str, str] = {}
    position = limit = 0
    while opening := _COMMENT_OR_OPENING.search(text, position):
        position = opening.end()
        if opening["unopened"]:
            yield BrokenEntry(lines.at(opening.start()), "the entry has no opening brace")
        if not opening["kind"]:
            continue
        if position > limit:
            following = _OPENING_LINE.search(text, position)
            limit = following.start() if following else len(text)
        scanner = _Scanner(text, opening, limit, strings)
        try:
            entry = scanner.entry()
        except _SyntaxError as error:
            yield BrokenEntry(lines.at(opening.start()), str(error))
        else:
            if entry and len(entry.source) > MAX_ENTRY_CHARACTERS:
                yield oversized_entry(lines.at(opening.start()))
            elif entry:
                yield entry
        position = scanner.position


class _Scanner:
    """Reads what follows one `@kind{`, up to `limit`."""

    def __init__(
        self, text: str, opening: re.Match[str], limit: int, strings: dict[str, str]
    ) -> None:
        self.position = opening.end()
        self._text = text
        self._opening = opening
        self._limit = limit
        self._strings = strings
        self._borrowed = 0

    def entry(self) -> BibtexEntry | None:
        """The entry, or None for a comment, preamble or `@string`."""
        kind = self._opening["kind"].lower()
        if kind in ("comment", "preamble"):
            if self._opening["bracket"] == "{":
                self._skip_to("}")
            return None
        if kind == "string":
            self._strings.update(self._fields())
            return None
        key = self._take(_KEY)
        fields = self._fields()
        if self._take(_STRAY_FIELD):
            raise _SyntaxError("the entry closes before its last field: there is a '}' too many")
        source = self._text[self._opening.start() : self.position]
        return BibtexEntry(kind, key[1].strip() if key else "", fields, source)

    def _fields(self) -> dict[str, str]:
        closing = "}" if self._opening["bracket"] == "{" else ")"
        fields: dict[str, str] = {}
        while self._take(_GAP) and not self._take_character(closing):
            if self.position >= self._limit:
                raise _SyntaxError(f"the entry is not closed: a '{closing}' is missing")
            if not (field := self._take(_FIELD_NAME)):
                found = self._text[self.position : self.position + 30].partition("\n")[0]
                raise _SyntaxError(f"expected 'field = value', but found {found!r}")
            name = field[1].lower()
            parts = [self._value_part(name)]
            while self._take(_CONCATENATION):
                parts.append(self._value_part(name))
            # Some publishers repeat the field for each keyword.
            if name == "keywords" and 0 < len(fields.get(name, "")) < MAX_BORROWED_CHARACTERS:
                fields[name] += "; " + "".join(parts)
            fields.setdefault(name, "".join(parts))
        return fields

    def _value_part(self, field: str) -> str:
        for opening, closing in ("{}", '""'):
            if self._take_character(opening):
                start = self.position
                if not self._skip_to(closing):
                    raise _SyntaxError(f"the value of '{field[:30]}' lacks its closing {closing}")
                return self._text[start : self.position - 1]
        if not (bare := self._take(_BARE_VALUE)):
            return ""
        value = self._strings.get(bare[0].lower(), bare[0])
        self._borrowed += len(value)
        if self._borrowed > MAX_BORROWED_CHARACTERS:
            raise _SyntaxError(f"@string names expand past {MAX_BORROWED_CHARACTERS:,} characters")
        return value

    def _skip_to(self, closing: str) -> bool:
        depth = 0
        for delimiter in _DELIMITER.finditer(self._text, self.position, self._limit):
            if depth == 0 and delimiter[0] == closing:
                self.position = delimiter.end()
                return True
            depth += (delimiter[0] == "{") - (delimiter[0] == "}")
        self.position = max(self.position, self._limit)
        return False

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self.position, self._limit):
            self.position = found.end()
        return found

    def _take_character(self, character: str) -> bool:
        found = self._text.startswith(character, self.position, self._limit)
        self.position += found
        return found
