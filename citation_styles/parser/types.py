"""The type that a reference states or implies, and the fields that a type has."""

import re

from citation_styles.parser import cue_words
from citation_styles.parser.status import SUBMITTED
from citation_styles.record import Record

_TYPE_MARK = re.compile(r"\[([JMCDR])(?:/OL)?\]")
_BRACKETED = re.compile(r"\[([^][]{4,20})\]")
_MARKED_TYPES = {
    "J": "article-journal",
    "M": "book",
    "C": "paper-conference",
    "D": "thesis",
    "R": "report",
}
# These stand alone. What looks like their container has another part to play.
_IN_PLACE_OF_CONTAINER = {
    "article": "publisher",
    "book": "series",
    "dataset": "publisher",
    "report": "series",
    "thesis": "publisher",
}


def stated_type(record: Record, remarks: str, *, in_book: bool) -> str:
    """A CSL type; CSL calls a preprint "article"."""
    if mark := _TYPE_MARK.search(record.raw):
        return _MARKED_TYPES[mark[1]]
    if any(map(cue_words.DATA_SET.fullmatch, (record.genre, *_BRACKETED.findall(record.raw)))):
        return "dataset"
    if record.status == SUBMITTED and not cue_words.THESIS.search(record.genre):
        return "article"
    if cue_words.REVIEW.search(record.title) or cue_words.REVIEW.search(f" {record.genre}"):
        return "review-book"
    if record.container:
        return _type_of_part(record, in_book)
    if cue_words.THESIS.search(record.genre):
        return "thesis"
    if record.arxiv or cue_words.PREPRINT.search(f"{record.genre} {remarks}"):
        return "article"
    if record.genre or record.number:
        return "report"
    if record.publisher or record.place or record.isbn or record.edition or record.editors:
        return "book"
    return "document"


def _type_of_part(record: Record, in_book: bool) -> str:
    if len(record.container) < 30 and cue_words.PREPRINT.match(record.container):
        return "article"
    if not in_book:
        return "article-journal"
    is_in_no_book = not (record.editors or record.publisher or record.place)
    if is_in_no_book and cue_words.JOURNAL_ABBREVIATION.fullmatch(record.container):
        return "article-journal"
    is_bare = is_in_no_book and not record.pages
    is_meeting = cue_words.CONFERENCE.search(record.container) or cue_words.ACRONYM.search(
        record.container
    )
    if is_meeting or (is_bare and " " not in record.container):
        return "paper-conference"
    return "chapter"


def set_type(record: Record, csl_type: str) -> None:
    """Also moves each field to where that type has it."""
    record.type = csl_type
    if record.status == SUBMITTED and record.container:
        # Until it accepts the work, a journal is not its venue.
        record.custom["submitted_to"] = _take(record, "container")
    if csl_type in _IN_PLACE_OF_CONTAINER and record.container:
        name, field = _take(record, "container"), _IN_PLACE_OF_CONTAINER[csl_type]
        if not getattr(record, field) and not record.arxiv:
            setattr(record, field, name)
    is_proceedings = record.editors and cue_words.CONFERENCE.match(record.title)
    if (csl_type == "paper-conference" or is_proceedings) and record.place and not record.publisher:
        record.custom["event_place"] = _take(record, "place")
    if csl_type == "article" and not record.status:
        record.genre = record.genre or "Preprint"


def _take(record: Record, field: str) -> str:
    value: str = getattr(record, field)
    setattr(record, field, "")
    record.field_confidence.pop(field, None)
    return value
