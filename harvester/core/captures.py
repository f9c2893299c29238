"""The bytes of one URL at one time, and where they are archived."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

Headers = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class WarcPointer:
    """Enough to read one record again: the file (a path or URL), its offset there, and its id.

    `time` and `digest` are the record's, if known. The digest is the payload's, with its label.
    """

    path: str
    offset: int
    record_id: str
    time: datetime | None = None
    digest: str = ""


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where and when something was obtained. `time` is in UTC."""

    url: str
    time: datetime
    warc: WarcPointer | None = None


@dataclass(frozen=True, slots=True)
class Capture:
    """A successful response, with transfer and content encodings removed from `body`.

    `content_type` is the header as the server sent it, parameters included.
    """

    provenance: Provenance
    content_type: str
    body: bytes
    robots_tags: tuple[str, ...] = ()
    """The X-Robots-Tag headers."""

    @property
    def url(self) -> str:
        return self.provenance.url

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()


@dataclass(frozen=True, slots=True)
class Exchange:
    """One GET and its response.

    `body` is not chunked, and is compressed only if `headers` has a Content-Encoding.
    """

    url: str
    time: datetime
    status: int
    headers: Headers
    body: bytes
    request_headers: Headers = ()
    ip_address: str | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    """Why one input gave nothing. `status` is a short word to count by; `reason` is for people.

    `source` is empty if the run as a whole is concerned.
    """

    source: str
    status: str
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}" if self.source else self.reason
