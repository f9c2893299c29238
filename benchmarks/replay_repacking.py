"""An archive's records, unchanged, each in a gzip member of its own.

python -m benchmarks.replay_repacking ARCHIVE TARGET
"""

import gzip
import json
import sys
from pathlib import Path

from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.headers import TRAILER, WARC
from harvester.sources.archives.records import ArchiveRecord, open_archive

_USUAL_LEVEL = 6


def repack(source: str, target: Path) -> int:
    """The number of records. Damaged ones are left out, since warcio would stop at them."""
    count = 0
    with open_archive(source) as archive, target.open("wb") as file:
        if archive.dialect is not WARC:
            raise ArchiveError(source, "not-an-archive", "not a WARC file")
        for record in archive.records(archive.size, lambda _: True):
            if isinstance(record, ArchiveRecord):
                file.write(gzip.compress(record.header + record.block + TRAILER, _USUAL_LEVEL))
                count += 1
    return count


if __name__ == "__main__":
    try:
        print(json.dumps({"records": repack(sys.argv[1], Path(sys.argv[2]))}))
    except ArchiveError as error:
        sys.exit(str(error.failure))
