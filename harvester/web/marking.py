"""An entry as it stood on its page, cut into runs by its typography and its record's fields."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from citation_styles import Record, Span
from harvester.catalogue.teaching import field_places


class Run(NamedTuple):
    text: str
    styles: tuple[str, ...]


class Stretch(NamedTuple):
    """`field` is empty for the text between fields."""

    field: str
    runs: list[Run]


def marked_text(text: str, spans: Sequence[Span], record: Record | None) -> list[Stretch]:
    """All of the text, in order. A field that the text does not spell out stays unmarked."""
    fields, cuts = [""] * len(text), {0, len(text)}
    for name, _, start, end in field_places(text, record) if record else ():
        fields[start:end] = [name] * (end - start)
        cuts |= {start, end}
    cuts |= {edge for span in spans for edge in span[:2] if 0 <= edge <= len(text)}
    pieces = pairwise(sorted(cuts))
    return [
        Stretch(field, [Run(text[start:end], _styles_at(start, spans)) for start, end in group])
        for field, group in groupby(pieces, key=lambda piece: fields[piece[0]])
    ]


def _styles_at(position: int, spans: Sequence[Span]) -> tuple[str, ...]:
    return tuple(sorted({span.kind for span in spans if span.start <= position < span.end}))
