"""Reading and writing web archives: WARC, ARC and WACZ."""

from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.evidence import read_capture
from harvester.sources.archives.reading import read_captures

__all__ = ["ArchiveError", "read_capture", "read_captures"]
