"""What RIS and EndNote's tagged format share: entries made of tagged lines."""

import re
from collections.abc import Iterable, Mapping, Sequence

from citation_styles.formats.text import one_line


class TaggedEntry:
    """The values of an entry by tag. A line without a tag continues the value above it."""

    def __init__(self, source: str, tag: re.Pattern[str]) -> None:
        self.source = source.strip()
        _, *parts = tag.split(source)
        self._values = [
            (name, value.strip())
            for name, value in zip(parts[0::2], parts[1::2], strict=True)
            if value.strip()
        ]
        self._first = dict(reversed(self._values))

    def first(self, *tags: str) -> str:
        """The first value of the first of these tags that has one."""
        return next((self._first[tag] for tag in tags if tag in self._first), "")

    def lines(self, *tags: str) -> list[str]:
        """The items of a list: programs either repeat the tag or start a new line."""
        return [line for tag, value in self._values if tag in tags for line in value.split("\n")]

    def fields(self, tags: Mapping[str, Sequence[str]]) -> dict[str, str]:
        return {attribute: self.first(*choices) for attribute, choices in tags.items()}


def tagged_lines(template: str, values: Iterable[tuple[str, str]]) -> str:
    """A line for each value that is not empty; no value can start a line of its own."""
    return "".join(template.format(tag, line) for tag, text in values if (line := one_line(text)))
