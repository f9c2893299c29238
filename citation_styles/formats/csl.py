"""CSL-JSON: an array of items, as harvester, Zotero, Pandoc and doi.org write them."""

import json
import re
from collections.abc import Iterable, Iterator

from citation_styles.formats.csl_items import from_item
from citation_styles.formats.detection import JSON_DECORATION
from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    FormatError,
    LineCounter,
    oversized_entry,
)
from citation_styles.record import Record

_WRAPPER = re.compile(r'\s*+\{\s*+"(?:items|references|records)"\s*+:\s*+\[')
_GAP = re.compile(rf"(?:[\s,\[\]}}]|{JSON_DECORATION})*+(?=.)")
_NOT_AN_ITEM = re.compile(r"[^{\n]*+")
_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|\n(?P<indent>[ \t]*+)(?=\{)|[{}]')
_MAX_INDENT = 32
# Legal inside a JSON string, but many programs split lines at them.
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")


def read(text: str) -> Iterator[Record | BrokenEntry]:
    lines = LineCounter(text)
    wrapper = _WRAPPER.match(text)
    position = wrapper.end() if wrapper else 0
    while gap := _GAP.match(text, position):
        start = gap.end()
        position = _item_end(text, start)
        yield read_item(text[start:position], lines.at(start))


def _item_end(text: str, start: int) -> int:
    """Where the item's braces close or, if they do not, where the layout starts the next item."""
    if text[start] != "{":
        return next(_NOT_AN_ITEM.finditer(text, start)).end()
    indent: str | None = text[max(0, start - _MAX_INDENT) : start].rpartition("\n")[2]
    if text.startswith(f'{{\n{indent}"', start):
        indent = None  # nothing is indented, so the layout says nothing
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0 or (indent is not None and token["indent"] == indent):
            return token.end()
    return len(text)


def read_item(source: str, line: int) -> Record | BrokenEntry:
    if len(source) > MAX_ENTRY_CHARACTERS:
        return oversized_entry(line)
    try:
        item = json.loads(source, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        return BrokenEntry(line, f"invalid JSON in line {line + error.lineno - 1}: {error.msg}")
    except (RecursionError, ValueError):
        return BrokenEntry(line, "the JSON is nested too deeply, or a number is too long")
    try:
        return from_item(item, source.strip())
    except FormatError as error:
        return BrokenEntry(line, str(error))


def write(records: Iterable[Record]) -> Iterator[str]:
    yield "["
    for index, record in enumerate(records):
        yield f"{',' if index else ''}\n  {written_item(record)}"
    yield "\n]\n"


def written_item(record: Record) -> str:
    line = json.dumps(record.to_csl(), ensure_ascii=False)
    return _LINE_SEPARATOR.sub(lambda separator: f"\\u{ord(separator[0]):04x}", line)
