"""The servers of a crawl, and when each may be asked."""

import math
import time
from dataclasses import dataclass, field

from scrapy.settings import BaseSettings

from harvester.core.normal_urls import origin_of
from harvester.scheduler.host_queue import HostQueue


@dataclass(eq=False)
class Host:
    """With a delay there is one request at a time, and the delay counts from its end.

    So a server that slows down is asked less often, with no further mechanism.
    """

    delay: float
    max_connections: int
    queue: HostQueue = field(default_factory=HostQueue)
    address: str = ""
    downloads: int = 0
    last_answer: float = -math.inf
    paused_until: float = -math.inf
    failures_in_a_row: int = 0
    given_up: str = ""
    """Why the host is asked no more."""

    @property
    def connections(self) -> int:
        return 1 if self.delay else self.max_connections

    @property
    def seconds_to_wait(self) -> float:
        ready_at = max(self.last_answer + self.delay, self.paused_until)
        return 0 if self.given_up else ready_at - time.monotonic()

    @property
    def is_troubled(self) -> bool:
        return self.failures_in_a_row > 0 or self.paused_until > time.monotonic()


class Hosts(dict[str, Host]):
    """By authority, so that http and https share a pace. `skipped` gives reasons by origin."""

    def __init__(self, settings: BaseSettings) -> None:
        self.skipped: dict[str, str] = {}
        self._settings = settings

    def of(self, url: str) -> Host:
        origin, settings = origin_of(url), self._settings
        if origin.authority not in self:
            own = settings.getdict("DOWNLOAD_SLOTS").get(origin.host, {})
            self[origin.authority] = Host(
                own.get("delay", settings.getfloat("DOWNLOAD_DELAY")),
                own.get("concurrency", settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")),
            )
        return self[origin.authority]
