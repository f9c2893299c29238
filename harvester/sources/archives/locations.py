"""Opening an archive by its location: a path, an fsspec URL, or a member of a WACZ.

A member is written `crawl.wacz!/archive/data.warc.gz`. It is read in place and never unpacked to
disk, so no name in a package decides a path.
"""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from harvester.core.errors import MissingExtraError, UsageError
from harvester.sources.archives.errors import ArchiveError

MEMBER_SEPARATOR = "!/"

_URL = re.compile(r"[a-z][a-z0-9+]+://")
_REMOTE_BLOCK_BYTES = 1 << 20
_ZIP_LOCAL_HEADER = struct.Struct("<26xHH")
_ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, struct.error),
    *(EOFError, NotImplementedError, UnicodeDecodeError),
)
# They may not be installed, and their errors, such as missing credentials, are no OSErrors.
_OPTIONAL_MODULES = ("botocore", "aiobotocore", "aiohttp", "_lzma")


def is_url(location: str) -> bool:
    return bool(_URL.match(location))


def filesystem_of(url: str) -> tuple[Any, str]:
    """The fsspec file system for a URL, and the path in it."""
    try:
        import fsspec

        # Listings are not cached, since a worker on a cluster outlives many runs.
        filesystem, path = fsspec.url_to_fs(url, use_listings_cache=False)
    except ImportError as error:
        raise MissingExtraError(f"reading {url}", "s3") from error
    except ValueError as error:
        raise UsageError(f"{url}: {error}") from error
    return filesystem, path


@contextmanager
def reading(location: str) -> Iterator[None]:
    """Turn what a file system raises into an ArchiveError that names the location."""
    try:
        yield
    except FileNotFoundError as error:
        raise ArchiveError(location, "missing", "no such file or folder") from error
    except OSError as error:
        raise ArchiveError(location, "unreadable", error.strerror or str(error)) from error
    except _ZIP_ERRORS as error:
        raise ArchiveError(location, "damaged", f"the package is damaged: {error}") from error
    except Exception as error:
        if type(error).__module__.partition(".")[0] not in _OPTIONAL_MODULES:
            raise
        raise ArchiveError(location, "unreadable", str(error)) from error


@contextmanager
def open_location(location: str) -> Iterator[IO[bytes]]:
    """Read-only and seekable. Raises ArchiveError, also for errors while it is being read."""
    with reading(location), ExitStack() as stack:
        outer, members = _split(location)
        file = stack.enter_context(_open_file(outer))
        for name in members:
            file = stack.enter_context(_open_member(file, name))
        yield file


def _split(location: str) -> tuple[str, list[str]]:
    outer, *members = location.split(MEMBER_SEPARATOR)
    # A folder's name may end in "!", too.
    while members and not is_url(outer) and not Path(outer).is_file():
        outer += MEMBER_SEPARATOR + members.pop(0)
    return outer, members


def _open_file(location: str) -> IO[bytes]:
    if not is_url(location):
        return Path(location).open("rb")
    filesystem, path = filesystem_of(location)
    return cast(IO[bytes], filesystem.open(path, "rb", block_size=_REMOTE_BLOCK_BYTES))


def _open_member(file: IO[bytes], name: str) -> IO[bytes]:
    package = zipfile.ZipFile(file)
    try:
        member = package.getinfo(name)
    except KeyError:
        raise FileNotFoundError(name) from None
    if member.flag_bits & 1:
        raise OSError("the package is encrypted")
    if member.compress_type != zipfile.ZIP_STORED:
        return package.open(member)
    # zipfile seeks by reading all that lies between, even in a member that is stored as it is.
    file.seek(member.header_offset)
    lengths = _ZIP_LOCAL_HEADER.unpack(file.read(_ZIP_LOCAL_HEADER.size))
    start = member.header_offset + _ZIP_LOCAL_HEADER.size + sum(lengths)
    return io.BufferedReader(_Window(file, start, member.file_size))


class _Window(io.RawIOBase):
    """A part of a file, as a file."""

    def __init__(self, file: IO[bytes], start: int, size: int) -> None:
        self._file = file
        self._start = start
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        if (position := origins[whence] + offset) < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + self._position)
        data = self._file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
