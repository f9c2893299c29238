"""Undoing an HTTP body's transfer and content encodings, within a limit.

Some crawlers store the body decoded and leave the headers as they were, so the bytes decide.
"""

import re

import brotli
from isal import isal_zlib as zlib

from harvester.sources.archives.compression import (
    DECOMPRESSION_ERRORS,
    GZIP_MAGIC,
    ZSTD_MAGIC,
    gzip_decompressor,
    zstd_decompressor,
)

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\r\n]*)?\r?\n")
_LOOKS_DECODED = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[!?a-zA-Z]|%PDF-|%!PS|@\w)|\xff\xfe<\x00")
_MAX_ENCODINGS = 3
_ERRORS: tuple[type[Exception], ...] = (*DECOMPRESSION_ERRORS, brotli.error)


class BodyError(Exception):
    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def too_large(limit: int) -> BodyError:
    return BodyError("too-large", f"the body is larger than {limit / 1e6:g} MB")


def dechunk(body: bytes) -> tuple[bytes, bool]:
    """The body without its chunking, and whether it is complete."""
    chunks: list[bytes] = []
    position = 0
    while match := _CHUNK_SIZE.match(body, position):
        size = int(match[1], 16)
        if size == 0:
            return b"".join(chunks), True
        position = match.end() + size
        chunks.append(body[match.end() : position])
    if not chunks or (len(chunks) == 1 and position < len(body) - 2):
        return body, True
    return b"".join(chunks), False


def decompress(body: bytes, content_encoding: str, limit: int) -> tuple[bytes, bool]:
    """The body without its content encodings, and whether it is complete."""
    complete = True
    for name in reversed(content_encoding.lower().split(",")[-_MAX_ENCODINGS:]):
        try:
            body, finished = _undo(name.strip(), body, limit)
        except _ERRORS as error:
            raise BodyError("undecodable", f"the body is not valid {name.strip()}") from error
        if len(body) > limit:
            raise too_large(limit)
        complete &= finished
    return body, complete


def _undo(encoding: str, body: bytes, limit: int) -> tuple[bytes, bool]:
    if encoding in ("gzip", "x-gzip", "deflate") and body.startswith(GZIP_MAGIC):
        decompressor = gzip_decompressor()
    elif encoding == "zstd" and body.startswith(ZSTD_MAGIC):
        decompressor = zstd_decompressor()
    elif encoding not in ("br", "deflate") or not body or _LOOKS_DECODED.match(body):
        return body, True
    elif encoding == "br":
        decompressor = brotli.Decompressor()
        return decompressor.process(body, output_buffer_limit=limit + 1), decompressor.is_finished()
    else:
        has_zlib_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
        decompressor = zlib.decompressobj(zlib.MAX_WBITS if has_zlib_header else -zlib.MAX_WBITS)
    return decompressor.decompress(body, limit + 1), decompressor.eof
