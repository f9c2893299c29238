"""The targets that wait on one host, best first.

A target's own score is corrected by what the crawl has learnt about addresses of its shape:
shapes that led to publications rise, and those that never did sink and are finally given up.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from harvester.core.crawl_targets import Kind, Target
from harvester.sources.sites.addresses import shape_of

# A shape without any list is given up early where its pages keep leading to more of their kind,
# as in a generated space, and late where it is merely large.
GIVE_UP_DEEP_AFTER, GIVE_UP_AFTER = 1000, 20_000
DEEP = 5
_PROMISING = 0.45
_PAGES_WORTH_A_LIST = 25
_PATIENCE = 12
_WEIGHT = 0.08
_MAX_BONUS = 0.15


@dataclass(slots=True, eq=False)
class _Shape:
    waiting: list[tuple[float, int, Target]] = field(default_factory=list)
    fetched: int = 0
    lists: int = 0
    least_depth: float = math.inf

    def is_hopeless(self, target: Target) -> bool:
        if self.lists or target.score >= _PROMISING:
            return False
        is_deep = target.depth >= self.least_depth + DEEP
        return self.fetched >= (GIVE_UP_DEEP_AFTER if is_deep else GIVE_UP_AFTER)

    @property
    def priority(self) -> float:
        odds = (self.lists * _PAGES_WORTH_A_LIST + _PATIENCE) / (self.fetched + _PATIENCE)
        return min(_WEIGHT * math.log2(odds), _MAX_BONUS) - self.waiting[0][0]


class HostQueue:
    def __init__(self) -> None:
        self._shapes: dict[str, _Shape] = defaultdict(_Shape)
        self._priorities: dict[_Shape, float] = {}
        self._waiting: dict[str, Target] = {}
        self._best: _Shape | None = None
        self._order = count()

    def push(self, target: Target) -> None:
        """Add a target, in the place of a waiting one with the same key."""
        self._waiting[target.key] = target
        shape = self._shapes[shape_of(target.url) if target.kind is Kind.PAGE else target.kind]
        shape.least_depth = min(shape.least_depth, target.depth)
        heapq.heappush(shape.waiting, (-target.score, next(self._order), target))
        if shape.waiting[0][2] is target:
            self._rank(shape)

    def discard(self, key: str) -> None:
        self._waiting.pop(key, None)

    def best_priority(self, give_up: Callable[[Target], None]) -> float | None:
        """None if nothing waits. Targets found to be not worth fetching go to `give_up`."""
        while self._priorities:
            shape = self._best = self._best or max(
                self._priorities, key=self._priorities.__getitem__
            )
            if self._waiting.get((target := shape.waiting[0][2]).key) is not target:
                self._take_from(shape)
            elif shape.is_hopeless(target):
                give_up(self._take_from(shape))
            else:
                return self._priorities[shape]
        return None

    def pop(self) -> Target:
        """The target that `best_priority` has just found. It waits until it is discarded."""
        assert self._best
        self._best.fetched += self._best.waiting[0][2].kind is Kind.PAGE
        return self._take_from(self._best)

    def reward(self, url: str) -> None:
        """Note that the page at `url` was a publication list, or led to one."""
        shape = self._shapes[shape_of(url)]
        shape.lists += 1
        self._rank(shape)

    def keep_only(self, kind: Kind) -> None:
        self._waiting = {key: each for key, each in self._waiting.items() if each.kind is kind}

    def _take_from(self, shape: _Shape) -> Target:
        target = heapq.heappop(shape.waiting)[2]
        self._rank(shape)
        return target

    def _rank(self, shape: _Shape) -> None:
        self._best = None
        self._priorities.pop(shape, None)
        if shape.waiting:
            self._priorities[shape] = shape.priority
