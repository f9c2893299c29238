"""What a replay's workers note for the time when all files have been read."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from harvester.core.captures import Failure, WarcPointer


class Role(StrEnum):
    """What a response turned out to be."""

    PLAIN_PAGE = "plain"
    LIST = "list"
    DOCUMENT = "document"
    BIBLIOGRAPHY = "bibliography"
    OUTSIDE = "outside"
    REMOVED = "removed"
    FAILED = "failed"
    """For a passing reason."""
    NO_FILE = "no-file"
    """A redirect, a refusal, or bytes that only claim to be a document."""


class Stored(NamedTuple):
    """A response that something elsewhere in the input may refer to. `time` is a POSIX time."""

    role: str
    offset: int
    record_id: str
    digest: bytes | None
    url_key: int | None = None
    time: float | None = None


class Reread(NamedTuple):
    """A record to read once more, and the URLs and times under which its body was seen."""

    pointer: WarcPointer
    visits: list[tuple[str, datetime]]

    @property
    def source(self) -> str:
        return f"{self.pointer.path}, offset {self.pointer.offset}"


@dataclass(slots=True)
class Notes:
    """`failures` are damage to the archive."""

    stored: list[Stored] = field(default_factory=list)
    revisits: list[tuple[str, datetime, bytes, bool]] = field(default_factory=list)
    """URL, time, digest, and whether it says that its content is of use."""
    redirects: list[tuple[str, str]] = field(default_factory=list)
    linked_bibliographies: list[str] = field(default_factory=list)
    entry_links: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
