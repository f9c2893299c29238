"""What RIS, EndNote, PubMed and Web of Science share: entries made of tagged lines."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from citation_styles.formats.entries import (
    MAX_ENTRY_CHARACTERS,
    BrokenEntry,
    LineCounter,
    oversized_entry,
)
from citation_styles.formats.text import one_line

_EMPTY_LINE = re.compile(r"\n[ \t]*+\n")


class TaggedEntry:
    """The values of an entry by tag. A line without a tag continues the value above it."""

    def __init__(self, source: str, tag: re.Pattern[str]) -> None:
        self.source = source.strip()
        _, *parts = tag.split(source)
        self._values = [
            (name.upper() if len(name) > 1 else name, value.strip())
            for name, value in zip(parts[0::2], parts[1::2], strict=True)
            if value.strip()
        ]
        self._first = dict(reversed(self._values))

    def first(self, *tags: str) -> str:
        """The first value of the first of these tags that has one."""
        return next((self._first[tag] for tag in tags if tag in self._first), "")

    def values(self, *tags: str) -> list[str]:
        """Every value of these tags, each on one line."""
        return [one_line(value) for tag, value in self._values if tag in tags]

    def lines(self, *tags: str) -> list[str]:
        """The items of a list: programs either repeat the tag or start a new line."""
        return [line for tag, value in self._values if tag in tags for line in value.split("\n")]

    def fields(self, tags: Mapping[str, Sequence[str]]) -> dict[str, str]:
        return {attribute: self.first(*choices) for attribute, choices in tags.items()}


def delimited_entries(
    text: str, tag: re.Pattern[str], opening: str, spelling: str
) -> Iterator[TaggedEntry | BrokenEntry]:
    """The entries from the tag `opening` to ER. `spelling` shows a tag as the format writes it."""
    lines = LineCounter(text)
    no_start = f"the entry has no '{spelling.format(opening)}' line at its start"
    no_end = f"the entry has no '{spelling.format('ER')}' line at its end"
    start, end, names = 0, 0, set[str]()
    for found in tag.finditer(text):
        name = found[1].upper()
        # Databases put tags of their own between the entries.
        is_loose = names.isdisjoint((opening, "TI", "T1"))
        if name == opening and opening in names:
            yield BrokenEntry(lines.at(start), no_end)
            names = set()
        if not names or (is_loose and _EMPTY_LINE.search(text, end, found.start())):
            start, names = found.start(), set()
        names.add(name)
        end = found.end()
        if name == "ER":
            if opening not in names:
                yield BrokenEntry(lines.at(start), no_start)
            elif end - start > MAX_ENTRY_CHARACTERS:
                yield oversized_entry(lines.at(start))
            else:
                yield TaggedEntry(text[start:end], tag)
            names = set()
    if not names.isdisjoint((opening, "TI", "T1")):
        yield BrokenEntry(lines.at(start), no_end)


def tagged_lines(template: str, values: Iterable[tuple[str, str]]) -> str:
    """A line for each value that is not empty; no value can start a line of its own."""
    return "".join(template.format(tag, line) for tag, text in values if (line := one_line(text)))
