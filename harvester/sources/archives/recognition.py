"""Telling an archive's compression and format from its bytes."""

from typing import IO

from harvester.sources.archives.compression import (
    GZIP_MAGIC,
    ZSTD_MAGIC,
    Packing,
    UnpackError,
    detect_packing,
)
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.headers import ARC, LONGEST_START, WARC, Dialect
from harvester.sources.archives.stream import Position, Stream

_SEARCHED_BYTES = 1 << 20


def recognise(path: str, file: IO[bytes], size: int) -> tuple[Stream, Dialect]:
    """A stream at the start of the file, and the format of its records."""
    try:
        packing = detect_packing(file)
    except UnpackError as error:
        raise ArchiveError(f"{path}, offset 0", "damaged", str(error)) from error
    stream = Stream(file, size, packing)
    start = stream.peek(LONGEST_START)
    for dialect in (WARC, ARC):
        if dialect.start.match(start):
            return stream, dialect

    # The first record may be damaged, and with it the bytes that name the compression.
    first_error = stream.error
    for guess in [packing] if packing else [Packing(GZIP_MAGIC), Packing(ZSTD_MAGIC), None]:
        stream = Stream(file, size, guess)
        if found := _dialect_further_on(stream, size if packing else _SEARCHED_BYTES):
            stream.seek(Position(0))
            return stream, found
    if first_error:
        raise ArchiveError(f"{path}, offset {first_error.offset}", "damaged", str(first_error))
    raise ArchiveError(path, "not-an-archive", "not a WARC, ARC or WACZ file")


def _dialect_further_on(stream: Stream, end: int) -> Dialect | None:
    offset = 0
    while stream.enter_member(offset, end):
        text = stream.peek(_SEARCHED_BYTES)
        for dialect in (WARC, ARC):
            if dialect.start.search(text):
                return dialect
        if not stream.error:
            break
        offset = stream.error.offset + 1
    return None
