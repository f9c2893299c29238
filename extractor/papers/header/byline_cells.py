"""The places on a page where names stand: single cells, or a list wrapped over several."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from extractor.papers.cue_phrases import HAN_OR_KANA, terms
from extractor.papers.header.bylines import Byline, read_byline
from extractor.papers.header.marks import CLOSE, OPEN, marked_text, unmarked
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.layout import Font, Line, same_size

_SEPARATOR = re.compile(rf"[,;·•&{CLOSE}]|\b(?i:and|und)\b")
_BOOK_DETAILS = re.compile(r"\bISBN\b|\d\d ?(?:pp|S|pages|Seiten)\b|\b[Pp]p\. [ivx]+")
_SMALL_CAPITALS = re.compile(r"SC\b|Caps")
_NAME_GAP = 0.42
_MAX_LABELLED_LINES = 5


class Candidate(NamedTuple):
    cells: list[Line]
    byline: Byline

    @property
    def first(self) -> Line:
        return self.cells[0]

    @property
    def font(self) -> Font:
        """That of the first name, which a label or an affiliation in the line may not share."""
        start = self.byline.people[0].printed[:2].lower()
        words = (w for w in self.first.words if not w.raised and w.text.lower().startswith(start))
        return next((word.font for word in words), self.first.font)


def candidates_in(sheet: Sheet, cells: list[Line], title: list[Line]) -> Iterator[Candidate]:
    free = set(cells)
    for cell in sorted(cells, key=lambda cell: cell.baseline):
        if cell in free:
            candidate = _candidate_from(cell, sheet, free, title)
            free.difference_update(candidate.cells)
            if candidate.byline.people and not _names_other_people(cell, sheet, title):
                yield candidate


def _candidate_from(first: Line, sheet: Sheet, free: set[Line], title: list[Line]) -> Candidate:
    cells, text = [first], _byline_text(first)
    byline = _read(text)
    # A wide space in the line may have been taken for a gutter.
    if any(
        cell.font == first.font
        and max(cell.left - first.right, first.left - cell.right) < 1.5 * first.size
        for cell in (sheet.beside(first) if byline.people else ())
    ):
        return Candidate(cells, byline)
    for following in sheet.under(first):
        if not byline.people or following not in free:
            break
        if _names_other_people(following, sheet, title):
            break
        longer = _wrapped(text, cells[-1], following)
        more = _read(longer)
        # The line must add a name, or the end of the last one.
        letters = [sum(len(person.printed) for person in b.people) for b in (byline, more)]
        if letters[1] <= letters[0] or len(more.people) < len(byline.people):
            break
        cells.append(following)
        text, byline = longer, more
    return Candidate(cells, byline)


def _read(text: str) -> Byline:
    """In "Ada Quill, Lake Forest, USA", what follows the last likely name is an address."""
    byline = read_byline(text)
    people = byline.people
    while len(people) > 1 and not people[-1].marks:
        printed = people[-1].printed
        roles = roles_of(printed)
        follows_last = re.search(rf" (?:and|und|&) [^,]+, {re.escape(printed)}(?:,|$)", text)
        needed = 0.97 if follows_last else 0.3 if byline.rest else 0.0
        if roles.affiliation < 0.5 and people[-1].likelihood >= needed:
            break
        byline.rest = f"{people.pop().printed}, {byline.rest}".strip(", ")
    return byline


def _byline_text(cell: Line) -> str:
    """The marked text, with a comma where a gap or a change of type parts the words."""
    if HAN_OR_KANA.match(cell.text):
        return marked_text(cell)
    # Some fonts map their small capitals to small letters.
    needed = 0.5 if _SMALL_CAPITALS.search(cell.font.name) else 0.95
    if cell.text.islower() and len(cell.text) < 40 and roles_of(cell.text.title()).author > needed:
        return marked_text(cell).title().replace(" And ", " and ")
    gaps = [b.left - a.right for a, b in pairwise(cell.words) if b.spaced and not b.raised]
    parts = cell.cells(max(_NAME_GAP, 1.8 * min(gaps, default=0) / cell.size))
    if any(" " not in part.unraised_text or part.text.endswith(".") for part in parts):
        parts = [cell]
    text = ", ".join(map(marked_text, parts))
    plain = [word for word in cell.words if not word.raised]
    for before, word in pairwise(plain[1:]):
        is_whole_word = word.spaced and len(word.text) > 1 and before.text[-1] != "."
        if is_whole_word and before.font == plain[0].font and _differ(before.font, word.font):
            return text.replace(f"{before.text} {word.text}", f"{before.text}, {word.text}", 1)
    return text


def _differ(one: Font, other: Font) -> bool:
    same_shape = (one.bold, one.italic) == (other.bold, other.italic)
    return not (same_shape and same_size(one.size, other.size))


def _wrapped(text: str, last: Line, following: Line) -> str:
    """The byline with the next line added, or "" if that cannot be its continuation."""
    if not same_size(following.size, last.size) or following.drop_from(last) > 2.3:
        return ""
    if following.font.name != last.font.name or not _SEPARATOR.search(text):
        return ""
    more = _byline_text(following)
    is_marked_note = more.startswith(OPEN) and not text.startswith(OPEN) and text.endswith(CLOSE)
    if is_marked_note or roles_of(unmarked(more)).affiliation > (0.9 if OPEN in more else 0.5):
        return ""
    if text.endswith("-"):
        return (text[:-1] if more[:1].islower() else text) + more
    tail = _SEPARATOR.split(text)[-1].split()
    head = _SEPARATOR.split(more.partition(OPEN)[0])[0].split()
    ends_name = len(head) == 1 and roles_of(" ".join(tail + head)).author > 0.5
    is_cut = tail and head and (len(tail) == 1 or ends_name or tail[-1].endswith("."))
    return (
        f"{text} {more}"
        if is_cut and not terms("degrees").are(" ".join(tail))
        else f"{text}, {more}"
    )


def _without_namesakes(text: str) -> str:
    """In "Dean Quill" and "Ada Dean", the word is no label."""
    for found in reversed(terms("also_family_name").found_in(text)):
        before, after = text[: found.start()], text[found.end() :]
        has_neighbour = re.search(r"[A-Z][\w.]+ $", before) or re.match(r" [A-Z]", after)
        if (
            has_neighbour
            and not terms("titles").start(after)
            and not after.startswith((":", " of"))
        ):
            text = f"{before}Name{after}"
    return text


def _names_other_people(cell: Line, sheet: Sheet, title: list[Line]) -> bool:
    """Whether the cell has a label such as "Supervisor": in it, beside it, or above it."""
    labels = terms("other_people")
    if terms("review_label").start(cell.text) and ":" not in cell.text:
        return not _BOOK_DETAILS.search(sheet.page.text)
    text = _without_namesakes(cell.text)
    if labels.start(text) or labels.occur_in(text.rpartition(",")[2]):
        return True
    for _ in range(_MAX_LABELLED_LINES):
        left = [c.text for c in sheet.beside(cell) if c.right < cell.left and len(c.text) < 45]
        if left and (labels.start(left[-1]) or left[-1].endswith(":")):
            return labels.occur_in(left[-1])
        over = sheet.above(cell)
        if not over or over in title or cell.drop_from(over) > 3.2:
            return False
        if terms("author_label").start(over.text) or over.text.startswith("("):
            return False
        is_small = len(over.text) < 60 and over.size < 1.3 * cell.size
        if is_small and labels.occur_in(_without_namesakes(over.text)):
            return not terms("institution").occur_in(over.text)
        if not read_byline(over.text).people:
            return False
        cell = over
    return False
