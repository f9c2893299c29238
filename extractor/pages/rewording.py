"""Parsing entries with the help of their layout.

The citation parser knows references as papers print them. Where the page has shown which words
are title and authors, the parser gets the rest behind a stand-in for both, in the usual order.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from citation_styles import Record, Span, Style, parse_references
from citation_styles.folding import fold
from extractor.pages.bylines import Byline, byline_around, with_clause
from extractor.pages.keywords import Keywords
from extractor.pages.passage import Passage, Range
from extractor.pages.shapes import classes_of, has_names, is_venue
from extractor.pages.titles import (
    chosen_title,
    marked_title,
    tidy_title,
    title_choices,
    trusted_ways,
)

_ANY_AUTHOR = Passage("Smith, J. A.:")
_ANY_BEGINNING = Passage("J. A. Smith. “A study of some effects in practice.”")
_LAYOUT_CONFIDENCE = 0.9
_SEPARATORS = " .,;:|·–—-”“\"'’»，．"


@dataclass(slots=True)
class Entry:
    """`passage` is the entry without its `coauthors`. `title` is where the layout puts that."""

    passage: Passage
    coauthors: Byline | None
    title: Range | None
    lacks_names: bool = False
    record: Record | None = None


def parse_entries(
    passages: Sequence[Passage], styles: Sequence[Style], keywords: Keywords
) -> list[tuple[Record, Byline | None]]:
    """A record for each passage of a list, and the co-authors that it names after "with"."""
    entries = [_prepare(passage, keywords) for passage in passages]
    unmarked = [entry for entry in entries if entry.title is None]
    plain = parse_references([_as_printed(entry) for entry in unmarked], styles=styles)
    choices = [title_choices(entry.passage, keywords) for entry in unmarked]
    trusted = trusted_ways([entry.passage for entry in unmarked], choices, plain)
    for entry, options, record in zip(unmarked, choices, plain, strict=True):
        if entry.lacks_names:
            record.authors = []
        entry.record = record
        title = chosen_title(entry.passage, options, trusted, record)
        if title and not _is_understood(entry, title, record):
            entry.title = title
    _parse_around_titles([entry for entry in entries if entry.title], keywords)
    return [(entry.record or Record(), entry.coauthors) for entry in entries]


def _prepare(passage: Passage, keywords: Keywords) -> Entry:
    if coauthors := with_clause(passage, keywords):
        passage = _close_gap(passage, coauthors.range)
    title = marked_title(passage, keywords)
    lacks_names = bool(coauthors) and not has_names(classes_of(passage.text[:80], keywords))
    return Entry(passage, coauthors, title, lacks_names)


def _close_gap(passage: Passage, gap: Range) -> Passage:
    before = passage.only(0, gap[0]).stripped(trailing=" ,;")
    after = passage.only(gap[1], len(passage.text)).stripped(leading=" .,;:")
    is_line = any(
        start <= gap[1] + 2 and gap[0] <= end
        for start, end, kind in passage.spans
        if kind == "break"
    )
    if before.text[-1:].isalnum() and after.text and not is_line:
        before = before._replace(text=before.text + ".")
    return before.then(after, on_new_line=is_line)


def _as_printed(entry: Entry) -> tuple[str, Sequence[Span]]:
    passage = _ANY_AUTHOR.then(entry.passage) if entry.lacks_names else entry.passage
    return passage.text, passage.spans


def _is_understood(entry: Entry, title: Range, record: Record) -> bool:
    """The parser found this title by itself, in an entry of the kind that it knows."""
    is_usual = (title[0] > 0 and len(entry.passage.lines()) == 1) or entry.lacks_names
    return is_usual and fold(record.title) == fold(entry.passage.text[slice(*title)])


def _parse_around_titles(entries: list[Entry], keywords: Keywords) -> None:
    divided = [_divide(entry, keywords) for entry in entries]
    rests = [_ANY_BEGINNING.then(rest) for _, _, rest in divided]
    records = parse_references([(rest.text, rest.spans) for rest in rests])
    for entry, (title, byline, rest), record in zip(entries, divided, records, strict=True):
        record.title, record.style, record.authors = title, "", []
        if byline and byline.are_editors:
            record.editors = byline.names
        elif byline:
            record.authors = byline.names
        if venue := _marked_venue(rest, keywords):
            record.container = venue
        known = ["title", *["authors"] * bool(byline)]
        record.field_confidence.pop("authors", None)
        record.field_confidence |= dict.fromkeys(known, _LAYOUT_CONFIDENCE)
        record.confidence = min(max(record.confidence, 0.7), _LAYOUT_CONFIDENCE)
        entry.record = record


def _divide(entry: Entry, keywords: Keywords) -> tuple[str, Byline | None, Passage]:
    """Title, authors and the rest."""
    assert entry.title
    passage, place = entry.passage, entry.title
    title = tidy_title(passage.text[slice(*place)])
    again = passage.text.lower().find(title.lower(), place[1])
    if again > 0 and len(title) > 10:
        # The whole reference follows, for copying.
        line = next(line for line in passage.lines() if line[1] > again)
        if line[0] < again and "y" in classes_of(passage.text[slice(*line)], keywords):
            passage = passage.only(*line)
            place = again - line[0], again - line[0] + len(title)
        else:
            passage = passage.without([(again, again + len(title))])
    byline = byline_around(passage, place, keywords)
    return title, byline, _rest(passage, [place, *([byline.range] if byline else [])], keywords)


def _rest(passage: Passage, taken: list[Range], keywords: Keywords) -> Passage:
    """The venue first, then any other piece that holds a date or an identifier."""
    edges = sorted({edge for range_ in (*passage.lines(), *taken) for edge in range_})
    pieces = [
        passage.only(start, end).stripped(_SEPARATORS, " ,;:|·–—“„\"'«")
        for start, end in zip(edges, edges[1:], strict=False)
        if not any(low <= start and end <= high for low, high in taken)
    ]
    shaped = [(piece, classes_of(piece.text, keywords)) for piece in pieces if piece.text]
    if any(is_venue(classes) for _, classes in shaped):
        shaped = [pair for pair in shaped if not _is_comment(*pair)]
    shaped.sort(key=lambda pair: not set(pair[1]) & set("NWVJCKw") or "u" in pair[1][:3])
    rest = Passage("")
    for piece, _ in shaped:
        if rest.text[-1:].isalnum():
            rest = rest._replace(text=rest.text + ",")
        rest = rest.then(piece)
    return rest


def _is_comment(piece: Passage, classes: str) -> bool:
    return not piece.marks and classes.count("w") > 2 and not set(classes) & set("Vydu")


def _marked_venue(rest: Passage, keywords: Keywords) -> str:
    """A venue that the markup names, if that is the name alone."""
    for start, end, role in rest.marks:
        text = rest.text[start:end].strip(" ,;:")
        if role == "venue" and not set(classes_of(text, keywords)) & set("ydui,"):
            return text if ". " in text else text.rstrip(".")
    return ""
