"""Sections as the document itself lists them: in its bookmarks, or in a table of contents."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from extractor.papers.body.headings import Heading, is_contents_entry, split_number
from extractor.papers.layout import Bookmark, Document
from extractor.papers.vocabulary import squeezed, terms

_PAGE_NUMBER = re.compile(r"[\s.…·]*(?:\d+|\b[ivx]+)?$")
_CONTENTS_PAGES = 12


def contents_of(document: Document) -> list[Bookmark]:
    """The entries of the table of contents; levels come from their numbers, or their indents."""
    lines = [line for page in document.pages[:_CONTENTS_PAGES] for line in page.lines]
    start = next(
        (i for i, line in enumerate(lines) if terms("contents").are(line.text)), len(lines)
    )
    entries, misses = [], 0
    for line in lines[start + 1 :]:
        if is_contents_entry(line):
            entries.append(line)
            misses = 0
        elif (misses := misses + 1) > 3:
            break
    bookmarks = []
    for line in entries:
        margin = min(other.left for other in entries if other.page == line.page)
        number = split_number(line.text)[1]
        level = (
            number.count(".") + 1
            if number[:1].isdigit()
            else 1 + (line.left > margin + 0.8 * line.size)
        )
        bookmarks.append(Bookmark(_PAGE_NUMBER.sub("", line.text), level))
    return bookmarks


def matched(
    outline: Sequence[Bookmark], headings: Sequence[Heading], title: str
) -> list[tuple[Heading, int]]:
    """The outline's entries as printed, with their levels; nothing if it does not fit the text."""
    keys = [squeezed(heading.title) for heading in headings]
    found: list[tuple[Heading, int]] = []
    missed: list[int] = []
    position = 0
    for bookmark in outline:
        wanted = squeezed(split_number(bookmark.title.strip())[2])
        if (
            not wanted
            or fuzz.ratio(wanted, squeezed(title)) > 85
            or is_outside_body(split_number(bookmark.title.strip())[2])
            or terms("caption").start(bookmark.title)
        ):
            continue
        index = next(
            (i for i in range(position, len(keys)) if fuzz.ratio(wanted, keys[i]) > 85), None
        )
        if index is None:
            missed.append(bookmark.level)
        else:
            found.append((headings[index], bookmark.level))
            position = index + 1
    top = min((level for _, level in found), default=0)
    tops = [heading for heading, level in found if level == top]
    # Word makes a bookmark of every paragraph in a heading style, whatever its part in the text.
    is_uniform = sum(
        heading.style.is_like(tops[len(tops) // 2].style) for heading in tops
    ) > 0.7 * len(tops)
    if (
        len(tops) < 2
        or not is_uniform
        or sum(level <= top for level in missed) > 0.5 * len(tops)
        or any(len(h.path) > 1 for h in tops)
    ):
        return []
    return [(heading, level - top + 1) for heading, level in found]


def is_outside_body(title: str) -> bool:
    """Whether a heading is that of front or back matter."""
    whole = terms("abstract", "keywords", "contents", "references", "after_abstract", "back_matter")
    if whole.are(title) or terms("appendix").start(title) or terms("front_matter").are(title):
        return True
    # "Funding" is back matter, "Funding models in Europe" is not.
    label = terms("back_matter").after_label(title)
    return (
        label is not None
        and label[1].count(" ") < 4
        and bool(terms("back_matter_tail").occur_in(label[1]))
    )
