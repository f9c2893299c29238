"""A labelled string, from whatever source."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from citation_styles.parser.labels import Label
from citation_styles.text.spans import Span, SpanKind

LINE_BREAK = "¶"
Emphasis = tuple[SpanKind, ...]


class Piece(NamedTuple):
    text: str
    label: Label = Label.OTHER
    emphasis: Emphasis = ()


@dataclass(slots=True)
class Example:
    """`noisy` marks a source whose labels are often wrong. LINE_BREAK may stand in any piece."""

    pieces: list[Piece]
    noisy: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces).replace(LINE_BREAK, " ")

    @property
    def spans(self) -> list[Span]:
        spans = []
        for piece, end in zip(self.pieces, self.piece_ends(), strict=True):
            start = end - len(piece.text)
            spans += [Span(start, end, kind) for kind in piece.emphasis]
            if (offset := piece.text.find(LINE_BREAK)) >= 0:
                spans.append(Span(start + offset, start + offset + 1, "break"))
        return spans

    def piece_ends(self) -> list[int]:
        return list(accumulate(len(piece.text) for piece in self.pieces))

    def values(self, label: Label) -> list[str]:
        return [piece.text for piece in self.pieces if piece.label == label]
