"""A page as a reader sees it: lines of text in nested boxes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from citation_styles import Span
from extractor.pages.hit import Mark


class Anchor(NamedTuple):
    """A link on `text[start:end]`. `label` stands in for the text of an icon."""

    start: int
    end: int
    href: str
    label: str = ""


@dataclass(slots=True, eq=False)
class Box:
    """A block element, which holds the page's lines from `first` up to `end`.

    `shape` is equal for elements that look alike. `heading` is the level of the heading that
    the box lies in. `chrome` is set within menus and footers. `folded` is the innermost box
    around this one that is hidden until clicked. `peers` counts its parent's boxes of its shape.
    """

    tag: str
    shape: str = ""
    names: str = ""
    parent: "Box | None" = None
    depth: int = 0
    first: int = 0
    end: int = 0
    heading: int = 0
    peers: int = 1
    chrome: bool = False
    folded: "Box | None" = None
    children: list["Box"] = field(default_factory=list)

    def close(self, end: int) -> None:
        self.end = end
        if len(self.children) > 1:
            shapes: dict[str, int] = {}
            for child in self.children:
                shapes[child.shape] = shapes.get(child.shape, 0) + 1
            for child in self.children:
                child.peers = shapes[child.shape]


@dataclass(slots=True, eq=False)
class Line:
    """`gap` counts the line breaks and empty paragraphs before the line.

    `declarations` holds the COinS strings that stand in it.
    """

    text: str
    box: Box
    gap: int = 0
    spans: list[Span] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)

    def share(self, kind: str) -> float:
        """How much of the text is italic, bold or a link."""
        if not self.spans:
            return 0.0
        covered = sum(span.end - span.start for span in self.spans if span.kind == kind)
        return covered / len(self.text) if self.text else 0.0

    def role(self) -> str:
        """What the markup calls the whole line, if anything; the innermost name counts."""
        if not self.marks:
            return ""
        whole = (mark.role for mark in self.marks if mark.end - mark.start >= len(self.text) - 2)
        return next(whole, "")
