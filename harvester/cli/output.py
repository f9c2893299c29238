"""Writing to the terminal, where harvested text must stay text."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from harvester.core.atomic_files import atomic_write

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Valid in JSON, but line-based readers take them for line ends.
_LINE_SEPARATORS = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}


def printable(text: str) -> str:
    """Without the characters that could move the cursor or reorder the line."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def print_text(text: str = "") -> None:
    encoding = sys.stdout.encoding
    print(printable(text).encode(encoding, "replace").decode(encoding))


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(json_line(value))


def json_line(value: Any) -> bytes:
    """One line of UTF-8 JSON, whatever the locale."""
    line = json.dumps(value, ensure_ascii=False).translate(_LINE_SEPARATORS)
    return line.encode("utf-8", "backslashreplace") + b"\n"


def report_error(message: str) -> None:
    print(f"harvester: {printable(message)}", file=sys.stderr)


@contextmanager
def output_stream(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears whole. A device or pipe must not be replaced."""
    if path is None:
        yield sys.stdout.buffer
        return
    is_special = path.exists() and not path.is_file()
    with path.open("wb") if is_special else atomic_write(path) as stream:
        yield stream
