"""A log file's entries, whatever its format, encoding and compression."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from citation_styles.text.decoding import encoding_of
from harvester.core.captures import Failure
from harvester.sources.crawl_logs.entry import LogEntry
from harvester.sources.crawl_logs.formats import FORMATS, Parser

_File: TypeAlias = "io.BufferedReader[io.FileIO] | gzip.GzipFile"
_SAMPLE_BYTES = 1 << 20
_LINES_TO_RECOGNISE = 200
_TELLTALE_CHARACTERS = 4096
_MAX_LINE_CHARACTERS = 1 << 20
_MAX_REPORTED_LINES = 20
_NO_LOG = "not a crawl log (Heritrix, CDX, CDXJ, Browsertrix, wget or Scrapy)"


def read_crawl_log(path: Path | str) -> Iterator[LogEntry | Failure]:
    """Every fetch in the log, in order. A line that cannot be read costs only itself."""
    try:
        with ExitStack() as stack:
            plain = stack.enter_context(io.BufferedReader(io.FileIO(path), _SAMPLE_BYTES))
            file: _File = plain
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            yield from _entries(str(path), _lines(file))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield Failure(str(path), "damaged", "the compressed file is damaged or cut short")
    except OSError as error:
        yield Failure(str(path), "unreadable", error.strerror or str(error))


def select_documents(
    entries: Iterable[LogEntry | Failure], skipped: Counter[str] | None = None
) -> Iterator[LogEntry | Failure]:
    """The pages and PDFs that were fetched successfully and completely, each URL once.

    Failures pass through. `skipped` counts the other fetches by their reason.
    """
    seen: set[str] = set()
    for entry in entries:
        if isinstance(entry, Failure):
            yield entry
        elif reason := entry.reason_to_skip:
            if skipped is not None:
                skipped[reason] += 1
        elif entry.url not in seen:
            seen.add(entry.url)
            yield entry


def _lines(file: _File) -> Iterator[str]:
    with io.TextIOWrapper(file, encoding_of(file.peek(_SAMPLE_BYTES)), "replace") as text:
        while line := text.readline(_MAX_LINE_CHARACTERS):
            yield line.lstrip("\ufeff").strip()


def _entries(source: str, lines: Iterator[str]) -> Iterator[LogEntry | Failure]:
    parse, first_lines = _recognise(lines)
    if not parse:
        yield Failure(source, "not-a-log", _NO_LOG if any(first_lines) else "the file is empty")
        return
    bad_lines = 0
    for number, line in enumerate(chain(first_lines, lines), 1):
        try:
            if line and not line.startswith("#") and (entry := parse(line)):
                yield entry
        except ValueError as error:
            bad_lines += 1
            if bad_lines <= _MAX_REPORTED_LINES:
                yield Failure(f"{source}, line {number}", "damaged", str(error))
    if (unreported := bad_lines - _MAX_REPORTED_LINES) > 0:
        yield Failure(source, "damaged", f"{unreported} more lines could not be read")


def _recognise(lines: Iterator[str]) -> tuple[Parser | None, list[str]]:
    """The parser for the first line that gives its format away, and the lines up to that."""
    seen = []
    for line in islice(lines, _LINES_TO_RECOGNISE):
        seen.append(line)
        for log_format in FORMATS:
            if log_format.telltale.match(line[:_TELLTALE_CHARACTERS]):
                return log_format.new_parser(), seen
    return None, seen
