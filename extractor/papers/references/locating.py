"""Finding a paper's reference lists, under a heading or without one."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from extractor.papers.layout import Document, Line, same_size
from extractor.papers.references.entries import (
    Entry,
    is_caption,
    label_of,
    split_numbered,
    split_unnumbered,
    starts_like_entry,
)
from extractor.papers.vocabulary import terms

_HEADING_NUMBER = re.compile(r"^(?:\d{1,2}|[IVX]{1,5}|[A-H])[.)]?\s+|^\d{1,2}\.")
_NOTE_WORDS = re.compile(r"\b(?:[Ss]ee|[Cc]f|[Vv]gl|[Ii]bid|[Ee]bd|is|are|was|that|we|ist)\b")
_MAX_HEADING_LENGTH = 60
_MAX_STRAYS = 3
_MIN_UNHEADED = 3


class ReferenceList(NamedTuple):
    entries: list[Entry]
    headings: list[Line]
    confidence: float

    @property
    def lines(self) -> set[Line]:
        return {line for entry in self.entries for line in entry.lines}


def find_references(document: Document) -> ReferenceList:
    """The entries of all lists with a heading, such as one per chapter, or else of the longest."""
    lines = document.lines
    entries: list[Entry] = []
    headings: list[Line] = []
    taken: set[Line] = set()
    for index, line in enumerate(lines):
        if _is_heading(line) and taken.isdisjoint(lines[index + 1 : index + 4]):
            found = [e for e in _list_after(lines[index + 1 :], line) if e.lines[0] not in taken]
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


def _cited_share(entries: list[Entry]) -> float:
    return sum(entry.looks_cited for entry in entries) / max(len(entries), 1)


def _list_after(lines: list[Line], heading: Line) -> list[Entry]:
    # A legend or a subheading may come before the first entry.
    for index, line in enumerate(lines[:8]):
        label = label_of(line)
        if (
            label
            and label.style != "key"
            and (label.number == 1 or (index == 0 and label.style == "brackets"))
        ):
            entries = split_numbered(lines[index:], label)
            is_initial = label.style == "roman" and len(entries) < 3
            if not is_initial and _cited_share(entries) > 0.3 and (index == 0 or len(entries) > 2):
                return entries + _unordered_rest(entries, lines)
    kept = _lines_of_list(lines, heading)
    return _without_strays(split_unnumbered(kept)) if kept else []


def _unordered_rest(entries: list[Entry], lines: list[Line]) -> list[Entry]:
    """Lists numbered by hand skip or repeat numbers: go on wherever the next label follows."""
    rest: list[Entry] = []
    last = entries[-1]
    while last.label:
        start = lines.index(last.lines[-1]) + 1
        label = label_of(lines[start], last.label.style) if start < len(lines) else None
        if not label or not same_size(lines[start].size, last.lines[0].size):
            break
        more = split_numbered(lines[start:], label)
        if _cited_share(more) < 0.6:
            break
        rest += more
        last = more[-1]
    return rest


def _lines_of_list(lines: list[Line], heading: Line) -> list[Line]:
    """The lines in the list's type, up to the next heading."""
    sizes = Counter(line.size for line in lines[:8] if len(line.text) > 20)
    if not sizes:
        return []
    size = sizes.most_common(1)[0][0]
    kept: list[Line] = []
    in_caption = False
    for above, line in zip([heading, *lines], lines, strict=False):
        is_apart = not 0 < line.drop_from(above) < 1.5
        if kept and is_apart and _ends_list(line, heading, size):
            break
        in_caption = is_caption(line) or (in_caption and not is_apart)
        is_attached = bool(kept) and kept[-1] is above and not is_apart and line.size > 0.8 * size
        fits = abs(line.size - size) < 0.07 * size or is_attached
        if (
            fits
            and not in_caption
            and not _is_heading(line)
            and not (is_apart and line.text.isdecimal())
        ):
            kept.append(line)
    return kept


def _ends_list(line: Line, heading: Line, size: float) -> bool:
    if _is_heading(line) or len(line.text) > 110:
        return False
    text = _HEADING_NUMBER.sub("", line.text)
    is_set_off = line.words[0].font.bold or line.size > 1.07 * size or text.isupper()
    if (
        terms("appendix", "back_matter").start(text)
        and not text[0].islower()
        and (is_set_off or len(text) < 25)
        and "," not in text
    ):
        return True
    is_like_heading = (
        line.font.name == heading.font.name
        and line.size > 0.96 * heading.size
        and line.text.isupper() == heading.text.isupper()
    )
    return (
        is_like_heading
        and (
            line.size > 1.07 * size
            or (line.font.bold and not starts_like_entry(line) and not label_of(line, "key"))
        )
        and len(text) > 3
    )


def _without_strays(entries: list[Entry]) -> list[Entry]:
    """Without subheadings, and without what follows the list: addresses, tables, biographies."""
    kept: list[Entry] = []
    strays = 0
    for entry in entries:
        text = entry.text
        is_history = (
            terms("after_abstract", "correspondence").start(text)
            and not starts_like_entry(entry.lines[0])
        ) or text.startswith(("Received", "Accepted", "©"))
        is_prose = len(text) > 350 and len(_NOTE_WORDS.findall(text)) > 2
        is_entry = entry.label or (
            (entry.looks_cited or (starts_like_entry(entry.lines[0]) and len(text) > 45))
            and len(text) > 20
            and sum(map(str.isalpha, text)) > 0.35 * len(text)
        )
        if is_entry and not is_history and not is_prose and "@" not in text.partition("http")[0]:
            kept.append(entry)
            strays = 0
        elif (strays := strays + 1) > _MAX_STRAYS:
            break
    return kept


def _unheaded_numbered(lines: list[Line]) -> Iterator[list[Entry]]:
    for index, line in enumerate(lines):
        if (
            line.text.lstrip("[(［ ")[:1] != "1"
            or not (label := label_of(line))
            or label.number != 1
        ):
            continue
        entries = split_numbered(lines[index:], label)
        if (
            len(entries) < _MIN_UNHEADED - (label.style == "brackets")
            or _cited_share(entries) < 0.7
        ):
            continue
        # Footnotes count up and cite as well, but they are spread over the pages, and they talk.
        listed = sum(len(entry.lines) for entry in entries)
        head = entries[: len(entries) * 2 // 3 + 1]
        is_compact = lines.index(head[-1].lines[-1]) - index < 1.6 * listed
        talk = sum(bool(_NOTE_WORDS.search(entry.text)) for entry in entries)
        if is_compact and (label.style == "brackets" or talk < 0.4 * len(entries)):
            yield entries


def _unheaded_plain(lines: list[Line]) -> list[Entry]:
    """A run of entries in alphabetical order, in the second half of the paper."""
    likely = [
        index
        for index in range(len(lines) // 2, len(lines))
        if label_of(lines[index], "key")
        or (starts_like_entry(lines[index]) and Entry(lines[index : index + 3]).looks_cited)
    ]
    for first, fifth in zip(likely, likely[4:], strict=False):
        if fifth - first > 18 or not first:
            continue
        kept = _lines_of_list(lines[first:], lines[first - 1])
        entries = _without_strays(split_unnumbered(kept)) if kept else []
        keys = [entry.text.lower() for entry in entries]
        in_order = sum(one <= other for one, other in zip(keys, keys[1:], strict=False))
        if (
            len(entries) > 4
            and in_order > 0.75 * (len(entries) - 1)
            and _cited_share(entries) > 0.8
        ):
            return entries
    return []
