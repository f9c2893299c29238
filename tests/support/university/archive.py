"""The website as a crawler would have recorded it."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from harvester.sources.archives.writer import Exchange, WarcWriter
from tests.support.server import content_type_of
from tests.support.university.pages import site
from tests.support.university.works import DOMAIN

ORIGIN = f"https://www.{DOMAIN}"
CRAWLED = datetime(2025, 3, 3, 2, 0, tzinfo=UTC)


def write_archive(folder):
    """Write the site into `folder` as one WARC, replacing an earlier one; returns its path."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        with WarcWriter(Path(scratch), {"description": "An invented university"}) as writer:
            for seconds, (path, body) in enumerate(site().items()):
                time = CRAWLED + timedelta(seconds=seconds)
                headers = [("Content-Type", content_type_of(path))]
                pointer = writer.write(Exchange(ORIGIN + path, time, 200, headers, body))
        return Path(pointer.path).replace(folder / f"{DOMAIN}.warc.gz")
