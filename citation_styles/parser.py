"""Reference strings to records."""

from collections.abc import Sequence
from typing import NamedTuple

from citation_styles.confidence import record_confidence
from citation_styles.fields import build_record
from citation_styles.labels import Label, Segment
from citation_styles.record import Record
from citation_styles.segments import find_segments
from citation_styles.spans import Span
from citation_styles.styles import Style
from citation_styles.tokens import tokenize

PARSER_VERSION = "2"
"""Changes whenever the same text may give another record."""
MAX_LENGTH = 10_000
_SURELY_PROSE = 0.97

Reference = str | tuple[str, Sequence[Span]]


class Explanation(NamedTuple):
    """A record, the labelled text behind it, and who labelled it: "tagger" or a style's name."""

    record: Record
    segments: Sequence[Segment] = ()
    decided_by: str = ""


def parse_reference(
    text: str, spans: Sequence[Span] = (), *, styles: Sequence[Style] = ()
) -> Record:
    """The record that one reference describes. It has no title if none could be found.

    `spans` are hints from the typography, and `styles` are tried before the built-in ones.
    """
    return parse_references([(text, spans)], styles=styles)[0]


def parse_references(
    references: Sequence[Reference], *, styles: Sequence[Style] = ()
) -> list[Record]:
    """One record for each entry of a list. The entries help to read each other."""
    return [explanation.record for explanation in explain_references(references, styles=styles)]


def explain_references(
    references: Sequence[Reference], *, styles: Sequence[Style] = ()
) -> list[Explanation]:
    """Like `parse_references`, with the reasons."""
    # NumPy and the weights are loaded only by those who parse.
    from citation_styles.tagger.model import shipped_tagger

    entries = [(entry, ()) if isinstance(entry, str) else entry for entry in references]
    tokens = [tokenize(text if len(text) <= MAX_LENGTH else "", spans) for text, spans in entries]
    tagger = shipped_tagger()
    taggings = tagger.decode(tagger.score(tokens))
    explanations = []
    for (text, _), words, tagging in zip(entries, tokens, taggings, strict=True):
        segments = find_segments(text, words, tagging.labels, tagging.certainties)
        if tagging.prose > _SURELY_PROSE:
            segments = [Segment(0, len(text), Label.PROSE)]
        record = build_record(text, segments, words.identifiers)
        record.confidence = record_confidence(record, segments) * (1 - tagging.prose)
        explanations.append(Explanation(record, segments, "tagger"))
    return explanations
