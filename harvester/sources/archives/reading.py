"""What a range of an archive holds for a harvest."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urljoin

from harvester.core.captures import Capture, Failure, WarcPointer
from harvester.sources.archives.digests import parse_digest
from harvester.sources.archives.discovery import find_archives
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.records import ArchiveRecord, open_archive
from harvester.sources.archives.responses import Response, response_in
from harvester.sources.archives.selection import Content, Selection, content_of
from harvester.sources.archives.stream import Position

_REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})
_REVISIT_STATUSES = frozenset({200, 304})


@dataclass(frozen=True, slots=True)
class Payload:
    """A stored body. Outside the selected domains it is not decoded, and `capture` is None.

    `digest` is the one that the crawler declared, by which revisits refer to it.
    """

    pointer: WarcPointer
    content: Content
    digest: bytes | None
    capture: Capture | None

    @property
    def source(self) -> str:
        return self.capture.url if self.capture else self.pointer.path


@dataclass(frozen=True, slots=True)
class Revisit:
    """At `time`, `url` had a body that is stored elsewhere. `content` is None if not stated."""

    url: str
    time: datetime
    digest: bytes
    content: Content | None


@dataclass(frozen=True, slots=True)
class Redirect:
    url: str
    target: str
    time: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class ErrorStatus:
    """At `time`, `url` answered with a status of 400 or above."""

    url: str
    time: datetime
    status: int


Finding = Payload | Revisit | Redirect | ErrorStatus | Failure


@dataclass(frozen=True, slots=True)
class Range:
    """The records of one file that begin from `start` and before the offset `end`.

    Unless `exact`, no record is known to begin at `start`, and the reader looks for one.
    """

    path: str
    start: Position = Position(0)  # noqa: RUF009
    end: int = sys.maxsize
    exact: bool = True


class RangeReader:
    """Iterates over a range's findings. Raises ArchiveError if the file cannot be read at all.

    Afterwards `first` is where it began (None if it found no record), and `stop` where the next
    range must begin. A guessed start is right exactly if it is the previous range's `stop`.
    `skipped` counts, by reason, the responses that plainly hold no publication of ours.
    """

    def __init__(self, part: Range, selection: Selection) -> None:
        self._part = part
        self._selection = selection
        self.first: Position | None = None
        self.stop = part.start
        self.skipped: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Finding]:
        part = self._part
        with open_archive(part.path) as archive:
            if part.exact:
                archive.seek(part.start)
                self.first = part.start
            elif archive.seek_likely_record(part.start.offset, part.end):
                self.first = archive.position
            else:
                return
            for record in archive.records(part.end, self._selection.needs_block):
                self.stop = archive.position
                if finding := record if isinstance(record, Failure) else self._judge(record):
                    yield finding
            self.stop = archive.position

    def _judge(self, record: ArchiveRecord) -> Finding | None:
        if not (response := response_in(record)):
            is_file = record.url.startswith("ftp:") and record.kind in ("response", "resource")
            is_covered = is_file and self._selection.covers(record.url)
            return _unread(record, "not-http", "only HTTP is read") if is_covered else None
        status, content = response.status, content_of(response)
        if not self._selection.covers(record.url):
            self.skipped["other domain"] += 1
            # A revisit within the domains may refer to it.
            is_original = status == 200 and record.kind != "revisit"
            if is_original and content in (Content.PAGE, Content.DOCUMENT):
                digest = _payload_digest(record)
                return Payload(record.pointer, content, digest, None) if digest else None
            return None
        if status in _REDIRECT_STATUSES:
            self.skipped["redirect"] += 1
            return _redirect(response)
        if status >= 400:
            self.skipped[f"status {status}"] += 1
            return ErrorStatus(record.url, time, status) if (time := response.time) else None
        if record.kind == "revisit" or status != 200 or not content:
            finding = _revisit(response) if record.kind == "revisit" else _why_unread(response)
            if not finding:
                self.skipped["other type" if status == 200 else f"status {status}"] += 1
            return finding
        capture = response.capture(self._selection.max_bytes)
        if isinstance(capture, Failure):
            return capture
        digest = _payload_digest(record) if capture.body else None
        return Payload(record.pointer, content, digest, capture)


def read_captures(locations: Iterable[str]) -> Iterator[Capture | Failure]:
    """The pages, documents and bibliographies stored in some files, folders, globs or URLs."""
    for file in find_archives(locations):
        if isinstance(file, Failure):
            yield file
            continue
        try:
            for finding in RangeReader(Range(file.path), Selection()):
                if isinstance(finding, Failure):
                    yield finding
                elif isinstance(finding, Payload) and finding.capture:
                    yield finding.capture
        except ArchiveError as error:
            yield error.failure


def _why_unread(response: Response) -> Failure | None:
    """None for what plainly holds no publication: an image, say, or an error page."""
    record, status = response.record, response.status
    if status == 206 and content_of(response):
        return _unread(record, "incomplete", "the server sent only a part of it")
    if status == 200 and not response.media_type and record.length > response.body_start:
        return _unread(record, "unknown-type", "neither the server nor the bytes tell its type")
    if status < 200 and status != 101:
        return _unread(record, "incomplete", f"no response follows the status {status}")
    if 200 < status < 300 and status not in (204, 205) and content_of(response):
        return _unread(record, f"http-{status}", f"the status {status} promises no document")
    return None


def _unread(record: ArchiveRecord, status: str, reason: str) -> Failure:
    return Failure(record.source, status, f"{record.url}: {reason}")


def _redirect(response: Response) -> Redirect | None:
    if location := response.fields.get("location"):
        with suppress(ValueError):
            url = response.record.url
            return Redirect(url, urljoin(url, location), response.time)
    return None


def _revisit(response: Response) -> Revisit | None:
    content = content_of(response)
    if response.status not in _REVISIT_STATUSES or (response.media_type and not content):
        return None
    digest, time = _payload_digest(response.record), response.time
    return Revisit(response.record.url, time, digest, content) if digest and time else None


def _payload_digest(record: ArchiveRecord) -> bytes | None:
    digest = parse_digest(record.fields.get("warc-payload-digest", ""))
    return digest[1] if digest else None
