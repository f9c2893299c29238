"""From what the user named (files, folders, globs, URLs) to the archives in it."""

import glob
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harvester.archives.errors import ArchiveError
from harvester.archives.locations import (
    MEMBER_SEPARATOR,
    filesystem_of,
    is_url,
    open_location,
    reading,
)
from harvester.capture import Failure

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
    for location in locations:
        try:
            paths = _expand(location)
        except ArchiveError as error:
            yield error.failure
            continue
        for path in paths:
            if path not in seen:
                seen.add(path)
                yield from _archives_in(path, splittable=True, depth=0)


def _expand(location: str) -> list[str]:
    with reading(location):
        named, found = _list_remote(location) if is_url(location) else _list_local(location)
    if named:
        return [named]
    sample_is_named = "sample" in Path(location).parts or Path.cwd().name == "sample"
    paths = sorted(path for path in found if sample_is_named or _SAMPLE_FOLDER not in path)
    if not paths:
        raise ArchiveError(location, "missing", "no WARC, ARC or WACZ files there")
    return paths


def _list_local(location: str) -> tuple[str | None, list[str]]:
    """The file that `location` names, or else the archives below it."""
    path = Path(location).expanduser()
    if path.is_file():
        return str(path.resolve()), []
    if path.is_dir():
        matches = [path]
    elif path.exists():
        raise OSError("not a regular file")
    elif _WILDCARD.search(location):
        matches = list(map(Path, glob.iglob(str(path), recursive=True)))  # noqa: PTH207
    else:
        raise FileNotFoundError(location)
    files = (
        file for match in matches for file in (match.rglob("*") if match.is_dir() else [match])
    )
    return None, [
        str(file.resolve())
        for file in files
        if _has_archive_name(file.name) and file.is_file() and file.stat().st_size
    ]


def _list_remote(url: str) -> tuple[str | None, list[str]]:
    filesystem, path = filesystem_of(url)
    if _WILDCARD.search(path):
        names = filesystem.glob(path)
    elif filesystem.info(path)["type"] == "file":
        return url, []
    else:
        names = filesystem.find(path)
    return None, [filesystem.unstrip_protocol(name) for name in names if _has_archive_name(name)]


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
