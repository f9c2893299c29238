"""Keeping a crawl out of private networks.

The check is made on the address of each socket as it is opened, so neither an unusual spelling
of an address nor a name that resolves differently the second time gets past it.
"""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

_NAT64 = IPv6Network("64:ff9b::/96")


class PrivateAddressError(OSError):
    def __init__(self) -> None:
        super().__init__(
            "it is in a private network; name the host itself, or allow its domain "
            "with --private-networks"
        )


def is_public(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address):
        if parsed.is_site_local:
            return False
        translated = IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or translated or parsed
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


def public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """A socket for one result of getaddrinfo. Raises PrivateAddressError."""
    family, kind, protocol, _, (address, *_) = address_info
    if not is_public(address):
        raise PrivateAddressError
    return socket.socket(family, kind, protocol)


async def check_name(host: str | None, port: int | None) -> None:
    """Behind a proxy, which opens the socket, all we can do is look at the addresses first."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port)
    except socket.gaierror:
        return  # Behind some proxies, only the proxy can resolve outside names.
    if not all(is_public(str(address[0])) for *_, address in found):
        raise PrivateAddressError
