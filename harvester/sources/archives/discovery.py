"""From what the user named (files, folders, globs, URLs) to the archives in it."""

import glob
import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from harvester.core.captures import Failure
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.locations import (
    MEMBER_SEPARATOR,
    filesystem_of,
    is_url,
    open_location,
    reading,
)

_ARCHIVE_NAME = re.compile(r"\.(?:w?arc(?:\.gz|\.zst)?(?:\.open)?|wacz)$", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")
_SAMPLE_FOLDER = "/warcs/sample/"
_ZIP_MAGIC = b"PK\x03\x04"
_MAX_NESTING = 2  # a WACZ may hold WACZ files


@dataclass(frozen=True, slots=True)
class ArchiveFile:
    """A WARC or ARC file. Only one that can be entered anywhere is `splittable`."""

    path: str
    size: int
    splittable: bool = True


def find_archives(locations: Iterable[str]) -> Iterator[ArchiveFile | Failure]:
    """Each archive once, in a fixed order, with the WARCs of a WACZ in its place."""
    seen: set[str] = set()
    for found in chain.from_iterable(map(_expand, locations)):
        if isinstance(found, Failure):
            yield found
        elif found not in seen:
            seen.add(found)
            yield from _archives_in(found, splittable=True, depth=0)


def _expand(location: str) -> Iterator[str | Failure]:
    unreadable: list[OSError] = []
    try:
        with reading(location):
            listing = _list_remote(location) if is_url(location) else _list(location, unreadable)
    except ArchiveError as error:
        yield error.failure
        return
    if isinstance(listing, str):
        yield listing
        return
    sample_is_named = (
        _SAMPLE_FOLDER in f"{Path(location).absolute()}/" or "sample" in Path(location).parts
    )
    paths = sorted(path for path in listing if sample_is_named or _SAMPLE_FOLDER not in path)
    yield from (Failure(one.filename, "unreadable", str(one.strerror)) for one in unreadable)
    yield from paths
    if not paths and not unreadable:
        yield Failure(location, "missing", "no WARC, ARC or WACZ files there")


def _list(location: str, unreadable: list[OSError]) -> str | list[str]:
    """The file that `location` names, or else the archives below it."""
    path = Path(location).expanduser()
    if path.is_file():
        return str(path.resolve())
    if path.is_dir():
        matches = [path]
    elif path.exists():
        raise OSError("not a regular file")
    elif _WILDCARD.search(location):
        matches = list(map(Path, glob.iglob(str(path), recursive=True)))  # noqa: PTH207
    else:
        raise FileNotFoundError(location)
    below = [
        Path(folder, name)
        for match in filter(Path.is_dir, matches)
        for folder, _, names in os.walk(match, onerror=unreadable.append)
        for name in names
    ]
    # A crawl that was killed at once leaves an empty file.
    return [
        str(file.resolve())
        for file in matches + below
        if _has_archive_name(file.name) and file.is_file() and file.stat().st_size
    ]


def _list_remote(url: str) -> str | list[str]:
    filesystem, path = filesystem_of(url)
    if "*" in path:
        names = filesystem.glob(path)
    elif filesystem.info(path)["type"] == "file":
        return url
    else:
        names = filesystem.find(path)
    return [filesystem.unstrip_protocol(name) for name in names if _has_archive_name(name)]


def _has_archive_name(path: str) -> bool:
    # macOS leaves a "._" twin beside every file that it copies to another file system.
    name = path.rpartition("/")[2]
    return bool(_ARCHIVE_NAME.search(name)) and not name.startswith(".")


def _archives_in(path: str, *, splittable: bool, depth: int) -> Iterator[ArchiveFile | Failure]:
    try:
        with open_location(path) as file:
            if not (start := file.read(len(_ZIP_MAGIC))):
                raise ArchiveError(path, "not-an-archive", "the file is empty")
            if start != _ZIP_MAGIC:
                yield ArchiveFile(path, file.seek(0, io.SEEK_END), splittable)
                return
            members = zipfile.ZipFile(file).infolist()
    except ArchiveError as error:
        yield error.failure
        return
    stored = {
        member.filename: member.compress_type == zipfile.ZIP_STORED
        for member in members
        if _has_archive_name(member.filename) and MEMBER_SEPARATOR not in member.filename
    }
    if not stored:
        yield Failure(path, "not-an-archive", "a ZIP file with no WARC in it")
    elif depth == _MAX_NESTING:
        yield Failure(path, "too-large", "packages are nested too deeply")
    else:
        for name in sorted(stored):
            inner = f"{path}{MEMBER_SEPARATOR}{name}"
            yield from _archives_in(inner, splittable=splittable and stored[name], depth=depth + 1)
