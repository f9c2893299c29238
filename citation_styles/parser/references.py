"""Reference strings to records."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from citation_styles.names import repeats_previous
from citation_styles.parser.confidence import record_confidence
from citation_styles.parser.fields import record_from_segments
from citation_styles.parser.labels import Label, Segment
from citation_styles.parser.repetition import repeat_names
from citation_styles.parser.segments import find_segments
from citation_styles.parser.styles import Style, built_in_styles
from citation_styles.parser.tokens import Hint, Tokens, tokenize
from citation_styles.parser.types import set_type
from citation_styles.record import Record
from citation_styles.text.spans import Span
from citation_styles.text.tidying import with_plain_spaces

if TYPE_CHECKING:
    from citation_styles.parser.tagger.model import Tagger, Tagging

PARSER_VERSION = "11"
"""Changes whenever the same text may give another record."""
MAX_LENGTH = 10_000
TAGGER = "tagger"
_PART_SIZE = 2000
_SURELY_PROSE = 0.97

# A page may show its own markup as text, even a tag that has lost its end.
_TAG = re.compile(
    r"</?(?:em|i|b|u|strong|su[bp]|span|br|scp|italic)\b(?: [^<>]{0,80}(?=>))?/?>?", re.I
)

Reference = str | tuple[str, Sequence[Span]]


class Printed(NamedTuple):
    """A reference with its hints."""

    text: str
    hints: Sequence[Hint] = ()


Layout = Callable[[Sequence[Printed], Sequence[Sequence[Segment]]], Mapping[int, Segment]]
"""From a page's entries and the tagger's fields to the titles that lie elsewhere, by index."""


class Explanation(NamedTuple):
    """A record, the labelled text behind it, and who labelled it: TAGGER or a style's name."""

    record: Record
    segments: Sequence[Segment] = ()
    decided_by: str = ""
    tagging: "Tagging | None" = None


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
    entries = [
        Printed(entry) if isinstance(entry, str) else Printed(*entry) for entry in references
    ]
    explanations = read_fields(entries, styles)
    for explanation in explanations:
        set_type(explanation.record, explanation.record.type)
    return explanations


def read_fields(
    entries: Sequence[Printed],
    styles: Sequence[Style] = (),
    tagger: "Tagger | None" = None,
    max_length: int = MAX_LENGTH,
    layout: Layout | None = None,
) -> list[Explanation]:
    """For a caller who knows more about the types, and will call `set_type` itself.

    With a `layout`, the entries are a web page's list, and are read in each other's company.
    """
    # NumPy and the weights are loaded only by those who parse.
    from citation_styles.parser.tagger.decoding import tag_list, with_title
    from citation_styles.parser.tagger.model import shipped_tagger

    texts = [readable(entry.text) if len(entry.text) <= max_length else "" for entry in entries]
    tokens = [tokenize(text, entry.hints) for text, entry in zip(texts, entries, strict=True)]
    tagger = tagger or shipped_tagger()
    taggings, scores = tag_list(tagger, tokens, is_one_page=bool(layout))
    fields = list(map(_segments, texts, tokens, taggings))
    for index, title in (layout(entries, fields) if layout else {}).items():
        taggings[index] = with_title(tagger, scores[index], tokens[index], title)
        fields[index] = _segments(texts[index], tokens[index], taggings[index])
    all_styles = (*styles, *built_in_styles())
    explanations: list[Explanation] = []
    for index, entry in enumerate(entries):
        explanation = _explain(
            texts[index], tokens[index], taggings[index], fields[index], all_styles
        )
        record = explanation.record
        repeat_names(
            record, explanation.segments, explanations[-1].record if explanations else None
        )
        record.raw = entry.text
        if len(entry.text) > max_length:
            reason = f"{len(entry.text):,} characters; a reference may have at most {max_length:,}"
            record.custom["error"] = reason
        explanations.append(explanation)
    return explanations


def readable(text: str) -> str:
    """With plain spaces and without tags. Every offset stays as it is."""
    if "</" in text or "<br" in text:
        text = _TAG.sub(lambda tag: "\u200b" * len(tag[0]), text)
    return with_plain_spaces(text)


def explain_lines(lines: Iterable[str], styles: Sequence[Style]) -> Iterator[Explanation]:
    """For a list of any length, which is read in parts so that memory stays bounded."""
    part: list[str] = []
    for line in lines:
        if len(part) >= _PART_SIZE and not repeats_previous(line):
            yield from explain_references(part, styles=styles)
            part = []
        part.append(line)
    yield from explain_references(part, styles=styles)


def _segments(text: str, tokens: Tokens, tagging: "Tagging") -> list[Segment]:
    return find_segments(text, tokens, tagging.labels, tagging.certainties)


def _explain(
    text: str, tokens: Tokens, tagging: "Tagging", segments: list[Segment], styles: Sequence[Style]
) -> Explanation:
    prose, decided_by = tagging.prose, TAGGER
    style, reading = _first_match(text, tokens, styles)
    if reading:
        segments, prose, decided_by = reading, 0, style
    if prose > _SURELY_PROSE:
        segments = [Segment(0, len(text), Label.PROSE, prose)]
    record = record_from_segments(text, segments, tokens.identifiers)
    record.style = style if record.title else ""
    record.confidence = record_confidence(record, segments) * (1 - prose)
    return Explanation(record, segments, decided_by, tagging)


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
