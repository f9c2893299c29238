"""What an entry leaves unsaid, because its headings or its page have said it."""

import re
from collections.abc import Mapping, Sequence

from citation_styles import Name, Record
from citation_styles.parser import cue_words
from citation_styles.parser.labels import Label
from citation_styles.parser.status import IN_PRESS, SUBMITTED
from citation_styles.text.dates import YEAR
from citation_styles.text.folding import fold
from citation_styles.text.tidying import tidy
from extractor.pages.entries.draft import Draft
from extractor.pages.keywords import STATUSES, TYPES, Keywords, Reading

_WORKS = frozenset({"publications", "works", *TYPES})
_OPEN_SPAN = re.compile(r"[-–/] ?\d{0,2}$|^[-–]")
_LONGEST_WITH = 30


def apply_headings(entry: Draft, readings: Mapping[str, Reading]) -> None:
    """Year, status and peer review, each from the innermost heading that speaks of it."""
    record, headings = entry.record, entry.hit.headings[::-1]
    # A year within a book's title or a remark counts for less than the heading's.
    is_dated = any(segment.label is Label.DATE for segment in entry.segments) or not entry.tagging
    year = None if record.year and is_dated else _year_of(headings, readings)
    if year and year != record.year:
        record.year = year
        record.field_confidence.pop("year", None)
        record.inferred.append("year")
    named = {IN_PRESS if key == "forthcoming" else SUBMITTED for key in entry.innermost(STATUSES)}
    # "Published and forthcoming" says nothing about any one entry.
    is_mixed = any("published" in heading.lower() for heading in headings[:1])
    if len(named) == 1 and not (record.status or record.volume or is_mixed):
        record.status = named.pop()
        record.inferred.append("status")
    heading = next(filter(cue_words.PEER_REVIEW.search, headings), "")
    if heading and not cue_words.NEGATION.search(heading) and record.status != SUBMITTED:
        record.peer_reviewed = True


def _year_of(headings: Sequence[str], readings: Mapping[str, Reading]) -> int | None:
    for heading in headings:
        keys, unknown = readings[heading]
        years = set(YEAR.findall(heading))
        if years and unknown <= (2 if keys & _WORKS else 1):
            is_span = "timespan" in keys or len(years) > 1 or _OPEN_SPAN.search(heading.strip())
            return None if is_span else int(years.pop())
    return None


def add_owners(entries: Sequence[Draft], keywords: Keywords) -> None:
    """The page's owner wrote what names nobody, or names others after "with"."""
    printed = [entry for entry in entries if entry.tagging and entry.record.title]
    joint = [_names_coauthors(entry, keywords) for entry in printed]
    unnamed = [not getattr(entry.record, _role(entry)) for entry in printed]
    # Where most entries name their authors, one that names none is more likely misread.
    is_habit = 3 * (sum(joint) + sum(unnamed)) > len(printed)
    for entry, is_joint, is_unnamed in zip(printed, joint, unnamed, strict=True):
        if owner := entry.hit.owner:
            if not is_joint and _names_reviewed_author(entry, owner):
                _take_names_into_title(entry)
                _add_owner(entry.record, "authors", owner)
            elif is_joint or (is_unnamed and (is_habit or entry.record.editors)):
                _add_owner(entry.record, _role(entry), owner)


def _names_reviewed_author(entry: Draft, owner: Name) -> bool:
    """Under "Reviews", an entry may open with the book: "Ann Ash, Title, in: Journal"."""
    record = entry.record
    labels = [segment.label for segment in entry.segments if segment.label is not Label.OTHER]
    return (
        record.type == "review-book"
        and labels[:2] == [Label.AUTHORS, Label.TITLE]
        and all(fold(name.family) != fold(owner.family) for name in record.authors)
        and not any(map(cue_words.REVIEW.search, (record.title, record.raw)))
    )


def _take_names_into_title(entry: Draft) -> None:
    names, title, *_ = (segment for segment in entry.segments if segment.label is not Label.OTHER)
    entry.record.title, entry.record.authors = tidy(entry.hit.text[names.start : title.end]), []
    entry.record.field_confidence.pop("authors", None)


def _role(entry: Draft) -> str:
    """The role of those whose work it is. A chapter is not its editors'."""
    record = entry.record
    is_edited = any(segment.label is Label.EDITORS for segment in entry.segments)
    return "editors" if is_edited and not record.authors and record.type == "book" else "authors"


def _names_coauthors(entry: Draft, keywords: Keywords) -> bool:
    role = _role(entry)
    names = next((segment for segment in entry.segments if segment.label == role), None)
    if not names or not getattr(entry.record, role):
        return False
    title = next((s for s in entry.segments if s.label is Label.TITLE), names)
    start = max(names.start - _LONGEST_WITH, title.end if title.end < names.start else 0, 0)
    # The words for "editor" are part of the names, and "with" may follow them.
    end = names.start + (_LONGEST_WITH if role == "editors" else 0)
    found = keywords.with_phrase.finditer(entry.hit.text, start, names.start + _LONGEST_WITH)
    return any(match.start() <= end and match.end() >= names.start - 2 for match in found)


def _add_owner(record: Record, role: str, owner: Name) -> None:
    names: list[Name] = getattr(record, role)
    if all(fold(name.family) != fold(owner.family) for name in names):
        names.insert(0, owner)
        if role not in record.inferred:
            record.inferred.append(role)
