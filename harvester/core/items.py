"""What spiders yield and pipelines pass on."""

from dataclasses import dataclass, field

from citation_styles import Record
from extractor.pages.hit import Hit
from extractor.papers import Paper
from harvester.core.captures import Capture, Provenance


@dataclass(slots=True)
class Document:
    """A file in the store, and what it says."""

    sha256: str
    name: str
    media_type: str
    size: int
    paper: Paper


@dataclass(slots=True)
class ListItem:
    """All hits of one page. Without any, it says that the page no longer has a list.

    `records` has one entry per hit once they are parsed; None marks a hit to be dropped.
    """

    provenance: Provenance
    hits: list[Hit] = field(repr=False)
    title: str = ""
    records: list[Record | None] | None = field(default=None, repr=False)


@dataclass(slots=True)
class DocumentItem:
    """A possible full text: the `capture` until it is read, then the `document`, if it is one.

    `entries` is the list of a document that is itself a publication list or a CV.
    """

    provenance: Provenance
    capture: Capture | None = field(default=None, repr=False)
    document: Document | None = field(default=None, repr=False)
    entries: ListItem | None = None


@dataclass(slots=True)
class RedirectItem:
    """A redirect or a landing page: a link to `url` finds the document at `target`."""

    url: str
    target: str


PipelineItem = ListItem | DocumentItem | RedirectItem
