"""One spelling for each address, so that a page is fetched once."""

import re
import string
from functools import lru_cache
from ipaddress import IPv6Address
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

import idna

MAX_URL_LENGTH = 2000
DEFAULT_PORTS = {"http": 80, "https": 443}

_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})?")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_KEPT_AS_WRITTEN = "%/?:@!$&'()*+,;=[]"
_AUTHORITY_END = re.compile("[/?#]")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @property
    def authority(self) -> str:
        """The host, with its port unless that is the usual one."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}"


def normal_url(url: str) -> str:
    """The same resource, spelled by RFC 3986, without fragment or credentials.

    Empty if `url` is not a well-formed http or https address.
    """
    try:
        parts = urlsplit(url.strip())
        origin = _parse_origin(parts.scheme, parts.netloc)
        path, query = _escape(parts.path) or "/", _escape(parts.query)
        if "/." in path:
            path = urljoin("http://host", f"/.{path}").removeprefix("http://host")
    except ValueError:
        return ""
    normal = f"{origin}{path}?{query}" if query else f"{origin}{path}"
    return normal if len(normal) <= MAX_URL_LENGTH else ""


def origin_of(url: str) -> Origin:
    """Raises ValueError unless `url` is a web address."""
    scheme, _, rest = url.partition("://")
    return _parse_origin(scheme, _AUTHORITY_END.split(rest, 1)[0])


@lru_cache(maxsize=4096)
def _parse_origin(scheme: str, authority: str) -> Origin:
    parts = urlsplit(f"//{authority}")
    host = (parts.hostname or "").removesuffix(".")
    if not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    # A zone, behind "%", names an interface of this machine and is no part of a web address.
    if ":" in host and "%" not in host:
        host = str(IPv6Address(host))
    elif not _HOST_NAME.fullmatch(host):
        raise ValueError(f"not a host name: {host!r}")
    if scheme not in DEFAULT_PORTS:
        raise ValueError(f"not a web address: {scheme!r}")
    return Origin(scheme, host, parts.port or DEFAULT_PORTS[scheme])


def _escape(text: str) -> str:
    escaped = quote(text, _KEPT_AS_WRITTEN, errors="surrogateescape")
    return _ESCAPE.sub(_normal_escape, escaped) if "%" in escaped else escaped


def _normal_escape(escape: re.Match[str]) -> str:
    if not escape[1]:
        return "%25"
    character = chr(int(escape[1], 16))
    return character if character in _UNRESERVED else escape[0].upper()
