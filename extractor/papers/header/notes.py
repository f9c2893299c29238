"""The small print around a header, cut at its marks: addresses, footnotes, author details."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from extractor.papers.header.marks import CLOSE, MARKED, OPEN, marked_text, split_marks
from extractor.papers.header.people import is_post
from extractor.papers.header.sheet import Sheet
from extractor.papers.layout import Line
from extractor.papers.passage import join_texts

_PLAIN_MARK = re.compile(
    r"(?:^|(?<=[;,.] ))[(\[]?(\d{1,2}|[a-hxyz+°])(?:[.)\]] ?| |(?<=[\d+°]))(?=[A-ZÀ-Þ(][^\d\s])"
)
_SUBUNIT = re.compile(r"[^,;]+,? and|[^,;]*\b(?:Dep|Divi|Facult|Fakult|Lehrstuhl)[^,;]+,")
_SEVERAL_UNITS = re.compile(r"(?:[Tt]he )?\b([A-Z][a-z]+)s (of|for) ?$")


class Note(NamedTuple):
    """`cells` are those of the whole block, which may hold several notes."""

    text: str
    marks: list[str]
    cells: list[Line]


def read_notes(sheet: Sheet, cells: list[Line], known_marks: Collection[str]) -> list[Note]:
    """`known_marks` are the authors'; these count as marks even where they are not raised."""
    return [
        note
        for block in sheet.blocks(cells, step=1.8)
        for note in split_notes(text_of(block, known_marks), block)
    ]


def text_of(cells: list[Line], known_marks: Collection[str] = ()) -> str:
    """The marked text of a block. Lines that are not full end with a comma."""
    right = max(cell.right for cell in cells)
    texts = []
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        text = _PLAIN_MARK.sub(
            lambda m: f"{OPEN}{m[1]}{CLOSE}" if m[1] in known_marks else m[0], marked_text(cell)
        )
        if (
            following
            and text
            and text[-1].isalnum()
            and not re.search(r"\b(?:of|and|for|für|und|de)$", text)
        ):
            is_centred = (
                abs(cell.middle - following.middle) < 3 and abs(cell.left - following.left) > 0.1
            )
            has_room = cell.right + following.words[0].right - following.left + cell.size < right
            if ((has_room or is_centred) and not following.text[0].islower()) or "@" in text:
                text += ","
        texts.append(text)
    return join_texts(texts)


def split_notes(text: str, cells: list[Line]) -> Iterator[Note]:
    parts = MARKED.split(text)
    # Some styles put the mark after the affiliation.
    trailing = len(parts) > 2 and parts[0].strip() and not parts[-1].strip(" ,.;")
    marks = [*parts[1::2], ""] if trailing else ["", *parts[1::2]]
    bodies = _with_shared_ends(list(_with_shared_starts(parts[0::2])))
    for printed, body in zip(marks, bodies, strict=True):
        if body := body.strip(" ,;"):
            yield Note(body, split_marks(printed), cells)


def _with_shared_starts(bodies: list[str]) -> Iterator[str]:
    """In "Departments of ¹Zoology and ²Botany", each is a department."""
    start = ""
    for body in bodies:
        whole = start + body.lstrip()
        if units := _SEVERAL_UNITS.search(whole):
            whole, start = whole[: units.start()], f"{units[1]} {units[2]} "
        elif not _SUBUNIT.fullmatch(whole.strip()):
            start = ""
        yield whole


def _with_shared_ends(bodies: list[str]) -> list[str]:
    """In "¹Zoology and ²Botany, Wexcombe University", the university is named once for both."""
    for index in reversed(range(len(bodies) - 1)):
        own, shared = bodies[index].strip(), bodies[index + 1].partition(", ")[2].partition(";")[0]
        is_part = _SUBUNIT.fullmatch(own) or is_post(own)
        if is_part and shared and not re.search("(?i)univers", own):
            bodies[index] = f"{own.removesuffix(' and').rstrip(',')}, {shared}"
    return bodies
