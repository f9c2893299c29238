"""Which leads become targets, and how urgent they are."""

from collections.abc import Callable, Iterable

from harvester.catalogue.store.crawl_state import KnownList
from harvester.crawl.frontier import Frontier
from harvester.crawl.links import kind_by_extension
from harvester.crawl.robots import RobotsRules
from harvester.crawl.scope import Scope
from harvester.crawl.scoring import LIST
from harvester.crawl.target import Kind, Lead, Outlook, Target, key_of
from harvester.crawl.urls import Origin, canonical_url, normal_url, origin_of

START = 0.5
_KNOWN_LIST = 3.0
_CONTINUATION = 1.5
_SITEMAP = 0.9
_FULL_TEXT = 0.85
_LANDING_PAGE = 0.7
# What was fetched on an earlier night is probably unchanged, and yields to new ground.
_SECOND_LOOK = 0.3
_INHERITED = 0.4
_PER_LEVEL = 0.01
# A sitemap names everything, and gives neither a text nor a path that led there.
_FROM_SITEMAP = -0.1
_ONLY_FOR_ENTRIES = (Kind.DOCUMENT, Kind.LANDING_PAGE, Kind.BIBLIOGRAPHY)


class Focus:
    """Feeds the frontier. `offsite_documents` are the full texts noted but not fetched."""

    def __init__(
        self,
        frontier: Frontier,
        scope: Scope,
        is_excluded: Callable[[str], bool],
        max_depth: int,
        offsite_pdfs: bool,
    ) -> None:
        self.offsite_documents: set[str] = set()
        self._frontier = frontier
        self._scope = scope
        self._is_excluded = is_excluded
        self._max_depth = max_depth
        self._offsite_pdfs = offsite_pdfs
        self._lists_seen: set[str] = set()

    def may_fetch(self, url: str, kind: Kind) -> bool:
        if self._scope.excludes(url) or self._is_excluded(url):
            return False
        if self._scope.covers(origin_of(url)):
            return True
        if kind is Kind.DOCUMENT and not self._offsite_pdfs:
            self.offsite_documents.add(url)
        return kind is Kind.DOCUMENT and self._offsite_pdfs

    def admits(self, target: Target) -> bool:
        if target.kind not in _ONLY_FOR_ENTRIES and target.depth > self._max_depth:
            return False
        if target.kind in (Kind.PAGE, Kind.CONTINUATION) and not self._scope.includes(target.url):
            return False
        return self.may_fetch(target.url, target.kind)

    def add_known_lists(self, lists: Iterable[KnownList]) -> None:
        for known in lists:
            url = normal_url(known.url)
            score = _KNOWN_LIST if known.entries > 1 else _SECOND_LOOK
            depth = 1 if known.depth is None else known.depth
            self._add(Target(url, kind_by_extension(url) or Kind.BIBLIOGRAPHY, score, depth))

    def add_sitemaps(self, origin: Origin, rules: RobotsRules) -> None:
        if self._scope.covers(origin):
            named = [url for url in map(canonical_url, rules.sitemaps) if url]
            for url in list(filter(self._scope.admits, named)) or [f"{origin}/sitemap.xml"]:
                self._add(Target(url, Kind.SITEMAP, _SITEMAP, depth=1))

    def follow(self, source: Target, url: str, outlook: Outlook) -> None:
        """Add the leads of the page that was found for `source` at `url`."""
        has_new_list = bool(outlook.list_digest) and outlook.list_digest not in self._lists_seen
        if has_new_list:
            self._lists_seen.add(outlook.list_digest)
            self._frontier.reward([url, *source.trail])
        trail = () if source.kind is Kind.SITEMAP else (url, *source.trail[:1])
        inherited = _inheritance(source, outlook)
        would_take = self._frontier.would_take
        for lead_url, kind, own in outlook.leads:
            score, depth = own + inherited, source.depth + 1
            if kind is Kind.SITEMAP:
                score, depth = own + source.score - 0.2, source.depth
            elif kind is Kind.CONTINUATION and has_new_list:
                score, depth = _CONTINUATION, source.depth
            elif kind is Kind.CONTINUATION:
                if outlook.list_digest:
                    continue  # A pager that repeats its last page would never end.
                kind, score = Kind.PAGE, max(score, min(source.score, 1) - 0.1)
            if would_take(key_of(lead_url, kind), score) and not self._has_role(lead_url):
                self._add(Target(lead_url, kind, score, depth, trail))

    def add_for_entries(self, source: Target, leads: Iterable[Lead], unchanged: bool) -> None:
        """Add the full texts and landing pages that a list's entries link to."""
        for url, kind, _ in leads:
            fresh = _FULL_TEXT if kind is Kind.DOCUMENT else _LANDING_PAGE
            self._add(Target(url, kind, _SECOND_LOOK if unchanged else fresh, source.depth + 1))
            if key_of(url, kind) in self._frontier:
                self._frontier.take(url, Kind.PAGE)

    def _add(self, target: Target) -> None:
        if (target.score >= LIST or not self._frontier.is_full) and self.admits(target):
            self._frontier.add(target)

    def _has_role(self, url: str) -> bool:
        return any(key_of(url, kind) in self._frontier for kind in _ONLY_FOR_ENTRIES)


def _inheritance(source: Target, outlook: Outlook) -> float:
    if source.kind is Kind.SITEMAP:
        return _FROM_SITEMAP
    # A list has kept the promise of the path to it; its other links start afresh.
    promise = min(source.score, START if outlook.list_digest else 1)
    return _INHERITED * promise - _PER_LEVEL * source.depth
