"""What spiders yield and pipelines pass on."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto

from citation_styles import Record
from extractor.pages.hit import Hit
from extractor.papers import Paper
from harvester.core.captures import Capture, Exchange, Provenance


@dataclass(slots=True)
class Document:
    """A file in the store, and what it says."""

    sha256: str
    name: str
    media_type: str
    size: int
    paper: Paper


@dataclass(slots=True)
class CaptureItem:
    """What one response gave."""

    provenance: Provenance
    _: KW_ONLY
    noindex: bool = False
    """In an archive. It is catalogued all the same, but must wait."""
    evidence: Sequence[Exchange] = field(default=(), repr=False)
    """For the WARC: the redirects that led here, and then the response."""
    link_depth: int | None = None
    """The depth of what its entries link to; None if that is not to be fetched."""
    unfollowed: tuple[str, ...] = ()


@dataclass(slots=True)
class ListItem(CaptureItem):
    """All hits of one page. Without any, it says that the page no longer has a list.

    `records` has one entry per hit once they are parsed; None marks a hit to be dropped.
    `text` is all that a web page shows. It is not stored.
    """

    hits: list[Hit] = field(repr=False)
    title: str = ""
    records: list[Record | None] | None = field(default=None, repr=False)
    text: str = field(default="", repr=False)


@dataclass(slots=True)
class DocumentItem(CaptureItem):
    """A possible full text: the `capture` until it is read, then the `document`, if it is one.

    `entries` is the list of a document that is itself a publication list or a CV.
    """

    capture: Capture | None = field(default=None, repr=False)
    document: Document | None = field(default=None, repr=False)
    entries: ListItem | None = None


class Change(Enum):
    NONE = auto()
    LIST_GONE = auto()
    PAGE_REMOVED = auto()
    """Says an archive. The entries of its older captures stay, but wait."""
    FILE_REPLACED = auto()
    """By a redirect or a landing page."""
    FILE_WITHDRAWN = auto()
    """The link leads to no file any more, neither directly nor on the way it used to."""
    FILE_UNAVAILABLE = auto()


@dataclass(slots=True)
class ChangeItem(CaptureItem):
    """What has become of a page or file that the catalogue may hold."""

    change: Change


@dataclass(slots=True)
class RedirectItem:
    """A redirect or a landing page: a link to `url` finds the document at `target`."""

    url: str
    target: str


PipelineItem = CaptureItem | RedirectItem
