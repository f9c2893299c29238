"""All that a crawl has still to fetch, and the choice of what comes next."""

import math
import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from harvester.catalogue.store.crawl_state import Progress
from harvester.crawl.host import Host, Hosts
from harvester.crawl.target import Kind, Target, key_of

MAX_WAITING = 500_000
"""Beyond this many targets, only those that name a list are added."""
LISTS_DUE, OTHER_PAGES_DUE = timedelta(hours=12), timedelta(days=14)
"""How long a crawl that spans several runs leaves alone what it has fetched."""
_IMPROVEMENT = 0.1
_WORTH_WAITING_FOR = 0.1
_RETRY_PENALTY = 0.3


class Frontier:
    """Knows each key once. `changes` collects what the next checkpoint has to store.

    If `frugal`, requests are scarcer than time: a host with poor targets stays idle while
    another has better ones.
    """

    def __init__(self, hosts: Hosts, frugal: bool = False) -> None:
        self.changes: dict[str, Progress] = {}
        self.only_documents = False
        self.given_up = 0
        self._hosts = hosts
        self._frugal = frugal
        self._waiting: dict[str, Target] = {}
        self._taken: set[str] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def __contains__(self, key: str) -> bool:
        return key in self._taken or key in self._waiting

    @property
    def is_full(self) -> bool:
        return len(self._waiting) >= MAX_WAITING

    def would_take(self, key: str, score: float) -> bool:
        """Whether this is new, or a clearly better way to a target that waits."""
        if key in self._taken:
            return False
        rival = self._waiting.get(key)
        return rival is None or score > rival.score + _IMPROVEMENT

    def add(self, target: Target) -> None:
        if not self.would_take(target.key, target.score):
            return
        if rival := self._waiting.get(target.key):
            target.depth = min(target.depth, rival.depth)
        self._enqueue(target)
        self.changes[target.key] = Progress(target)

    def restore(self, progress: Iterable[Progress]) -> None:
        for target, done_until in progress:
            if done_until:
                self._taken.add(target.key)
            else:
                self._enqueue(target)

    def take(self, url: str, kind: Kind) -> bool:
        """Take a target out of turn. False if it was taken before."""
        key = key_of(url, kind)
        if key in self._taken:
            return False
        self._taken.add(key)
        if self._waiting.pop(key, None):
            self._hosts.of(url).queue.discard(key)
        return True

    def choose(self) -> Target | float | None:
        """The best target of the hosts that are ready, or else the seconds until one may be.

        None if nothing waits.
        """
        now = time.monotonic()
        best: Host | None = None
        best_ready = best_of_all = -math.inf
        soonest = None
        for host in self._hosts.values():
            if (priority := host.queue.best_priority(self._give_up)) is None:
                continue
            if not host.is_troubled:
                best_of_all = max(best_of_all, priority)
            wait = math.inf if host.claims >= host.connections else host.ready_at - now
            if wait > 0:
                soonest = min(wait, soonest or math.inf)
            elif priority > best_ready:
                best, best_ready = host, priority
        if best is None or (self._frugal and best_ready < best_of_all - _WORTH_WAITING_FOR):
            return soonest
        target = best.queue.pop()
        self.take(target.url, target.kind)
        return target

    def finish(self, target: Target, due_in: timedelta) -> None:
        self.changes[target.key] = Progress(target, datetime.now(UTC) + due_in)

    def postpone(self, target: Target) -> None:
        """Leave a target that failed to the run that resumes this one."""
        target.score -= _RETRY_PENALTY
        self.changes[target.key] = Progress(target)

    def reward(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._hosts.of(url).queue.reward(url)

    def stop_pages(self) -> None:
        """From now on, hand out documents only."""
        self.only_documents = True
        for host in self._hosts.values():
            host.queue.keep_only(Kind.DOCUMENT)

    def _give_up(self, target: Target) -> None:
        self.take(target.url, target.kind)
        self.finish(target, OTHER_PAGES_DUE)
        self.given_up += 1

    def _enqueue(self, target: Target) -> None:
        self._waiting[target.key] = target
        if target.kind is Kind.DOCUMENT or not self.only_documents:
            self._hosts.of(target.url).queue.push(target)
