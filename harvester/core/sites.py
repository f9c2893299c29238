"""The sites that a user names: domains, hosts with a port, or start URLs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self

from harvester.core.errors import UsageError
from harvester.core.normal_urls import DEFAULT_PORTS, Origin, normal_url, origin_of

_TLS_PORTS = (443, 8443)


@dataclass(frozen=True, slots=True)
class Site:
    """A domain with its subdomains, as the user named it. With a port, only that port."""

    name: str
    host: str
    port: int | None
    start_urls: tuple[str, ...]
    """Alternatives: the crawl starts at the first that answers."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """From a domain, a host with a port, or a URL. Raises UsageError."""
        name = text.strip()
        has_scheme = "://" in name
        url = normal_url(name if has_scheme else f"http://{name.removeprefix('*.')}")
        if not url or (not has_scheme and "@" in name.partition("/")[0]):
            raise UsageError(f"{text!r} is not a domain, a host:port, or an http or https address")
        origin = origin_of(url)
        port = None if origin.port in DEFAULT_PORTS.values() else origin.port
        return cls(name, origin.host, port, (url,) if has_scheme else _alternatives(url))

    @property
    def domain(self) -> str:
        bare = self.host.removeprefix("www.")
        return bare if "." in bare else self.host

    def covers(self, origin: Origin) -> bool:
        within = origin.host == self.domain or origin.host.endswith(f".{self.domain}")
        return within and self.port in (None, origin.port)

    def names(self, origin: Origin) -> bool:
        ports = (self.port,) if self.port else DEFAULT_PORTS.values()
        return origin.host == self.host and origin.port in ports


def parse_sites(names: str | Iterable[str]) -> list[Site]:
    """A string may name several sites, separated by spaces or commas."""
    if isinstance(names, str):
        # A comma in the path of a URL separates nothing, unless another URL follows.
        words = re.split(r"[,\s]*\s[,\s]*|,(?=https?://)", names)
        names = [name for word in words for name in ([word] if "/" in word else word.split(","))]
    return list(dict.fromkeys(Site.parse(name) for name in names if name.strip()))


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    return ip_address(host).is_loopback if is_address(host) else host == "localhost"


def _alternatives(http_url: str) -> tuple[str, ...]:
    origin = origin_of(http_url)
    rest = http_url.removeprefix("http://")
    if origin.port != DEFAULT_PORTS["http"]:
        urls = (http_url, normal_url(f"https://{rest}"))
        return urls[::-1] if origin.port in _TLS_PORTS else urls
    may_have_www = "." in origin.host and not (is_address(origin.host) or rest.startswith("www."))
    prefixes = ("", "www.") if may_have_www else ("",)
    return tuple(f"{scheme}://{www}{rest}" for scheme in ("https", "http") for www in prefixes)
