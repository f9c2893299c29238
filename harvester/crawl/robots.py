"""What a site asks of robots: robots.txt by RFC 9309, and the directives of single pages."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urljoin

from protego import Protego

PRODUCT_TOKEN = "harvester"
MAX_AGE_SECONDS = 24 * 3600
_MAX_BYTES = 512 * 1024
_DIRECTIVES_WITH_VALUE = re.compile(r"max-[a-z-]+|unavailable_after")


class RobotsRules:
    """The rules of one robots.txt; without a body, those of a site that has none."""

    def __init__(self, url: str = "", body: bytes = b"", token: str = PRODUCT_TOKEN) -> None:
        if len(body) > _MAX_BYTES:
            body = body[:_MAX_BYTES].rpartition(b"\n")[0]
        wide = body.startswith((b"\xff\xfe", b"\xfe\xff"))
        self._rules = Protego.parse(body.decode("utf-16" if wide else "utf-8-sig", "replace"))
        self._token = token
        self.crawl_delay: float = self._rules.crawl_delay(token) or 0
        self.sitemaps = [
            urljoin(url, sitemap) if sitemap.startswith("/") and sitemap[1:2] != "/" else sitemap
            for sitemap in self._rules.sitemaps
        ]

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, self._token))


class Directives(NamedTuple):
    noindex: bool = False
    nofollow: bool = False


def read_directives(values: Iterable[str]) -> Directives:
    """From X-Robots-Tag headers and the content of robots meta tags."""
    words: set[str] = set()
    for value in values:
        applies = True
        for part in value.lower().split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and " " not in name and not _DIRECTIVES_WITH_VALUE.fullmatch(name):
                applies, name = name == PRODUCT_TOKEN, rest
            if applies:
                words.update(name.split())
    return Directives(bool(words & {"noindex", "none"}), bool(words & {"nofollow", "none"}))
