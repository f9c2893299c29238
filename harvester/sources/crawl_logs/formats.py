"""The formats of crawl logs.

A parser is fed a log line by line. It returns the entry that a line completes, None for a line
that rightly holds none, and raises ValueError for a line that is not of its format.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from harvester.sources.crawl_logs.entry import LogEntry, logged_type

Parser = Callable[[str], LogEntry | None]

_TRUNCATION = re.compile(r"\b(?:lenTrunc|timeTrunc|headerTrunc|midFetchAbort)\b")
_HERITRIX_START = re.compile(r"(?:\d{4}-\d\d-\d\dT[\d:.]+Z|\d{17})\s+-?\d+\s+(?:\d+|-)\s+\S")
_CDX_START = re.compile(r"CDX(?: \w)+$|\S+ \d{14} [a-z]+:\S+ \S+ (?:\d{3}|-)(?: |$)")
_CDXJ_LINE = re.compile(r"\S+ \S+ (?:\w+ )?(\{.*)")
_CDX_DEFAULT_FIELDS = ("N", "b", "a", "m", "s")
_SCRAPY_RESPONSE = re.compile(r"Crawled \((\d{3})\) <GET ([^<>]++)>(?: \(referer: \S+\))?(.*)")
_SCRAPY_REDIRECT = re.compile(r"Redirecting \((\d{3})\) to <\w+ [^<>]++> from <GET ([^<>]++)>")
_WGET_TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
_WGET_REQUEST = re.compile(rf"--{_WGET_TIME}--\s+(?:\(.*?\)\s+)?(\S+)$")
# wget translates its words, so these go by punctuation alone.
_WGET_STATUS = re.compile(r"[^:]*HTTP[^:]*(?:\.\.\.|…) ?(\d{3})\b")
_WGET_TYPE = re.compile(r"[^:]+: .*\[([\w.+-]+/[\w.+-]+)\]$")
_WGET_SAVED = re.compile(rf"{_WGET_TIME} \(.*\) - .*\[(\d+)(?:/(\d+))?\]\.?$")
_WGET_BRIEF = re.compile(rf"{_WGET_TIME} URL: ?(\S+) \[(\d+)(?:/(\d+))?\] -> ")
_WGET_BRIEF_URL = re.compile(r"(https?://\S+):$")
_WGET_BRIEF_ERROR = re.compile(rf"{_WGET_TIME} \w+ (\d{{3}}):")
_NOT_LOADED = 0  # Browsertrix's loadState of a page that failed


def parse_heritrix(line: str) -> LogEntry:
    columns = line.split(None, 12)
    if not _HERITRIX_START.match(line) or len(columns) < 7:
        raise ValueError("not a line of a Heritrix log")
    return LogEntry(
        url=columns[3],
        status=int(columns[1]),
        media_type=logged_type(columns[6]),
        truncated=bool(_TRUNCATION.search(" ".join(columns[10:]))),
    )


class CdxParser:
    """The header names the columns by letters: `a` is the URL, `m` the type, `s` the status."""

    def __init__(self) -> None:
        self._letters: tuple[str, ...] = _CDX_DEFAULT_FIELDS

    def __call__(self, line: str) -> LogEntry | None:
        columns = line.split()
        if columns[0] == "CDX":
            self._letters = tuple(columns[1:])
            return None
        fields = dict(zip(self._letters, columns, strict=False))
        if ":" not in fields.get("a", "") or "s" not in fields:
            raise ValueError("not a line of a CDX index")
        return LogEntry(fields["a"], _status(fields["s"]), logged_type(fields.get("m")))


def parse_cdxj(line: str) -> LogEntry | None:
    if line.startswith(("!", "@")):
        return None
    if not (match := _CDXJ_LINE.match(line)):
        raise ValueError("not a line of a CDXJ index")
    fields = _json_object(match[1])
    if fields.get("method", "GET") != "GET":
        return None
    return LogEntry(
        url=_url(fields),
        status=_status(fields.get("status", "-")),
        # Common Crawl's index also says what the bytes looked like.
        media_type=logged_type(fields.get("mime-detected") or fields.get("mime")),
        truncated=bool(fields.get("truncated")),
    )


def parse_json_line(line: str) -> LogEntry | None:
    """Browsertrix's list of pages, and the JSON logs of Heritrix and warcprox."""
    fields = _json_object(line)
    if "format" in fields and "url" not in fields:
        return None
    if fields.get("http_method", "GET") != "GET":
        return None
    if "status_code" in fields:
        return LogEntry(
            url=_url(fields),
            status=_status(fields["status_code"]),
            media_type=logged_type(fields.get("mimetype") or fields.get("content_type")),
            truncated=bool(_TRUNCATION.search(str(fields.get("annotations")))),
        )
    return LogEntry(
        url=_url(fields),
        status=_status(fields.get("status", 200)),
        media_type=logged_type(fields.get("mime")),
        truncated=fields.get("loadState") == _NOT_LOADED,
    )


