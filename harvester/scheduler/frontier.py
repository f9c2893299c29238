"""All that a crawl has still to fetch, and the choice of what comes next."""

import math
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta

from harvester.catalogue.store.crawl_state import Progress
from harvester.core.crawl_targets import ENTRY_LINKS, Kind, Target, key_of
from harvester.scheduler.hosts import Host, Hosts
from harvester.sources.sites.scoring import LIST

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
        self.given_up = self.turned_away = 0
        self._hosts = hosts
        self._frugal = frugal
        self._waiting: dict[str, Target] = {}
        self._taken: set[str] = set()

    def __len__(self) -> int:
        return len(self._waiting)

    def __iter__(self) -> Iterator[Target]:
        return iter(self._waiting.values())

    def would_take(self, key: str, score: float) -> bool:
        """Whether this is new, or a clearly better way to a target that waits."""
        if key in self._taken:
            return False
        rival = self._waiting.get(key)
        return rival is None or score > rival.score + _IMPROVEMENT

    def add(self, target: Target) -> bool:
        if not self.would_take(target.key, target.score):
            return False
        if len(self) >= MAX_WAITING and target.score < LIST and target.kind not in ENTRY_LINKS:
            self.turned_away += 1
            return False
        if rival := self._waiting.get(target.key):
            target.depth = min(target.depth, rival.depth)
        self._enqueue(target)
        self.changes[target.key] = Progress(target)
        return True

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

    def choose(self, is_free: Callable[[Host], bool]) -> Target | None:
        """The best target of the hosts that are free."""
        best: Host | None = None
        best_free = best_of_all = -math.inf
        for host in self._hosts.values():
            if (priority := host.queue.best_priority(self._give_up)) is None:
                continue
            if not host.is_troubled:
                best_of_all = max(best_of_all, priority)
            if priority > best_free and is_free(host):
                best, best_free = host, priority
        if best is None or (self._frugal and best_free < best_of_all - _WORTH_WAITING_FOR):
            return None
        target = best.queue.pop()
        self.take(target.url, target.kind)
        return target

    def has_choices(self) -> bool:
        queues = (host.queue for host in self._hosts.values())
        return any(queue.best_priority(self._give_up) is not None for queue in queues)

    def finish(self, target: Target, due_in: timedelta) -> None:
        self.changes[target.key] = Progress(target, datetime.now(UTC) + due_in)

    def postpone(self, target: Target) -> None:
        """Leave a target that failed to the run that resumes this one."""
        target.score -= 0 if target.kind in ENTRY_LINKS else _RETRY_PENALTY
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
        if target.kind in (*ENTRY_LINKS, Kind.BIBLIOGRAPHY):
            self.take(target.url, Kind.PAGE)  # In its role it is read anyway.
        if target.kind is Kind.DOCUMENT or not self.only_documents:
            self._hosts.of(target.url).queue.push(target)
