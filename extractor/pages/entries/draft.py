"""A hit on its way to a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citation_styles import Record
from citation_styles.parser.labels import Segment
from extractor.pages.hit import Hit

if TYPE_CHECKING:
    from citation_styles.parser.tagger.model import Tagging


@dataclass(slots=True)
class Draft:
    """`segments` say where each field lies in `hit.text`.

    An entry that the page only declares has none, and no `tagging`. `heading_keys` are the
    keywords of each heading, from the innermost outwards.
    """

    hit: Hit
    record: Record
    segments: Sequence[Segment] = ()
    tagging: "Tagging | None" = None
    heading_keys: Sequence[frozenset[str]] = ()

    def innermost(self, keys: Sequence[str]) -> frozenset[str]:
        """Those of `keys` that the innermost heading with any of them has."""
        named = (heading.intersection(keys) for heading in self.heading_keys)
        return next(filter(None, named), frozenset())
