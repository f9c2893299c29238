"""What a crawl passes around: links as found, and targets to fetch."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple


class Kind(StrEnum):
    PAGE = "page"
    CONTINUATION = "continuation"
    """More of the page that links to it: a further page or year of a list, or a frame."""
    LANDING_PAGE = "landing-page"
    DOCUMENT = "document"
    BIBLIOGRAPHY = "bibliography"
    SITEMAP = "sitemap"
    RESOURCE = "resource"
    """robots.txt, or a script and its data."""


PAGES = (Kind.PAGE, Kind.CONTINUATION)
ENTRY_LINKS = (Kind.DOCUMENT, Kind.LANDING_PAGE)


class Lead(NamedTuple):
    """A link worth considering. `score` runs from -1 to 1, by how much it promises."""

    url: str
    kind: Kind
    score: float


class Outlook(NamedTuple):
    """Where a crawl can go from a page."""

    leads: Sequence[Lead] = ()
    full_text: str = ""
    """The one document that the page offers, in case it is some entry's landing page."""
    list_digest: str = ""
    """The same for all pages with the same entries; empty if there are none."""
    nofollow: bool = False
    unfollowed: tuple[str, ...] = ()
    """What a list links to only with `rel=nofollow`, be it an entry's full text."""

    def urls(self) -> list[str]:
        return [self.full_text, *self.unfollowed, *(lead.url for lead in self.leads)]


@dataclass(slots=True, eq=False)
class Target:
    """`trail` holds the last two pages on the way here, the nearest first; for a full text, only
    the links that an entry reaches it by. `request` is Scrapy's, while the target waits."""

    url: str
    kind: Kind
    score: float
    depth: int = 0
    trail: tuple[str, ...] = ()
    request: Any = None

    @property
    def key(self) -> str:
        return key_of(self.url, self.kind)


def key_of(url: str, kind: Kind) -> str:
    """What is fetched once in a crawl.

    An ordinary link may turn out to be an entry's full text or landing page only later, when
    it has been passed over or read as any other page; so each of these roles has its own key.
    """
    return url if kind in PAGES else f"{kind} {url}"