def parse_scrapy(line: str) -> LogEntry | None:
    if match := _SCRAPY_RESPONSE.search(line):
        status, url, flags = match.groups()
        is_cut = "'dataloss'" in flags or "'download_stopped'" in flags
        return LogEntry(url, int(status), truncated=is_cut)
    if match := _SCRAPY_REDIRECT.search(line):
        return LogEntry(match[2], int(match[1]))
    return None


class WgetParser:
    """The default log, with several lines a fetch, and that of `wget -nv`."""

    def __init__(self) -> None:
        self._open: LogEntry | None = None

    def __call__(self, line: str) -> LogEntry | None:
        if match := _WGET_BRIEF.match(line):
            return LogEntry(match[1], 200, truncated=_is_short(match[2], match[3]))
        if match := _WGET_REQUEST.match(line) or _WGET_BRIEF_URL.match(line):
            unfinished, self._open = self._open, LogEntry(match[1], 0, truncated=True)
            return unfinished
        return self._continue(self._open, line) if self._open else None

    def _continue(self, entry: LogEntry, line: str) -> LogEntry | None:
        if match := _WGET_SAVED.match(line):
            self._open = None
            # A download that was continued (206) and saved is whole.
            return replace(entry, status=200, truncated=_is_short(match[1], match[2]))
        if match := _WGET_STATUS.match(line) or _WGET_BRIEF_ERROR.match(line):
            self._open = replace(entry, status=int(match[1]))
            if self._open.status >= 300 and self._open.status != 401:
                finished, self._open = self._open, None
                return replace(finished, truncated=False)
        elif match := _WGET_TYPE.match(line):
            self._open = replace(entry, media_type=logged_type(match[1]))
        return None


@dataclass(frozen=True, slots=True)
class LogFormat:
    telltale: re.Pattern[str]
    new_parser: Callable[[], Parser]


FORMATS = (
    LogFormat(_HERITRIX_START, lambda: parse_heritrix),
    LogFormat(_CDX_START, CdxParser),
    LogFormat(re.compile(r'\S+ \d{14,17} \{.*"url"'), lambda: parse_cdxj),
    LogFormat(re.compile(r'\{.*"(?:url"\s*:|json-pages-)'), lambda: parse_json_line),
    LogFormat(re.compile(rf"--{_WGET_TIME}--\s|{_WGET_TIME} URL:"), WgetParser),
    LogFormat(
        re.compile(r".*(?:\[scrapy[\w.]*\] [A-Z]+: |Crawled \(\d{3}\) <)"), lambda: parse_scrapy
    ),
)


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def _url(fields: dict[str, Any]) -> str:
    url = fields.get("url")
    if not isinstance(url, str):
        raise ValueError("no URL in this line")
    return url


def _status(value: object) -> int:
    if value in ("-", None):
        return 0
    try:
        return int(str(value).removesuffix(".0"))
    except ValueError:
        raise ValueError(f"{value!r:.40} is no status") from None


def _is_short(received: str, announced: str | None) -> bool:
    return announced is not None and int(received) < int(announced)
