"""A log file's entries, whatever its format, encoding and compression."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from citation_styles.text.decoding import decode_text
from harvester.core.captures import Failure
from harvester.sources.crawl_logs.entry import LogEntry
from harvester.sources.crawl_logs.formats import FORMATS, Parser

_LINES_TO_RECOGNISE = 200
_TELLTALE_CHARACTERS = 4096
_MAX_LINE_CHARACTERS = 1 << 20
_MAX_REPORTED_LINES = 20
_NO_LOG = "not a crawl log (Heritrix, CDX, CDXJ, Browsertrix, wget or Scrapy)"


def read_crawl_log(path: Path | str) -> Iterator[LogEntry | Failure]:
    """Every fetch in the log, in order. A line that cannot be read costs only itself."""
    try:
        with ExitStack() as stack:
            file: io.BufferedReader | gzip.GzipFile = stack.enter_context(Path(path).open("rb"))
            if file.peek(2).startswith(b"\x1f\x8b"):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            yield from _entries(str(path), _lines(file))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        yield Failure(str(path), "damaged", "the compressed file is damaged or cut short")
    except OSError as error:
        yield Failure(str(path), "unreadable", error.strerror or str(error))


def select_documents(entries: Iterable[LogEntry | Failure]) -> Iterator[LogEntry | Failure]:
    """The pages and PDFs that were fetched successfully and completely, each URL once.

    Failures pass through.
    """
    seen: set[str] = set()
    for entry in entries:
        if isinstance(entry, Failure):
            yield entry
        elif entry.is_document and entry.url not in seen:
            seen.add(entry.url)
            yield entry


def _lines(file: io.BufferedReader | gzip.GzipFile) -> Iterator[str]:
    # PowerShell's `>` saves UTF-16. Latin-1 only finds the line ends and keeps the bytes.
    wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with io.TextIOWrapper(file, "utf-16" if wide else "latin-1", "replace") as text:
        while line := text.readline(_MAX_LINE_CHARACTERS):
            if not wide and not line.isascii():
                line = decode_text(line.encode("latin-1"))
            yield line.strip()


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
