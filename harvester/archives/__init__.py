"""Reading and writing web archives: WARC, ARC and WACZ."""

from harvester.archives.errors import ArchiveError
from harvester.archives.evidence import read_capture, read_record
from harvester.archives.reading import read_captures

__all__ = ["ArchiveError", "read_capture", "read_captures", "read_record"]
