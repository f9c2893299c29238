"""Sections as the document itself lists them: in its bookmarks, or in a table of contents."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from extractor.papers.body.headings import Heading, Levelled, is_contents_entry, split_number
from extractor.papers.cue_phrases import squeezed, terms
from extractor.papers.layout import Bookmark, Document, Line

_PAGE_NUMBER = re.compile(r"[\s.…·]*(?:\d+|\b[ivx]+)?$")
_CONTENTS_PAGES = 12
_MIN_SIMILARITY = 85


def contents_of(document: Document) -> list[Bookmark]:
    """The entries of the table of contents; levels come from their numbers, or their indents."""
    entries = list(_contents_lines(document))
    bookmarks = []
    for line in entries:
        margin = min(other.left for other in entries if other.page == line.page)
        number = split_number(line.text)[1]
        depth = number.count(".") if number[:1].isdigit() else line.left > margin + 0.8 * line.size
        bookmarks.append(Bookmark(_PAGE_NUMBER.sub("", line.text), depth + 1))
    return bookmarks


def _contents_lines(document: Document) -> Iterator[Line]:
    lines = (line for page in document.pages[:_CONTENTS_PAGES] for line in page.lines)
    if not any(len(line.text) < 30 and terms("contents").are(line.text) for line in lines):
        return
    misses = 0
    # `lines` now goes on after the heading.
    for line in lines:
        if is_contents_entry(line):
            misses = 0
            yield line
        elif (misses := misses + 1) > 3:
            return


def levels_by_outline(
    outline: Sequence[Bookmark], headings: Sequence[Heading], title: str
) -> Levelled:
    """The outline's entries as printed, with their levels; nothing if it does not fit the text."""
    keys = [squeezed(heading.title) for heading in headings]
    found: Levelled = []
    missed_levels: list[int] = []
    position = 0
    for wanted, level in _body_entries(outline, title):
        later = range(position, len(keys))
        index = next((i for i in later if fuzz.ratio(wanted, keys[i]) > _MIN_SIMILARITY), None)
        if index is None:
            missed_levels.append(level)
        else:
            found.append((headings[index], level))
            position = index + 1
    top = min((level for _, level in found), default=0)
    tops = [heading for heading, level in found if level == top]
    if not _are_one_level(tops) or sum(level <= top for level in missed_levels) > len(tops) / 2:
        return []
    return [(heading, level - top + 1) for heading, level in found]


def _body_entries(outline: Sequence[Bookmark], title: str) -> Iterator[Bookmark]:
    """Squeezed and without numbers. Publishers also bookmark the title and each figure."""
    for bookmark in outline:
        text = split_number(bookmark.title.strip())[2]
        key = squeezed(text)
        is_title = fuzz.ratio(key, squeezed(title)) > _MIN_SIMILARITY
        if key and not (is_title or is_outside_body(text) or terms("caption").start(text)):
            yield Bookmark(key, bookmark.level)


def _are_one_level(headings: list[Heading]) -> bool:
    """Word makes a bookmark of every paragraph in a heading style, whatever its part is."""
    if len(headings) < 2 or any(len(heading.path) > 1 for heading in headings):
        return False
    usual = headings[len(headings) // 2].style
    return sum(heading.style.is_like(usual) for heading in headings) > 0.7 * len(headings)


def is_outside_body(title: str) -> bool:
    """Whether a heading is that of front or back matter."""
    parts = ("abstract", "keywords", "contents", "references", "after_abstract", "back_matter")
    if terms(*parts, "front_matter").are(title) or terms("appendix").start(title):
        return True
    # "Funding statement" is back matter, "Funding models in Europe" is not.
    label = terms("back_matter").after_label(title)
    return (
        label is not None
        and label[1].count(" ") < 4
        and terms("back_matter_tail").occur_in(label[1])
    )
