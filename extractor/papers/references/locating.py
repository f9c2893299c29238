"""Finding a paper's reference lists, under a heading or without one."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Document, Line, same_size
from extractor.papers.references.entries import (
    ListedReference,
    is_caption,
    label_of,
    starts_with_author,
)
from extractor.papers.references.numbered import split_numbered
from extractor.papers.references.unnumbered import split_unnumbered

_HEADING_NUMBER = re.compile(r"^(?:\d{1,2}|[IVX]{1,5}|[A-H])[.)]?\s+|^\d{1,2}\.")
_MAX_HEADING_LENGTH = 60
# A legend, a subheading or a figure may come between the heading and the first entry.
_PREAMBLE_LINES, _FIGURE_LINES = 8, 80
_MAX_STRAYS = 3


class ReferenceList(NamedTuple):
    entries: list[ListedReference]
    headings: list[Line]
    confidence: float

    @property
    def lines(self) -> set[Line]:
        return {line for entry in self.entries for line in entry.lines}


def find_references(document: Document) -> ReferenceList:
    """The entries of all lists with a heading, such as one per chapter, or else of the longest."""
    lines = document.lines
    entries: list[ListedReference] = []
    headings: list[Line] = []
    taken: set[Line] = set()
    for index, line in enumerate(lines):
        if _is_heading(line) and taken.isdisjoint(lines[index + 1 : index + 4]):
            found = [e for e in _list_after(line, lines[index + 1 :]) if e.lines[0] not in taken]
            if _cited_share(found) > 0.5:
                entries += found
                headings.append(line)
                taken.update(line for entry in found for line in entry.lines)
    if entries:
        return ReferenceList(entries, headings, 0.95 if entries[0].label else 0.85)
    entries = max(_unheaded_numbered(lines), key=len, default=[]) or _unheaded_plain(lines)
    return ReferenceList(entries, [], 0.75)


def _is_heading(line: Line) -> bool:
    if len(line.text) > _MAX_HEADING_LENGTH:
        return False
    text = _HEADING_NUMBER.sub("", line.unraised_text)
    if text[:1].islower() and (text.endswith((".", ",")) or " " in text):
        return False
    # Bilingual journals print "Literatur / References".
    return terms("references").are(re.split(r" ?[/|(]", text)[0])


def _cited_share(entries: list[ListedReference]) -> float:
    return sum(entry.looks_cited for entry in entries) / max(len(entries), 1)


def _list_after(heading: Line, lines: list[Line]) -> list[ListedReference]:
    for index, line in enumerate(lines[:_FIGURE_LINES]):
        label = label_of(line, None if index < _PREAMBLE_LINES else "brackets")
        if not label or label.style == "key":
            continue
        if label.number == 1 or (index == 0 and label.style == "brackets"):
            entries = split_numbered(lines[index:], label)
            # "I. Quill" starts like a Roman numeral.
            needed = 3 if index or label.style == "roman" else 1
            if len(entries) >= needed and _cited_share(entries) > 0.3:
                return entries + _renumbered_rest(entries[-1], lines)
    return _unnumbered_after(heading, lines)


def _renumbered_rest(last: ListedReference, lines: list[Line]) -> list[ListedReference]:
    """Lists numbered by hand skip or repeat numbers: go on wherever the next label follows."""
    rest: list[ListedReference] = []
    while last.label and (following := lines[lines.index(last.lines[-1]) + 1 :]):
        label = label_of(following[0], last.label.style)
        if not label or not same_size(following[0].size, last.lines[0].size):
            break
        more = split_numbered(following, label)
        if _cited_share(more) < 0.6:
            break
        rest += more
        last = more[-1]
    return rest


def _unnumbered_after(heading: Line, lines: list[Line]) -> list[ListedReference]:
    """Without subheadings, and without what follows the list: addresses, tables, biographies."""
    listed = _lines_of_list(heading, lines)
    entries: list[ListedReference] = []
    strays = 0
    for entry in split_unnumbered(listed) if listed else ():
        if _is_reference(entry):
            entries.append(entry)
            strays = 0
        elif (strays := strays + 1) > _MAX_STRAYS:
            break
    return entries


def _lines_of_list(heading: Line, lines: list[Line]) -> list[Line]:
    """The lines in the list's type, up to the next heading."""
    sizes = Counter(
        line.size
        for line in lines[:_PREAMBLE_LINES]
        if line.text.count(" ") > 2 or (len(line.text) > 20 and "/" not in line.text)
    )
    if not sizes:
        return []
    size = sizes.most_common(1)[0][0]
    kept: list[Line] = []
    is_aside = False
    for above, line in pairwise([heading, *lines]):
        is_apart = not 0 < line.drop_from(above) < 1.5
        if kept and is_apart and _ends_list(line, heading, size):
            break
        mark = line.words[0].text if line.words[0].raised else ""
        # Endnotes may follow the list without a heading.
        if mark == "1" and line.page > heading.page and kept:
            break
        is_aside = is_caption(line) or mark.isdecimal() or (is_aside and not is_apart)
        if is_aside or _is_heading(line) or (is_apart and line.text.isdecimal()):
            continue
        is_attached = kept[-1:] == [above] and not is_apart
        key = label_of(line, "key")
        may_be_smaller = is_attached or (key and key.end == len(line.text))
        if abs(line.size - size) < 0.07 * size or (may_be_smaller and line.size > 0.8 * size):
            kept.append(line)
    return kept


