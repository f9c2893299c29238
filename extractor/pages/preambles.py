"""What a list sets before each entry: a venue's tag, a subject, a line of catalogue data."""

import re
from collections.abc import Sequence

from citation_styles import Record
from citation_styles.text.dates import year_from_two_digits
from extractor.pages.keywords import Keywords
from extractor.pages.parts import MIN_LIST
from extractor.pages.passage import Passage, Range
from extractor.pages.shapes import (
    VENUE_TAG,
    classes_of,
    count_words,
    has_names,
    is_title_like,
    names_at,
)

_TAG_YEAR = re.compile(r"[ '’‘-]*((?:19|20)\d\d|\d\d)$")
_DATED_OPENING = re.compile(
    r"((?:[^\d,.()]{2,70} )?(?:19|20)\d\d)(?: ?: | [-–—] | (?=[A-Z\d“„\"]))"
)
_ACRONYM = re.compile(r"\[(?!PDF|NEW|DOI)([A-Z][a-z]{0,4}[A-Z]{2,8})\] (?=\S)")
_OPENING_WORD = re.compile(r"([^\W\d]{4,25})(:?) (?=\S)")
_MIN_SHARE = 0.7
_LONGEST_SUBJECT_WORDS = 2
_LONGEST_DATELINE_WORDS = 8
_TAG_CONFIDENCE = 0.7


def split_tags(passages: Sequence[Passage], keywords: Keywords) -> list[tuple[str, Passage]]:
    """The "JCM'21" of "[JCM'21] Title …", and the rest.

    A year, or a venue and year in bold, is a tag where most entries open with one.
    """
    passages = [_without_type(passage, keywords) for passage in passages]
    openings = [_dated_opening(passage, keywords) for passage in passages]
    is_habit = sum(map(bool, openings)) >= max(MIN_LIST, _MIN_SHARE * len(passages))
    tags = (
        VENUE_TAG.match(passage.text)
        or _ACRONYM.match(passage.text)
        or (opening if is_habit else None)
        for passage, opening in zip(passages, openings, strict=True)
    )
    return [
        (tag[1], passage.without([tag.span()])) if tag else ("", passage)
        for passage, tag in zip(passages, tags, strict=True)
    ]


def _without_type(passage: Passage, keywords: Keywords) -> Passage:
    """As in "Article: “Title”", or a badge before a stressed title."""
    opening = _OPENING_WORD.match(passage.text)
    if not opening:
        return passage
    stressed = [start for start, _, kind in passage.spans if kind in ("bold", "link")]
    is_quoted = opening[2] and passage.text[opening.end()] in '“„"«'
    if not (is_quoted or (opening.end() in stressed and 0 not in stressed)):
        return passage
    keys, unknown = keywords.works.read(opening[1])
    return passage.without([opening.span()]) if keys and not unknown else passage


def _dated_opening(passage: Passage, keywords: Keywords) -> re.Match[str] | None:
    opening = _DATED_OPENING.match(passage.text)
    if not opening or opening.end() >= passage.lines()[0][1]:
        return None
    if opening[1].isdigit():
        return opening
    is_bold = any(
        (start, kind) == (0, "bold") and opening.end(1) <= end <= opening.end()
        for start, end, kind in passage.spans
    )
    return opening if is_bold and not has_names(classes_of(opening[1][:-4], keywords)) else None


def apply_tag(record: Record, tag: str) -> None:
    """The tag stands in for a venue and a year that the entry does not spell out."""
    year = _TAG_YEAR.search(tag)
    if year and (tag.isdigit() or not record.year):
        record.year = int(year[1]) if len(year[1]) == 4 else year_from_two_digits(year[1])
        record.field_confidence["year"] = _TAG_CONFIDENCE
    venue = tag[: year.start()] if year else tag
    if venue and not (record.container or record.publisher or venue.lower() == "arxiv"):
        record.container = venue
        record.field_confidence["container"] = _TAG_CONFIDENCE


def without_preambles(passages: Sequence[Passage], keywords: Keywords) -> list[Passage]:
    """Where most titles have such lines above them, subjects go and dated lines move to the end."""
    titles = [_line_behind_preamble(passage, keywords) for passage in passages]
    if sum(map(bool, titles)) < max(MIN_LIST, _MIN_SHARE * len(passages)):
        return list(passages)
    return [
        _from_title(passage, title[0], keywords) if title else passage
        for passage, title in zip(passages, titles, strict=True)
    ]


def _line_behind_preamble(passage: Passage, keywords: Keywords) -> Range | None:
    lines = passage.lines()
    if len(lines) < 3 or any(mark.role == "title" for mark in passage.marks):
        return None
    linked = {span.start for span in passage.spans if span.kind == "link"}
    needs_link, lower = False, 0
    for start, end in lines[:-1]:
        classes = classes_of(passage.text[start:end], keywords)
        words = count_words(classes)
        if start in linked:
            is_title = words > 1 and "y" not in classes[-3:] and not has_names(classes)
            return (start, end) if start and is_title and classes.count("w") >= lower else None
        lower = max(lower, classes.count("w"))
        if _names_a_venue(passage, (start, end), classes):
            needs_link = True
        elif "y" not in classes and words > _LONGEST_SUBJECT_WORDS:
            return (start, end) if start and not needs_link and is_title_like(classes) else None
        elif names_at(classes) or words > _LONGEST_DATELINE_WORDS:
            return None
        needs_link = needs_link or "y" in classes
    return None


def _names_a_venue(passage: Passage, line: Range, classes: str) -> bool:
    is_marked = "V" in classes or (*line, "italic") in passage.spans
    return is_marked and "w" not in classes and "I" not in classes and "," not in classes


def _from_title(passage: Passage, title_start: int, keywords: Keywords) -> Passage:
    moved = passage.only(title_start, len(passage.text))
    for start, end in passage.lines():
        classes = classes_of(passage.text[start:end], keywords) if end < title_start else ""
        if set(classes) & set("VJy") or (
            classes and _names_a_venue(passage, (start, end), classes)
        ):
            moved = moved.then(passage.only(start, end), on_new_line=True)
    return moved
