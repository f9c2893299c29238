"""Reference strings to records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from citation_styles.names import repeats_previous
from citation_styles.parser.confidence import record_confidence
from citation_styles.parser.degrees import with_degree_as_genre
from citation_styles.parser.fields import record_from_segments
from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.repetition import repeat_names
from citation_styles.parser.segments import find_segments
from citation_styles.parser.styles import Style, built_in_styles
from citation_styles.parser.tokens import Tokens, tokenize
from citation_styles.record import Record
from citation_styles.text.spans import Span
from citation_styles.text.tidying import with_plain_spaces

if TYPE_CHECKING:
    from citation_styles.parser.tagger.model import Tagging

PARSER_VERSION = "8"
"""Changes whenever the same text may give another record."""
MAX_LENGTH = 10_000
TAGGER = "tagger"
_PART_SIZE = 2000
_SURELY_PROSE = 0.97

Reference = str | tuple[str, Sequence[Span]]


class Explanation(NamedTuple):
    """A record, the labelled text behind it, and who labelled it: TAGGER or a style's name."""

    record: Record
    segments: Sequence[Segment] = ()
    decided_by: str = ""


def parse_reference(
    text: str, spans: Sequence[Span] = (), *, styles: Sequence[Style] = ()
) -> Record:
    """The record that one reference describes. It has no title if none could be found.

    `spans` are hints from the typography, and `styles` are tried before the built-in ones.
    No text raises an exception: one that is too long gives the reason in `custom["error"]`.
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
    from citation_styles.parser.tagger.context import tag_list
    from citation_styles.parser.tagger.model import shipped_tagger

    printed = [(entry, ()) if isinstance(entry, str) else entry for entry in references]
    entries = [(with_plain_spaces(text), spans) for text, spans in printed]
    tokens = [tokenize(text if len(text) <= MAX_LENGTH else "", spans) for text, spans in entries]
    taggings = tag_list(shipped_tagger(), tokens)
    all_styles = (*styles, *built_in_styles())
    explanations = [
        _explain(text, words, tagging, all_styles) if len(text) <= MAX_LENGTH else _refuse(text)
        for (text, _), words, tagging in zip(entries, tokens, taggings, strict=True)
    ]
    previous = None
    for (record, segments, _), (text, _) in zip(explanations, printed, strict=True):
        repeat_names(record, segments, previous)
        record.raw, previous = text, record
    return explanations


def explain_lines(lines: Iterable[str], styles: Sequence[Style]) -> Iterator[Explanation]:
    """For a list of any length, which is read in parts so that memory stays bounded."""
    part: list[str] = []
    for line in lines:
        if len(part) >= _PART_SIZE and not repeats_previous(line):
            yield from explain_references(part, styles=styles)
            part = []
        part.append(line)
    yield from explain_references(part, styles=styles)


def _refuse(text: str) -> Explanation:
    reason = f"{len(text):,} characters; a reference may have at most {MAX_LENGTH:,}"
    return Explanation(Record(raw=text, custom={"error": reason}))


def _explain(text: str, tokens: Tokens, tagging: "Tagging", styles: Sequence[Style]) -> Explanation:
    segments = find_segments(text, tokens, tagging.labels, tagging.certainties)
    segments = with_degree_as_genre(text, segments)
    prose, decided_by = tagging.prose, TAGGER
    style, reading = _first_match(text, tokens, styles)
    if reading:
        segments, prose, decided_by = reading, 0, style
    if prose > _SURELY_PROSE:
        segments = [Segment(0, len(text), Label.PROSE, prose)]
    record = record_from_segments(text, segments, tokens.identifiers)
    record.style = style if record.title else ""
    record.confidence = record_confidence(record, segments) * (1 - prose)
    return Explanation(record, segments, decided_by)


def _first_match(text: str, tokens: Tokens, styles: Sequence[Style]) -> tuple[str, list[Segment]]:
    """The name of the style that `text` follows, and its fields if the style decides them."""
    # No style need mention the DOI or URL that follows a reference.
    end = len(text)
    for identifier in reversed(tokens.identifiers):
        if end - identifier.end < 4:
            end = min(end, identifier.start)
    text = text[:end].rstrip(" ,;")
    for style in styles:
        if (segments := style.read(text)) is not None:
            return style.name, segments
    return "", []