def _ends_list(line: Line, heading: Line, size: float) -> bool:
    text = _HEADING_NUMBER.sub("", line.text)
    if not 3 < len(text) < 110 or text[0].islower() or _is_heading(line):
        return False
    is_larger = line.size > 1.07 * size
    if "," not in text and terms("appendix", "back_matter").start(text):
        return is_larger or line.words[0].font.bold or text.isupper() or len(text) < 25
    style, heading_style = ((other.font.name, other.text.isupper()) for other in (line, heading))
    if style != heading_style or line.size < 0.96 * heading.size:
        return False
    return is_larger or (
        line.font.bold and not starts_with_author(line) and not label_of(line, "key")
    )


def _is_reference(entry: ListedReference) -> bool:
    text, has_author = entry.text, starts_with_author(entry.lines[0])
    if entry.label:
        return True
    is_imprint = text.startswith(("Received", "Accepted", "©")) or "@" in text.partition("http")[0]
    if is_imprint or (terms("after_abstract", "correspondence").start(text) and not has_author):
        return False
    if len(text) > 350 and len(terms("talk").found_in(text)) > 2:
        return False
    is_worded = len(text) > 20 and sum(map(str.isalpha, text)) > 0.35 * len(text)
    return is_worded and (entry.looks_cited or (has_author and len(text) > 45))


def _unheaded_numbered(lines: list[Line]) -> Iterator[list[ListedReference]]:
    for index, line in enumerate(lines):
        label = label_of(line) if line.text.lstrip("[(［ ").startswith("1") else None
        if (
            not label
            or label.number != 1
            or not ListedReference(lines[index : index + 8]).looks_cited
        ):
            continue
        entries = split_numbered(lines[index:], label)
        is_bracketed = label.style == "brackets"
        if len(entries) < (2 if is_bracketed else 3) or _cited_share(entries) < 0.7:
            continue
        # Footnotes count up and cite as well, but they are spread over the pages, and they talk.
        extent = lines.index(entries[len(entries) * 2 // 3].lines[-1]) - index
        is_compact = extent < 1.6 * sum(len(entry.lines) for entry in entries)
        talking = sum(terms("talk").occur_in(entry.text) for entry in entries)
        if is_compact and (is_bracketed or talking < 0.4 * len(entries)):
            yield entries


def _unheaded_plain(lines: list[Line]) -> list[ListedReference]:
    """A run of entries in alphabetical order, in the second half of the paper."""

    def may_start_entry(index: int) -> bool:
        has_opening = label_of(lines[index], "key") or starts_with_author(lines[index])
        return bool(has_opening) and ListedReference(lines[index : index + 3]).looks_cited

    likely = list(filter(may_start_entry, range(len(lines) // 2 + 1, len(lines))))
    close = (first for first, fifth in zip(likely, likely[4:], strict=False) if fifth - first <= 18)
    tried = 0
    for first in (index for index in close if index >= tried):
        entries = _unnumbered_after(lines[first - 1], lines[first:])
        in_order = sum(a.text.lower() <= b.text.lower() for a, b in pairwise(entries))
        if in_order > max(0.75 * (len(entries) - 1), 3) and _cited_share(entries) > 0.8:
            return entries
        tried = first + 1 + len(entries) // 4
    return []
