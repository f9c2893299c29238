"""Cutting an archive into records, and finding the next one behind damage.

warcio is not used here: it cannot start in the middle of a file, stops at a corrupt record, and
takes a cut one for whole.
"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from harvester.core.captures import Failure, WarcPointer
from harvester.sources.archives.compression import CUT_SHORT
from harvester.sources.archives.digests import has_digest
from harvester.sources.archives.headers import (
    ARC,
    BLANK_LINE,
    LONGEST_START,
    TRAILER,
    Fields,
    parse_fields,
)
from harvester.sources.archives.locations import open_location
from harvester.sources.archives.recognition import recognise
from harvester.sources.archives.stream import Position

_MAX_HEADER_BYTES = 1 << 18
_MAX_TRAILER_BYTES = 64
_PREVIEW_BYTES = 1 << 18
_MAX_SALVAGED_BYTES = 1 << 26
_SALVAGED = "the record's length is wrong; it proved whole and was used"


@dataclass(slots=True)
class ArchiveRecord:
    """`block` is only the block's start if the reader was told that the rest is not needed."""

    path: str
    position: Position
    header: bytes
    fields: Fields
    length: int
    block: bytes

    @property
    def kind(self) -> str:
        return self.fields.get("warc-type", "").lower()

    @property
    def url(self) -> str:
        # Wget 1.19 follows WARC 1.0's grammar, which by mistake asks for angle brackets.
        return self.fields.get("warc-target-uri", "").removeprefix("<").removesuffix(">")

    @property
    def pointer(self) -> WarcPointer:
        return WarcPointer(self.path, self.position.offset, self.fields.get("warc-record-id", ""))

    @property
    def source(self) -> str:
        return f"{self.path}, {self.position}"


BlockTest = Callable[[ArchiveRecord], bool]
"""Given a long record with the start of its block, whether the whole block is needed."""


