"""Which addresses belong to a crawl, and which of them may lie in a private network."""

import re
from collections.abc import Sequence
from fnmatch import translate
from functools import cache
from urllib.parse import unquote

from harvester.core.normal_urls import Origin, origin_of
from harvester.core.sites import Site


class Scope:
    """The sites of a crawl, narrowed by patterns in which `*` stands for any text."""

    def __init__(
        self,
        sites: Sequence[Site],
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        private_networks: Sequence[Site] = (),
        named: Sequence[Site] = (),
    ) -> None:
        """`named` are the hosts that the user vouches for."""
        self._include = _compile(include)
        self._exclude = _compile(exclude)
        self._named = named
        self._private_networks = private_networks
        self.covers = cache(lambda origin: any(site.covers(origin) for site in sites))

    def admits(self, url: str) -> bool:
        return self.covers(origin_of(url)) and not self.excludes(url)

    def includes(self, url: str) -> bool:
        return self._include is None or _matches(self._include, url)

    def excludes(self, url: str) -> bool:
        return self._exclude is not None and _matches(self._exclude, url)

    def may_be_private(self, origin: Origin) -> bool:
        return any(site.names(origin) for site in self._named) or any(
            site.covers(origin) for site in self._private_networks
        )


def _compile(patterns: Sequence[str]) -> re.Pattern[str] | None:
    """A pattern may match anywhere in the URL. Only `*` is special: URLs are full of ? and [."""
    literal = (re.sub(r"[?\[]", r"[\g<0>]", pattern) for pattern in patterns)
    return re.compile("|".join(translate(f"*{text}*") for text in literal)) if patterns else None


def _matches(pattern: re.Pattern[str], url: str) -> bool:
    return bool(pattern.match(url) or pattern.match(unquote(url)))
