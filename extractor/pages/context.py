"""What an entry leaves unsaid, because its headings or its page have said it."""

from collections.abc import Sequence

from citation_styles import Name, Record
from citation_styles.text.folding import fold
from extractor.pages.hit import Hit
from extractor.pages.keywords import STATUSES, TYPES, Keywords
from extractor.pages.sections import Topic, topic_of
from extractor.pages.shapes import YEAR

_CSL_TYPES = {
    "review": "review-book",
    "preprint": "article",
    "thesis": "thesis",
    "report": "report",
    "chapter": "chapter",
    "conference": "paper-conference",
    "book": "book",
    "article": "article-journal",
    "talk": "speech",
    "poster": "speech",
    "patent": "patent",
    "software": "software",
    "supervised": "thesis",
}
_STATUS_NAMES = {
    "unfinished": "in preparation",
    "submitted": "submitted",
    "forthcoming": "in press",
}
_CONTAINED_TYPES = frozenset({"article-journal", "paper-conference", "chapter", "review-book"})
_INFERRED_CONFIDENCE = 0.7


def apply_headings(record: Record, hit: Hit, keywords: Keywords) -> None:
    """Year, type and status, each from the innermost heading that names exactly one."""
    headings = hit.headings[::-1]
    if not record.year and (year := _year_of(headings, keywords)):
        record.year = year
        _note_inferred(record, "year")
    readings = [keywords.headings.read(heading).keys for heading in headings]
    if not record.status and (status := _only_one(readings, STATUSES)) and not record.volume:
        record.status = _STATUS_NAMES[status]
        _note_inferred(record, "status")
    if hit.kind:
        record.type, record.custom["kind"] = _CSL_TYPES[hit.kind], hit.kind
    elif named := _only_one(readings, TYPES):
        _apply_type(record, _CSL_TYPES[named])


def _year_of(headings: Sequence[str], keywords: Keywords) -> int | None:
    for heading in headings:
        years = set(YEAR.findall(heading))
        if years and topic_of(heading, keywords) in (Topic.YEAR, Topic.PUBLICATIONS, Topic.WORKS):
            keys, unknown = keywords.headings.read(heading)
            is_span = (
                "timespan" in keys
                or len(years) > 1
                or heading.rstrip()[-3:].strip("0123456789") in ("-", "–", "/")
            )
            return None if is_span or unknown > 2 else int(years.pop())
    return None


def _only_one(readings: Sequence[frozenset[str]], keys: Sequence[str]) -> str:
    named = next(filter(None, (reading.intersection(keys) for reading in readings)), ())
    return next(iter(named)) if len(named) == 1 else ""


def _apply_type(record: Record, csl_type: str) -> None:
    is_stated = record.type == "thesis" or (record.type == "chapter" and bool(record.editors))
    is_contradicted = csl_type not in _CONTAINED_TYPES and bool(record.container and record.pages)
    # "Articles" often stands for papers of any kind.
    is_vague = csl_type == "article-journal" and record.type in ("paper-conference", "article")
    if record.type == csl_type or is_stated or is_contradicted or is_vague:
        return
    record.type = csl_type
    _note_inferred(record, "type")
    if csl_type == "book" and record.container and not record.publisher and not record.volume:
        record.publisher, record.container = record.container, ""


def add_owner(record: Record, owner: Name) -> None:
    """Put the page's owner first among the authors, unless named there."""
    if all(fold(name.family) != fold(owner.family) for name in record.authors):
        record.authors.insert(0, owner)
        _note_inferred(record, "authors")


def _note_inferred(record: Record, field: str) -> None:
    if field not in record.inferred:
        record.inferred.append(field)
    record.field_confidence[field] = _INFERRED_CONFIDENCE
