"""What a site asks of robots: robots.txt by RFC 9309, and the directives of single pages."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from protego import Protego

from citation_styles.text.decoding import decode_text
from harvester.crawl.urls import origin_of

PRODUCT_TOKEN = "harvester"
MAX_AGE_SECONDS = 24 * 3600
_MAX_BYTES = 512 * 1024
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t:]+([\w-]+).*", re.IGNORECASE | re.MULTILINE)
_DIRECTIVES_WITH_VALUE = re.compile(r"max-[a-z-]+|unavailable_after")


class RobotsRules:
    """The rules of one robots.txt; without a body, those of a site that has none."""

    def __init__(self, url: str = "", body: bytes = b"", token: str = PRODUCT_TOKEN) -> None:
        if len(body) > _MAX_BYTES:
            body = body[:_MAX_BYTES].rpartition(b"\n")[0]
        token = re.split(r"[^\w-]", token)[0]
        self._rules = Protego.parse(_with_exact_agents(decode_text(body), token))
        self._token = token
        delay = self._rules.crawl_delay(token) or 0
        self.crawl_delay: float = delay if delay > 0 else 0
        self.sitemaps = [_absolute(sitemap, url) for sitemap in self._rules.sitemaps]

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, self._token))


def _with_exact_agents(text: str, token: str) -> str:
    """Protego takes a group for "Harvest" to mean us, and one for "harvester/1.0" not to."""

    def exact(line: re.Match[str]) -> str:
        return f"User-agent: {token}" if line[1].lower() == token.lower() else "User-agent: (other)"

    return _AGENT_LINE.sub(exact, "\n".join(text.splitlines()))


def _absolute(sitemap: str, robots_url: str) -> str:
    if not sitemap.startswith("/"):
        return sitemap
    origin = origin_of(robots_url)
    return f"{origin.scheme}:{sitemap}" if sitemap.startswith("//") else f"{origin}{sitemap}"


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
