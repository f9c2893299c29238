"""Hints about how a reference was set in type."""

from typing import Literal, NamedTuple

SpanKind = Literal["italic", "bold", "link", "break"]


class Span(NamedTuple):
    """The characters `text[start:end]` were emphasised or linked, or stood for a line break."""

    start: int
    end: int
    kind: SpanKind
