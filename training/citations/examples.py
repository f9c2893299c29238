"""A labelled string, from whatever source."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from citation_styles.parser.labels import Label
from citation_styles.parser.tagger.features import Company
from citation_styles.parser.tokens import Hint

LINE_BREAK = "¶"
Emphasis = tuple[str, ...]
"""Kinds of `Hint`."""


class Piece(NamedTuple):
    """Where the label is not known for sure, `rivals` are the others that may be right."""

    text: str
    label: Label = Label.OTHER
    emphasis: Emphasis = ()
    rivals: frozenset[Label] = frozenset()


@dataclass(slots=True)
class Example:
    """`noisy` marks a source whose labels are often wrong. LINE_BREAK may stand in any piece."""

    pieces: list[Piece]
    noisy: bool = False
    company: Company | None = None

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces).replace(LINE_BREAK, " ")

    @property
    def spans(self) -> list[Hint]:
        printed = "".join(piece.text for piece in self.pieces)
        spans: list[Hint] = [(*found.span(), "break") for found in re.finditer(LINE_BREAK, printed)]
        opened: dict[str, int] = {}
        position = 0
        for piece in (*self.pieces, Piece("")):
            if opened or piece.emphasis:
                spans += [(at, position, k) for k, at in opened.items() if k not in piece.emphasis]
                opened = {kind: opened.get(kind, position) for kind in piece.emphasis}
            position += len(piece.text)
        return spans

    def piece_ends(self) -> list[int]:
        return list(accumulate(len(piece.text) for piece in self.pieces))

    def values(self, label: Label) -> list[str]:
        return [piece.text for piece in self.pieces if piece.label == label]
