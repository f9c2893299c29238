"""When two URLs are the same place."""

import hashlib
from functools import lru_cache
from urllib.parse import unquote, urlsplit


# Each entry of a list asks again about the URL of its page.
@lru_cache(maxsize=16)
def site_of(url: str) -> str:
    """The host in lower case, with its port unless that is the default; "" if there is none."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return ""
    return host if port in (None, 80, 443) else f"{host}:{port}"


def is_within(site: str, domain: str) -> bool:
    return site == domain or site.endswith(f".{domain}")


def is_web_url(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


@lru_cache(maxsize=2**13)
def url_key(url: str) -> int:
    """A signed 64-bit number that ignores the scheme, the fragment and percent-encoding."""
    if site := site_of(url):
        parts = urlsplit(url)
        path = unquote(parts.path or "/", errors="surrogateescape")
        url = f"{site}{path}?{unquote(parts.query, errors='surrogateescape')}"
    digest = hashlib.blake2b(url.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
