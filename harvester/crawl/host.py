"""One server, and the pace at which we ask it."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from harvester.crawl.host_queue import HostQueue

MAX_WAIT = 600
"""Seconds. A host that asks for a longer pause is left alone for the rest of the crawl."""
_FAILURES_TO_GIVE_UP = 10


class Host:
    """With a delay there is one request at a time, and the delay counts from its end.

    So a server that slows down is asked less often, with no further mechanism.
    """

    def __init__(self, delay: float, connections: int) -> None:
        self.delay = delay
        self.queue = HostQueue()
        self.claims = 0
        """Visits that were started and have not yet got their response."""
        self.given_up = ""
        """Why the host is asked no more."""
        self._connections = connections
        self._active = 0
        self._last_answer = self._paused_until = -math.inf
        self._failures_in_a_row = 0
        self._line = asyncio.Lock()
        self._answered = asyncio.Event()

    @property
    def connections(self) -> int:
        return 1 if self.delay else self._connections

    @property
    def ready_at(self) -> float:
        if self.given_up:
            return -math.inf
        return max(self._last_answer + self.delay, self._paused_until)

    @property
    def is_troubled(self) -> bool:
        return self._failures_in_a_row > 0 or self._paused_until > time.monotonic()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Waits until the host may be asked, and holds one of its connections."""
        async with self._line:
            while (wait := self._seconds_to_wait()) > 0:
                self._answered.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await self._answered.wait()
            self._active += 1
        try:
            yield
        finally:
            self._active -= 1
            self._last_answer = time.monotonic()
            self._answered.set()

    def slow_down(self, crawl_delay: float) -> None:
        self.delay = max(self.delay, crawl_delay)
        if crawl_delay > MAX_WAIT:
            self.given_up = f"its Crawl-delay is {crawl_delay:g} seconds"

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        if seconds > MAX_WAIT:
            self.given_up = f"it asks us to come back in {seconds:.0f} seconds"

    def note_success(self) -> None:
        self._failures_in_a_row = 0

    def note_failure(self, reason: str) -> None:
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= _FAILURES_TO_GIVE_UP:
            self.given_up = f"{_FAILURES_TO_GIVE_UP} addresses in a row failed, the last: {reason}"

    def _seconds_to_wait(self) -> float:
        return MAX_WAIT if self._active >= self.connections else self.ready_at - time.monotonic()


class Hosts(dict[str, Host]):
    """By authority, so that http and https share a pace. A host is created when first named."""

    def __init__(self, delay: float, connections: int) -> None:
        self._delay = delay
        self._connections = connections

    def __missing__(self, authority: str) -> Host:
        host = self[authority] = Host(self._delay, self._connections)
        return host

    def of(self, url: str) -> Host:
        return self[url.split("/", 3)[2]]