class Archive:
    """One open WARC or ARC file."""

    # A length that has reached past the file's end, as it would again from any later record.
    _too_long: int

    def __init__(self, path: str, file: IO[bytes]) -> None:
        self.path = path
        self.size = file.seek(0, io.SEEK_END)
        self._stream, self.dialect = recognise(path, file, self.size)

    @property
    def position(self) -> Position:
        """Where reading would go on."""
        return self._stream.tell()

    def seek(self, position: Position) -> None:
        self._stream.seek(position)

    def seek_likely_record(self, start: int, end: int) -> bool:
        """Move to the first thing in the range that looks like a record; False if none does.

        It may be part of another record, as when an archive was itself archived.
        """
        return self._stream.enter_member(start, end) and self._find_header(end)

    def records(self, end: int, needs_block: BlockTest) -> Iterator[ArchiveRecord | Failure]:
        """The records from the current position that begin before the offset `end`."""
        self._too_long = sys.maxsize
        while (position := self._stream.tell()).offset < min(end, self.size):
            outcome = self._read_record(position, needs_block)
            if isinstance(outcome, ArchiveRecord):
                yield outcome
            elif record := self._salvage(position):
                yield Failure(record.source, "damaged", _SALVAGED)
                yield record
            else:
                yield self._skip_damage(position, outcome)

    def _read_record(self, position: Position, needs_block: BlockTest) -> ArchiveRecord | str:
        """The next record, or what is wrong with it."""
        record = self._read_header(position)
        if not record:
            return "no record starts here"
        if self.dialect is ARC and record.kind == "warcinfo":
            # Writers disagree on what this record's length counts.
            self._stream.find(ARC.start, self.size)
            return record
        if record.length >= self._too_long:
            return CUT_SHORT
        record.block = self._stream.peek(min(record.length, _PREVIEW_BYTES))
        if record.length > _PREVIEW_BYTES and needs_block(record):
            record.block = self._stream.peek(record.length)
        if not self._stream.skip(record.length):
            if not self._stream.error:
                self._too_long = record.length
            return CUT_SHORT
        return record if self._read_trailer() else "the record's length is wrong"

    def _read_header(self, position: Position) -> ArchiveRecord | None:
        header = self._stream.read_through(self.dialect.end, _MAX_HEADER_BYTES)
        if not header or not self.dialect.start.match(header):
            return None
        fields = self.dialect.parse(header)
        length = fields.get("content-length", "")
        if not (length.isdecimal() and len(length) < 20):
            return None
        return ArchiveRecord(self.path, position, header, fields, int(length), b"")

    def _read_trailer(self) -> bool:
        """Whether the block ends where its length says."""
        following = self._stream.peek(_MAX_TRAILER_BYTES)
        rest = following.lstrip(b"\r\n")
        self._stream.skip(len(following) - len(rest))
        if self.dialect.trailer.match(following):
            return True
        return not rest or bool(self.dialect.start.match(self._stream.peek(LONGEST_START)))

    def _salvage(self, position: Position) -> ArchiveRecord | None:
        """Take all up to the next record for the block, if something proves that right."""
        self._stream.seek(position)
        record = self._read_header(position)
        if not record:
            return None
        text = self._peek_to_header(min(record.length + _PREVIEW_BYTES, _MAX_SALVAGED_BYTES))
        record.block = text.removesuffix(TRAILER)
        record.length = len(record.block)
        if self._fails_at(position) or not _is_proven_whole(record):
            return None
        self._stream.skip(len(text))
        return record

    def _peek_to_header(self, limit: int) -> bytes:
        """Looks ever further ahead, so that a length that is far too great costs no time."""
        count = LONGEST_START
        while True:
            text = self._stream.peek(min(count, limit))
            if following := self.dialect.start.search(text):
                return text[: following.start()]
            if len(text) < count:
                return text
            count *= 4

    def _skip_damage(self, position: Position, problem: str) -> Failure:
        self._stream.seek(position)
        self._skip_header()
        if not self._stream.find(self.dialect.start, self.size):
            if self._fails_at(position):
                problem = str(self._stream.error)
            self._find_header(self.size)
        resumed = self.position
        sequel = (
            f"reading goes on at {resumed}" if resumed.offset < self.size else "no record follows"
        )
        return Failure(f"{self.path}, {position}", "damaged", f"{problem}; {sequel}")

    def _skip_header(self) -> None:
        """A record that began inside a faulty header would share its end, and so its fault."""
        if not self.dialect.start.match(self._stream.peek(LONGEST_START)):
            self._stream.skip(1)
        elif not self._stream.read_through(self.dialect.end, _MAX_HEADER_BYTES):
            self._stream.skip(_MAX_HEADER_BYTES // 2)

    def _fails_at(self, position: Position) -> bool:
        return self._stream.error is not None and self._stream.error.offset == position.offset

    def _find_header(self, end: int) -> bool:
        """Move to the next header, past corrupt members, or else to the end of the file."""
        while not self._stream.find(self.dialect.start, end):
            error = self._stream.error
            if not self._stream.enter_member(error.offset + 1 if error else end, end):
                return False
        return True


@contextmanager
def open_archive(path: str) -> Iterator[Archive]:
    """Raises ArchiveError if the file is missing, unreadable or no archive."""
    with open_location(path) as file:
        yield Archive(path, file)


def _is_proven_whole(record: ArchiveRecord) -> bool:
    """By the block's digest or, if there is none, by the length that the server announced."""
    if digest := record.fields.get("warc-block-digest"):
        return has_digest(record.block, digest)
    if not (blank_line := BLANK_LINE.search(record.block)):
        return False
    announced = parse_fields(record.block[: blank_line.end()]).get("content-length")
    length = record.length - blank_line.end()
    # ARC's separator is one newline, which may have been taken into the block.
    return announced in (str(length), str(length - record.block.endswith(b"\n")))
