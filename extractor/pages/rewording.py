"""Parsing entries with the help of their layout.

The citation parser knows references as papers print them. Where the page has shown which words
are title and authors, the parser gets the rest behind a stand-in for both, in the usual order.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from citation_styles import Record, Span, Style, parse_references
from citation_styles.names import repeats_previous
from citation_styles.record import FIELDS
from citation_styles.text.dates import year_from_two_digits
from citation_styles.text.folding import fold
from extractor.pages.bylines import (
    Byline,
    byline_around,
    ends_with_authors,
    names_authors,
    opens_with_nouns,
    with_clause,
)
from extractor.pages.keywords import Keywords
from extractor.pages.parts import is_status
from extractor.pages.passage import Passage, Range
from extractor.pages.preambles import apply_tag, split_tags, without_preambles
from extractor.pages.shapes import SHORT_YEAR, YEAR, classes_of, has_names, is_venue
from extractor.pages.tidying import tidied
from extractor.pages.titles import (
    chosen_title,
    leading_choices,
    marked_title,
    tidy_title,
    title_choices,
    title_past_ordinal,
    trusted_ways,
    with_section_sign,
)

_ANY_FAMILY_NAME = "Hendersmith"
_ANY_WORDS = "some effects in practice"
_ANY_AUTHOR = Passage(f"{_ANY_FAMILY_NAME}, J. A.:")
_ANY_TITLE = Passage(f"“A study of {_ANY_WORDS}.”")
_SHORTEST_RESTATED_TITLE = 10
_LEAST_CONFIDENCE = 0.7
_STOP = re.compile(r"(?:\w[.,]|[.,]) \w|\w \d")
_NO_DATES = re.compile(r"(?:http|www\.|10\.\d{4}|arXiv:|nbn:)\S+|\d+[-–]+\d{3,}|[-–]\d+")
_CLOSING_YEAR = re.compile(r"(?<=[^\W\d]), ((?:19|20)\d\d)$")
_BEFORE_VENUE = re.compile(r"(\w+(?: \w+)?) (?:in|at|to|by) (?=[A-Z])")
_VOLUME = re.compile(r"[0-9]{1,3}")
_LAYOUT_CONFIDENCE = 0.9
_SEPARATORS = " .,;:|·–—-”“\"'’»，．"


@dataclass(slots=True)
class Entry:
    """`passage` is the entry without its `coauthors`. `title` is where the layout puts that."""

    passage: Passage
    coauthors: Byline | None
    title: Range | None
    tag: str = ""
    lacks_names: bool = False
    record: Record | None = None


def parse_entries(
    passages: Sequence[Passage], styles: Sequence[Style], keywords: Keywords
) -> list[tuple[Record, Byline | None]]:
    """A record for each passage of a list, and the co-authors that it names after "with"."""
    tagged = split_tags(without_preambles(passages, keywords), keywords)
    entries = [_prepare(passage, tag, keywords) for tag, passage in tagged]
    unmarked = [entry for entry in entries if entry.title is None]
    nameless = [entry for entry in unmarked if _is_nameless(entry, keywords)]
    omits_owner = 2 * len(nameless) > len(unmarked)
    if omits_owner:
        nameless += [entry for entry in unmarked if opens_with_nouns(entry.passage, keywords)]
    for entry in nameless:
        entry.lacks_names = bool(entry.coauthors) or omits_owner
    plain = parse_references([_as_printed(entry) for entry in unmarked], styles=styles)
    choices = [title_choices(entry.passage, keywords) for entry in unmarked]
    trusted = trusted_ways([entry.passage for entry in unmarked], choices, plain)
    for entry, options, record in zip(unmarked, choices, plain, strict=True):
        if entry.lacks_names:
            record.authors = []
            _drop_stand_ins(record)
        entry.record, record.title = record, tidy_title(record.title)
        choices_or_lead = options or leading_choices(entry.passage, trusted, keywords)
        title = chosen_title(entry.passage, choices_or_lead, trusted, record)
        if title and not _is_understood(entry, title, record):
            entry.title = title
        elif not title:
            entry.title = title_past_ordinal(entry.passage, record.title, keywords)
    _parse_around_titles([entry for entry in entries if entry.title], keywords)
    return [(_finished(entry, keywords), entry.coauthors) for entry in entries]


def _finished(entry: Entry, keywords: Keywords) -> Record:
    record = entry.record or Record()
    closing = None if entry.title else _CLOSING_YEAR.search(record.title)
    if closing and record.year in (None, int(closing[1])):
        record.title, record.year = record.title[: closing.start()], int(closing[1])
    record.container = _within_italics(record.container, entry.passage)
    if record.title and not record.year and not record.status:
        # The parser may have left it within a venue such as "CONF 2005".
        outside = _NO_DATES.sub(" ", entry.passage.text.replace(record.title, " "))
        years = set(YEAR.findall(outside))
        if len(years) == 1:
            record.year = int(years.pop())
        elif short := SHORT_YEAR.search(outside):
            record.year = year_from_two_digits(short[1])
    record.title = with_section_sign(record.title, entry.passage.text)
    if record.container and not record.volume and is_status(record.container, keywords):
        record.container = ""
    elif (lead := _BEFORE_VENUE.match(record.container)) and is_status(lead[1], keywords):
        record.container = record.container[lead.end() :]
    _move_volume_out_of_container(record)
    if entry.tag:
        apply_tag(record, entry.tag)
    sure = [record.field_confidence.get(name, 0.0) for name in ("title", "year")]
    sure += [record.field_confidence.get("authors", 0.0)] * bool(record.authors)
    if min(sure) >= _LAYOUT_CONFIDENCE:
        # Doubts about the remarks that lists add behind the venue leave the work beyond doubt.
        record.confidence = max(record.confidence, _LEAST_CONFIDENCE)
    return record


def _move_volume_out_of_container(record: Record) -> None:
    """A link around "Journal 12" makes the two one name for the parser."""
    name, _, number = record.container.rpartition(" ")
    is_volume = name[-1:].isalpha() and _VOLUME.fullmatch(number)
    if is_volume and not record.volume and record.type == "article-journal":
        record.container, record.volume = name, number


def _within_italics(container: str, passage: Passage) -> str:
    """A container that begins in italics ends with them, if a stop follows."""
    start = passage.text.find(container) if container else -1
    for low, high, kind in passage.spans:
        if kind == "italic" and low == start and high - low > 5:
            rest = container[high - low - 1 :]
            if _STOP.match(rest):
                return container[: high - low].rstrip(" .,")
    return container


def _prepare(passage: Passage, tag: str, keywords: Keywords) -> Entry:
    passage = tidied(passage, keywords)
    if coauthors := with_clause(passage, keywords):
        passage = _close_gap(passage, coauthors.range)
    return Entry(passage, coauthors, marked_title(passage, keywords), tag)


def _is_nameless(entry: Entry, keywords: Keywords) -> bool:
    if entry.coauthors:
        return not has_names(classes_of(entry.passage.text[:80], keywords))
    return not names_authors(entry.passage, keywords)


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
    is_usual = title[0] > 0 or entry.lacks_names or bool(record.authors and record.container)
    is_usual = is_usual and not ends_with_authors(entry.passage)
    is_one_line = len(entry.passage.lines()) == 1
    return (
        is_usual and is_one_line and fold(record.title) == fold(entry.passage.text[slice(*title)])
    )


class _Division(NamedTuple):
    """`reworded` is for the parser. It holds the authors, unless the layout gave a `byline`."""

    title: str
    byline: Byline | None
    reworded: Passage
    holds_authors: bool


def _parse_around_titles(entries: list[Entry], keywords: Keywords) -> None:
    divisions = [_divide(entry, keywords) for entry in entries]
    records = parse_references([(item.reworded.text, item.reworded.spans) for item in divisions])
    for entry, division, record in zip(entries, divisions, records, strict=True):
        _drop_stand_ins(record)
        record.title, record.style = division.title, ""
        record.field_confidence["title"] = _LAYOUT_CONFIDENCE
        record.confidence = min(max(record.confidence, _LEAST_CONFIDENCE), _LAYOUT_CONFIDENCE)
        if not division.holds_authors:
            _set_names(record, division.byline)
        is_unnamed = not (division.byline or record.authors or entry.coauthors)
        if is_unnamed and entry.record and fold(entry.record.title) == fold(record.title):
            record.authors = entry.record.authors
        record.container = _marked_venue(division.reworded, keywords) or record.container
        entry.record = record


def _drop_stand_ins(record: Record) -> None:
    """Should the parser misread them, they must not reach a record."""
    record.editors = [name for name in record.editors if _ANY_FAMILY_NAME not in str(name)]
    for field in FIELDS:
        value = getattr(record, field)
        if isinstance(value, str) and (_ANY_FAMILY_NAME in value or _ANY_WORDS in value):
            setattr(record, field, "")


def _set_names(record: Record, byline: Byline | None) -> None:
    record.authors = []
    record.field_confidence.pop("authors", None)
    if byline:
        field = "editors" if byline.are_editors else "authors"
        setattr(record, field, byline.names)
        record.field_confidence[field] = _LAYOUT_CONFIDENCE


def _divide(entry: Entry, keywords: Keywords) -> _Division:
    assert entry.title
    title = tidy_title(entry.passage.text[slice(*entry.title)])
    passage, place = _fullest_mention(entry.passage, entry.title, title, keywords)
    byline = byline_around(passage, place, keywords)
    if entry.coauthors and byline and byline.range[0] >= place[1] and not byline.is_marked:
        byline = None
    before = passage.only(0, place[0]).stripped(trailing=" “„\"'«‘")
    opens_with_names = has_names(classes_of(before.text, keywords)) or repeats_previous(before.text)
    is_in_order = len(before.lines()) == 1 and not (byline and byline.range[0] > 0)
    if opens_with_names and is_in_order and not (byline and byline.is_marked):
        rest = _rest(passage, [(0, place[1])], keywords)
        return _Division(
            title, None, Passage(before.text).then(_ANY_TITLE).then(rest), holds_authors=True
        )
    rest = _rest(passage, [place, *([byline.range] if byline else [])], keywords)
    return _Division(title, byline, _ANY_AUTHOR.then(_ANY_TITLE).then(rest), holds_authors=False)


def _fullest_mention(
    passage: Passage, place: Range, title: str, keywords: Keywords
) -> tuple[Passage, Range]:
    """If the whole reference follows the title, for copying, that is the one to read."""
    again = passage.text.lower().find(title.lower(), place[1])
    if not 0 < again < len(passage.text) - len(title) or len(title) < _SHORTEST_RESTATED_TITLE:
        return passage, place
    start, end = next(line for line in passage.lines() if line[1] > again)
    if start < again and "y" in classes_of(passage.text[start:end], keywords):
        mention = again - start, again - start + len(title)
        return passage.only(start, max(end, again + len(title))), mention
    return passage.without([(again, again + len(title))]), place


def _rest(passage: Passage, taken: list[Range], keywords: Keywords) -> Passage:
    """The venue first, then any other piece that holds a date or an identifier."""
    edges = sorted({edge for range_ in (*passage.lines(), *taken) for edge in range_})
    pieces = [
        passage.only(start, end).stripped(_SEPARATORS, " ,;:|·–—“„\"'«")
        for start, end in pairwise(edges)
        if not any(low <= start and end <= high for low, high in taken)
    ]
    shaped = [(piece, classes_of(piece.text, keywords)) for piece in pieces if piece.text]
    if any(is_venue(classes) for _, classes in shaped):
        shaped = [pair for pair in shaped if not _is_comment(*pair)]
    shaped.sort(key=lambda pair: _is_no_venue(pair[1]))
    rest = Passage("")
    for piece, _ in shaped:
        if rest.text[-1:].isalnum():
            rest = rest._replace(text=rest.text + ",")
        rest = rest.then(piece)
    return rest


def _is_no_venue(classes: str) -> bool:
    """A date, an address, or an aside such as "(Oral)"."""
    is_aside = classes[:1] + classes[-1:] == "()" and not set(classes) & set("VJy")
    return is_aside or not set(classes) & set("NWVJCKw") or "u" in classes[:3]


def _is_comment(piece: Passage, classes: str) -> bool:
    is_venue_by_markup = any(mark.role == "venue" for mark in piece.marks)
    return not is_venue_by_markup and classes.count("w") > 2 and not set(classes) & set("Vydu")


def _marked_venue(rest: Passage, keywords: Keywords) -> str:
    """A venue that the markup names, if that is the name alone."""
    for start, end, role in rest.marks:
        text = rest.text[start:end].strip(" ,;:")
        is_remark = text.islower()
        if role == "venue" and not (is_remark or set(classes_of(text, keywords)) & set("ydui,")):
            return text if ". " in text else text.rstrip(".")
    return ""
