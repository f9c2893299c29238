"""What a deposit may show of its sightings. An archive may publish all that a package holds."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from extractor.papers.emails import remove_addresses
from harvester.catalogue.query.works import Sighting, Work
from harvester.core.captures import WarcPointer
from harvester.core.errors import HarvesterError
from harvester.core.http_client import without_credentials
from harvester.core.urls import is_web_url, url_key
from harvester.sources.archives import read_capture

_CACHED_CAPTURES = 4096


@dataclass(frozen=True)
class Evidence:
    """The entry itself and the capture that it stood in, never the page or the CV around it.

    `entry` is empty once its author has taken it down, and `digest` once the WARC has expired.
    """

    sighting: Sighting
    url: str
    entry: str = ""
    captured: datetime | None = None
    digest: str = ""

    @property
    def record_id(self) -> str:
        warc = self.sighting.provenance.warc
        return warc.record_id if warc else ""


class EvidenceReader:
    def __init__(self, withheld_pages: Container[int], reads_archives: bool) -> None:
        """`reads_archives`: for the digests that the first release did not store."""
        self._reads_archives = reads_archives
        self._withheld_pages = withheld_pages
        # The works of one list all stand in the same capture.
        self._identify = lru_cache(_CACHED_CAPTURES)(_identify)

    def read(self, work: Work) -> list[Evidence]:
        return [
            self._evidence(sighting)
            for sighting in work.sightings
            if url_key(sighting.provenance.url) not in self._withheld_pages
        ]

    def _evidence(self, sighting: Sighting) -> Evidence:
        url = sighting.provenance.url
        url = without_credentials(url) if is_web_url(url) else ""
        if not sighting.kind.is_harvested:
            # The name of an imported file, or a key in a service's address, is nobody's business.
            return Evidence(sighting, url.partition("?")[0])
        entry = "" if sighting.gone else " ".join(remove_addresses(sighting.text).split())
        pointer = sighting.provenance.warc
        if pointer and not pointer.digest and self._reads_archives:
            pointer = self._identify(pointer)
        if not pointer:
            return Evidence(sighting, url, entry)
        return Evidence(sighting, url, entry, pointer.time, pointer.digest)


def _identify(pointer: WarcPointer) -> WarcPointer | None:
    try:
        return read_capture(pointer).provenance.warc
    except (HarvesterError, OSError):
        return None
