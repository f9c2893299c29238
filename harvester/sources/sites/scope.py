"""Which addresses belong to a crawl, and which of them may lie in a private network."""

import re
from collections.abc import Sequence
from fnmatch import translate
from functools import cache
from urllib.parse import unquote

from harvester.core.config.crawl import CrawlConfig
from harvester.core.normal_urls import Origin, origin_of
from harvester.core.sites import Site, parse_sites


class Scope:
    """`sites` and the further allowed hosts, narrowed by the patterns. The user `named` some."""

    def __init__(self, config: CrawlConfig, sites: Sequence[Site], named: Sequence[Site]) -> None:
        allowed = parse_sites(config.allowed_hosts)
        self._include, self._exclude = _compile(config.include), _compile(config.exclude)
        self._named = [*named, *allowed, *parse_sites(config.script_hosts)]
        self._private_networks = parse_sites(config.private_networks)
        self.covers = cache(lambda origin: any(site.covers(origin) for site in (*sites, *allowed)))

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
