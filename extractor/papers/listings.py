"""The entries of a document that is itself a publication list or CV."""

import re
from collections.abc import Iterator, Set
from itertools import pairwise

from citation_styles.text.dates import YEAR_DIGITS
from extractor.pages import Hit, TextLine, hits_from_entries
from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Document, Line
from extractor.papers.references.entries import ListedReference, label_of
from extractor.papers.references.numbered import split_numbered
from extractor.papers.references.records import entry_text
from extractor.papers.references.unnumbered import split_unnumbered

_YEAR_ALONE = re.compile(rf"{YEAR_DIGITS}:?")
_MAX_HEADING_LENGTH = 65
# More than a date, an entry and a place in one line is a table or a chart.
_MAX_CELLS = 3


def find_hits(document: Document, compounds: Set[str]) -> list[Hit]:
    """The layout gives headings and entries; the page extractor judges which are publications."""
    top = " – ".join(
        line.text for line in document.lines[:2] if len(line.text) < _MAX_HEADING_LENGTH
    )
    return hits_from_entries(_text_lines(document, compounds), top)


def _text_lines(document: Document, compounds: Set[str]) -> Iterator[TextLine]:
    lines = document.lines
    headings = {
        line
        for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False)
        if _is_heading(line, above, below, document)
    }
    ranks = sorted({_rank(line) for line in headings}, reverse=True)
    section: list[Line] = []
    for line in [*lines, None]:
        if line and line not in headings:
            section.append(line)
            continue
        yield from (TextLine(*entry_text(entry, compounds)) for entry in _entries(section))
        section = []
        if line:
            yield TextLine(line.text, heading_level=min(ranks.index(_rank(line)) + 1, 6))


def _rank(line: Line) -> tuple[bool, int, bool, bool]:
    return (
        not _YEAR_ALONE.fullmatch(line.text),
        round(line.size),
        line.text.isupper(),
        line.font.bold,
    )


def _is_heading(line: Line, above: Line | None, below: Line | None, document: Document) -> bool:
    if len(line.text) > _MAX_HEADING_LENGTH or line.text[-1] in ".,;":
        return False
    step = line.baseline - above.baseline if above else 0
    is_apart = not 0 < step < 1.15 * document.leading
    if _YEAR_ALONE.fullmatch(line.text) or terms("cv_heading", "publication_list").are(line.text):
        return is_apart or line.font.bold
    if line.size > 1.08 * document.body_font.size:
        return True
    # A title set in bold is followed closely by the rest of its entry.
    opens_entry = below is not None and 0 < below.baseline - line.baseline < 1.1 * document.leading
    is_emphasised = line.text.isupper() or all(
        word.font.name != document.body_font.name or word.font.bold for word in line.words
    )
    return (
        is_apart
        and is_emphasised
        and (not opens_entry or line.text.isupper())
        and not re.search(r"\d{3}", line.text)
    )


def _entries(section: list[Line]) -> list[ListedReference]:
    lines = [line for line in section if len(line.cells(1.2)) <= _MAX_CELLS]
    if not lines:
        return []
    label = label_of(lines[0])
    if label and label.style not in ("key", "roman"):
        entries = split_numbered(lines, label)
        is_complete = sum(len(entry.lines) for entry in entries) > 0.8 * len(lines)
        if is_complete and len(entries) > len(lines) / 6:
            return entries
    # Publication lists also count down.
    if (
        label
        and label.style != "roman"
        and sum(bool(label_of(line, label.style)) for line in lines) > len(lines) / 4
    ):
        starts = [i for i, line in enumerate(lines) if label_of(line, label.style)]
        return [
            ListedReference(lines[a:b], label_of(lines[a], label.style))
            for a, b in pairwise([*starts, len(lines)])
        ]
    return split_unnumbered(lines)
