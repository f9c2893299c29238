"""Slowing down the guessing of passwords."""

import threading
import time

MAX_ATTEMPTS = 10
_WINDOW_SECONDS = 600


class Throttle:
    """Allows each client a few attempts within ten minutes."""

    def __init__(self) -> None:
        self._attempts: list[tuple[float, str, str]] = []
        self._lock = threading.Lock()

    def admits(self, client: str, account: str) -> bool:
        """An attempt counts from its start, so that many at once gain nothing."""
        now = time.monotonic()
        with self._lock:
            self._attempts = [past for past in self._attempts if past[0] > now - _WINDOW_SECONDS]
            if sum(past[1] == client for past in self._attempts) >= MAX_ATTEMPTS:
                return False
            self._attempts.append((now, client, account))
            return True

    def forgive(self, client: str, account: str) -> None:
        with self._lock:
            self._attempts = [past for past in self._attempts if past[1:] != (client, account)]
