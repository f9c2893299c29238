"""Writing to the terminal, where harvested text must stay text."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import typer

from harvester.cli.options import OutputFormat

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


def finish(
    output_format: OutputFormat,
    text: str,
    summary: Mapping[str, Any],
    failures: Sequence[object] = (),
) -> None:
    """End a command: its failures, its summary in the format asked for, and its exit status."""
    for failure in failures:
        report_error(str(failure))
    if output_format is OutputFormat.JSONL:
        print_json({**summary, "failed": len(failures)})
    elif text:
        print_text(text)
    if failures:
        raise typer.Exit(1)
