"""An archive's unpacked bytes, with the way back to any of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import IO, NamedTuple

from harvester.sources.archives.compression import Packing, UnpackError
from harvester.sources.archives.headers import LONGEST_START

_READ_BYTES = 1 << 16
# Going back this far costs nothing; further back, a member is unpacked again.
_KEPT_BYTES = 1 << 21


class Position(NamedTuple):
    """An offset in the file and, if that starts a compressed member, one in its unpacked bytes."""

    offset: int
    inner: int = 0

    def __str__(self) -> str:
        return f"offset {self.offset}" + (f" + {self.inner} unpacked" if self.inner else "")


class Stream:
    """Reads across members. A member that cannot be unpacked ends it, and sets `error`."""

    # The buffer's start and the reading position, in unpacked bytes since the offset `_origin`.
    _base: int
    _cursor: int

    def __init__(self, file: IO[bytes], size: int, packing: Packing | None) -> None:
        self._file = file
        self._size = size
        self._packing = packing
        self._open(0)

    def tell(self) -> Position:
        """Where the next byte comes from; the file's size once all has been read."""
        if not self._packing:
            return Position(self._origin + self._cursor)
        if not self.peek(1) and not self.error:
            return Position(self._size)
        index = bisect_right(self._members, self._cursor, key=itemgetter(0)) - 1
        first_byte, offset = self._members[index]
        return Position(offset, self._cursor - first_byte)

    def seek(self, position: Position) -> None:
        cursor = self._cursor_at(position)
        if cursor is not None and self._base <= cursor <= self._base + len(self._buffer):
            self._cursor = cursor
        else:
            self._open(position.offset)
            self.skip(position.inner)

    def peek(self, count: int) -> bytes:
        start = self._cursor - self._base
        while len(self._buffer) < start + count and self._fill():
            pass
        with memoryview(self._buffer) as view:
            return bytes(view[start : start + count])

    def skip(self, count: int) -> bool:
        """False if the stream ended first."""
        if not self._packing and count > len(self._buffer) + _READ_BYTES:
            target = self._origin + self._cursor + count
            self._open(min(target, self._size))
            return target <= self._size
        self._cursor += count
        while self._cursor > (available := self._base + len(self._buffer)):
            self._forget(available)
            if not self._fill():
                self._cursor = available
                return False
        self._forget(self._cursor)
        return True

    def read_through(self, pattern: re.Pattern[bytes], limit: int) -> bytes | None:
        """Everything to the end of the next match; None, without moving, if none is near."""
        start = self._cursor - self._base
        while not (match := pattern.search(self._buffer, start, start + limit)):
            if len(self._buffer) - start >= limit or not self._fill():
                return None
        self._cursor += match.end() - start
        return bytes(self._buffer[start : match.end()])

    def find(self, pattern: re.Pattern[bytes], end: int) -> bool:
        """Move to the next match; False at the stream's end, or once past the offset `end`."""
        while not (match := pattern.search(self._buffer, self._cursor - self._base)):
            self.skip(max(0, self._base + len(self._buffer) - self._cursor - LONGEST_START))
            if not self._fill() or self.tell().offset >= end:
                return False
        self._cursor = self._base + match.start()
        return True

    def enter_member(self, start: int, end: int) -> bool:
        """Begin anew at the first offset in the range that allows it, or else at the file's end."""
        end = min(end, self._size)
        offset = self._packing.next_member(self._file, start, end) if self._packing else start
        if offset is None or offset >= end:
            self._open(self._size)
            return False
        self._open(offset)
        return True

    def _open(self, offset: int) -> None:
        self.error: UnpackError | None = None
        self._origin = offset
        self._buffer = bytearray()
        self._base = self._cursor = 0
        self._members = [(0, offset)]
        self._pieces = self._read_pieces(offset)

    def _read_pieces(self, offset: int) -> Iterator[tuple[int, bytes]]:
        if self._packing:
            yield from self._packing.pieces(self._file, offset)
        else:
            self._file.seek(offset)
            while piece := self._file.read(_READ_BYTES):
                yield offset, piece

    def _fill(self) -> bool:
        try:
            offset, piece = next(self._pieces)
        except StopIteration:
            return False
        except UnpackError as error:
            self.error = error
            return False
        if offset != self._members[-1][1]:
            self._members.append((self._base + len(self._buffer), offset))
        self._buffer += piece
        return True

    def _forget(self, cursor: int) -> None:
        if (excess := cursor - self._base - _KEPT_BYTES) > _KEPT_BYTES:
            del self._buffer[:excess]
            self._base += excess
            del self._members[: bisect_right(self._members, self._base, key=itemgetter(0)) - 1]

    def _cursor_at(self, position: Position) -> int | None:
        if not self._packing:
            return position.offset - self._origin
        for first_byte, offset in reversed(self._members):
            if offset == position.offset:
                return first_byte + position.inner
        return None
