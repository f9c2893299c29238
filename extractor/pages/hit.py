"""One entry of a publication list, as it was found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from citation_styles import Name, Record, Span


class Link(NamedTuple):
    """An absolute URL, and the text that carried it."""

    url: str
    text: str


class Mark(NamedTuple):
    """The markup calls `text[start:end]` a title, authors, a venue, an abstract or the like."""

    start: int
    end: int
    role: str


@dataclass(slots=True, kw_only=True)
class Hit:
    """Holds all that parsing needs, so that stored hits can be parsed again without their page.

    `headings` run from the outermost inwards. `owner` is the person whose page it is.
    `declared` is what the page says about the entry in machine-readable form. `kind` is empty
    for a publication, else "talk", "poster", "patent", "software" or "supervised".

    `own` is the probability that the entry's section holds the site's own publications, and
    `sureness` the probability that the text is one whole entry. Both are 1 where nothing had
    to be judged, as in a BibTeX file.
    """

    text: str
    spans: list[Span] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    owner: Name | None = None
    declared: Record | None = None
    kind: str = ""
    own: float = 1.0
    sureness: float = 1.0

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "spans": [list(span) for span in self.spans],
            "marks": [list(mark) for mark in self.marks],
            "links": [list(link) for link in self.links],
            "headings": self.headings,
            "owner": self.owner and self.owner.to_csl(),
            "declared": self.declared and self.declared.to_csl(),
            "kind": self.kind,
            "own": self.own,
            "sureness": self.sureness,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            text=data["text"],
            spans=[Span(*span) for span in data["spans"]],
            marks=[Mark(*mark) for mark in data["marks"]],
            links=[Link(*link) for link in data["links"]],
            headings=data["headings"],
            owner=Name.from_csl(data["owner"]) if data["owner"] else None,
            declared=Record.from_csl(data["declared"]) if data["declared"] else None,
            kind=data["kind"],
            own=data.get("own", 1.0),
            sureness=data.get("sureness", 1.0),
        )
