"""What readers share: how they report trouble, and how much they accept."""

from dataclasses import dataclass

MAX_FILE_BYTES = 256 * 2**20
MAX_ENTRY_CHARACTERS = 1_000_000


class FormatError(ValueError):
    """The input cannot be read at all. The message gives the cause; callers add the file."""


@dataclass(frozen=True, slots=True)
class BrokenEntry:
    """An entry that was skipped. `line` is where it starts, counted from 1."""

    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


def oversized_entry(line: int) -> BrokenEntry:
    return BrokenEntry(line, f"the entry is longer than {MAX_ENTRY_CHARACTERS:,} characters")


class LineCounter:
    """Line numbers of ascending offsets, in one pass over the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line
