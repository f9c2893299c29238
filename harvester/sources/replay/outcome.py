"""What a worker sends back from a part of an archive."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from harvester.core.captures import Failure, WarcPointer
from harvester.core.items import PipelineItem
from harvester.sources.archives.reading import Redirect, Revisit
from harvester.sources.archives.stream import Position


class Role(StrEnum):
    """What a stored body turned out to be."""

    PLAIN_PAGE = "plain"
    LIST = "list"
    DOCUMENT = "document"
    BIBLIOGRAPHY = "bibliography"
    OUTSIDE = "outside"


class Stored(NamedTuple):
    """A body that something elsewhere in the input may refer to. `time` is a POSIX time."""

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
class Outcome:
    """`items` are ready for the catalogue; the other lists wait until all files have been read.

    `failures` are damage to the archive, and `problems` are captures that gave nothing.
    """

    items: list[PipelineItem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)
    problems: list[Failure] = field(default_factory=list)
    stored: list[Stored] = field(default_factory=list)
    revisits: list[Revisit] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)
    linked_bibliographies: list[str] = field(default_factory=list)
    landing_pages: list[str] = field(default_factory=list)


class RangeOutcome(NamedTuple):
    """`first` and `stop` are those of the RangeReader."""

    first: Position | None
    stop: Position
    outcome: Outcome
