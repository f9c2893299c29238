"""Under which names the server answers, and whether other machines can reach it."""

import socket
from urllib.parse import urlsplit

from harvester.core.config.web import WebConfig
from harvester.core.sites import is_address, is_loopback


class Exposure:
    """A public name counts like a public address: it means that a proxy leads here."""

    def __init__(self, config: WebConfig) -> None:
        self._names = {name.strip("[]").lower() for name in (config.host, *config.hosts)}
        if config.url:
            self._names.add(urlsplit(config.url).hostname or "")
        self.is_public = not all(map(is_loopback, self._names))
        if self.is_public:
            self._names.add(socket.gethostname().lower())

    def answers_to(self, host_header: str) -> bool:
        """A page that rebinds its own name to our address still sends that name."""
        try:
            parts = urlsplit(f"//{host_header}")
            name, _ = parts.hostname, parts.port
        except ValueError:
            return False
        if not name or parts.netloc != host_header or "@" in host_header:
            return False
        return (self.is_public and is_address(name)) or name in self._names or is_loopback(name)
