"""How an archive file is compressed: not at all, in gzip members, or in zstd frames."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any, cast

from isal import isal_zlib as zlib

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GZIP_MAGIC = b"\x1f\x8b\x08"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# isal's stubs declare its error as an instance.
DECOMPRESSION_ERRORS = (cast(type[Exception], zlib.error), zstd.ZstdError)
CUT_SHORT = "the file ends inside a record"

_ZSTD_DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"
_MAX_DICTIONARY_BYTES = 1 << 24
_READ_BYTES = 1 << 15
_PIECE_BYTES = 1 << 18


class UnpackError(Exception):
    """The member at `offset` cannot be decompressed."""

    def __init__(self, offset: int, reason: str) -> None:
        super().__init__(reason)
        self.offset = offset


def gzip_decompressor() -> Any:
    return zlib.decompressobj(zlib.MAX_WBITS | 16)


def zstd_decompressor(dictionary: zstd.ZstdDict | None = None) -> Any:
    return zstd.ZstdDecompressor(dictionary)


@dataclass(frozen=True, slots=True)
class Packing:
    """A compressed file is a row of members, each starting with `magic`."""

    magic: bytes
    dictionary: zstd.ZstdDict | None = None

    def pieces(self, file: IO[bytes], offset: int) -> Iterator[tuple[int, bytes]]:
        """The unpacked bytes from `offset` on, in bounded pieces, each with its member's offset.

        A member's last piece is given only after its checksum has passed.
        """
        file.seek(offset)
        packed = b""
        while packed := packed or file.read(_READ_BYTES):
            offset = file.tell() - len(packed)
            yield offset, b""
            decompressor = self._decompressor()
            try:
                for piece in _unpack_member(decompressor, packed, file):
                    yield offset, piece
            except DECOMPRESSION_ERRORS as error:
                raise UnpackError(offset, "the compressed data is corrupt") from error
            if not decompressor.eof:
                raise UnpackError(offset, CUT_SHORT)
            packed = decompressor.unused_data

    def next_member(self, file: IO[bytes], start: int, end: int) -> int | None:
        """The first offset from `start` and before `end` at which a member may begin."""
        while start < end:
            file.seek(start)
            found = file.read(_READ_BYTES + len(self.magic) - 1).find(self.magic)
            if found >= 0:
                return start + found if start + found < end else None
            start += _READ_BYTES
        return None

    def _decompressor(self) -> Any:
        if self.magic == GZIP_MAGIC:
            return gzip_decompressor()
        return zstd_decompressor(self.dictionary)


def detect_packing(file: IO[bytes]) -> Packing | None:
    """By the first bytes, since names often lie. None for an uncompressed file."""
    file.seek(0)
    start = file.read(8)
    if start.startswith(_ZSTD_DICTIONARY_MAGIC):
        return Packing(ZSTD_MAGIC, _read_dictionary(file, int.from_bytes(start[4:], "little")))
    return next((Packing(m) for m in (GZIP_MAGIC, ZSTD_MAGIC) if start.startswith(m)), None)


def _read_dictionary(file: IO[bytes], length: int) -> zstd.ZstdDict:
    data = file.read(min(length, _MAX_DICTIONARY_BYTES))
    try:
        if data.startswith(ZSTD_MAGIC):
            data = zstd_decompressor().decompress(data, _MAX_DICTIONARY_BYTES)
        return zstd.ZstdDict(data)
    except (ValueError, zstd.ZstdError) as error:
        raise UnpackError(0, "the zstd dictionary is corrupt") from error


def _unpack_member(decompressor: Any, packed: bytes, file: IO[bytes]) -> Iterator[bytes]:
    held = b""
    while True:
        if piece := decompressor.decompress(packed, _PIECE_BYTES):
            if held:
                yield held
            held = piece
        if decompressor.eof:
            yield held
            return
        # zlib hands back the input that it had no room for; zstd keeps it.
        packed = getattr(decompressor, "unconsumed_tail", b"")
        if not packed and len(piece) < _PIECE_BYTES and not (packed := file.read(_READ_BYTES)):
            yield held
            return
