"""Removing records from a WARC file that harvester wrote."""

import fcntl
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

from harvester.core.atomic_files import atomic_write
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.locations import reading
from harvester.sources.archives.records import Archive, ArchiveRecord
from harvester.sources.archives.writer import SOFTWARE

_COPIED_BYTES = 1 << 20


class Rewrite(NamedTuple):
    """`moved` gives the new offset of every record that is left, by its old one."""

    removed: int
    moved: dict[int, int]


def remove_records(path: Path, is_unwanted: Callable[[str], bool]) -> Rewrite:
    """Replace the file, in one step, by one without the records whose URL is unwanted.

    Damaged parts go too, as nobody can tell what they hold. A file with nothing unwanted is left
    alone. Raises ArchiveError for another program's file, and for one that is being written.
    """
    with reading(str(path)), path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ArchiveError(str(path), "busy", "a crawl is still writing this file") from None
        kept, removed = _sort_out(Archive(str(path), file), is_unwanted)
        if not removed:
            return Rewrite(0, {})
        moved = {}
        with atomic_write(path) as rewritten:
            shutil.copymode(path, rewritten.name)
            for span in kept:
                moved[span.start] = rewritten.tell()
                _copy(file, span, rewritten)
        return Rewrite(removed, moved)


def _sort_out(archive: Archive, is_unwanted: Callable[[str], bool]) -> tuple[list[range], int]:
    """The byte ranges to keep, and the number of records to remove."""
    kept: list[range] = []
    removed = 0
    for number, record in enumerate(archive.records(archive.size, lambda _: False)):
        if archive.position.inner or (number == 0 and not _is_our_warcinfo(record)):
            raise ArchiveError(archive.path, "foreign", f"not a file as {SOFTWARE} wrote it")
        if not isinstance(record, ArchiveRecord):
            continue
        if record.url and is_unwanted(record.url):
            removed += 1
        else:
            kept.append(range(record.position.offset, archive.position.offset))
    return kept, removed


def _is_our_warcinfo(record: object) -> bool:
    return (
        isinstance(record, ArchiveRecord)
        and record.kind == "warcinfo"
        and record.block.startswith(f"software: {SOFTWARE}/".encode())
    )


def _copy(source: IO[bytes], span: range, target: IO[bytes]) -> None:
    source.seek(span.start)
    for offset in span[::_COPIED_BYTES]:
        target.write(source.read(min(_COPIED_BYTES, span.stop - offset)))
