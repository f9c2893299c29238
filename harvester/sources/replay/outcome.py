"""What a worker sends back from a part of an archive."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from harvester.catalogue.store.replay_notes import Notes
from harvester.core.captures import Failure
from harvester.core.items import PipelineItem
from harvester.sources.archives.stream import Position


@dataclass(slots=True)
class Outcome(Notes):
    """`items` are ready for the catalogue, and `problems` are captures that gave nothing."""

    items: list[PipelineItem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Failure] = field(default_factory=list)


class RangeOutcome(NamedTuple):
    """`first` and `stop` are those of the RangeReader."""

    first: Position | None
    stop: Position
    outcome: Outcome
