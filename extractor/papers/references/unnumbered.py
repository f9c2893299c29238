"""Cutting a list without numbers: at keys, bullets, indents or gaps, or by wording."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from extractor.papers.layout import Line
from extractor.papers.references.entries import ListedReference, label_of, starts_with_author

_ENTRY_END = re.compile(r"[.\d)\]。．/]$")
_ENDS_WITH_BYLINE = re.compile(r"\b[A-Z]\.$|\(\d{4}\w?\)\.?$")
_NO_KEY = re.compile(r"\[(?:online|accessed|cited|in |\d+ pages)", re.IGNORECASE)

_Starts = list[bool]
"""For each line, whether an entry starts with it; empty if the method does not apply."""


def split_unnumbered(lines: Sequence[Line]) -> list[ListedReference]:
    keyed = _starts_by_key(lines)
    methods = (_starts_by_bullet, _starts_by_indent, _starts_by_gap, _starts_by_wording)
    starts = keyed or next(filter(None, (method(lines) for method in methods)))
    entries: list[ListedReference] = []
    for line, starts_entry in zip(lines, starts, strict=True):
        if starts_entry or not entries:
            entries.append(ListedReference([], label_of(line, "key") if keyed else None))
        entries[-1].lines.append(line)
    return entries


def _starts_by_key(lines: Sequence[Line]) -> _Starts:
    starts = [bool(label_of(line, "key")) and not _NO_KEY.match(line.text) for line in lines]
    return starts if starts[0] and sum(starts) > len(lines) / 8 else []


def _starts_by_bullet(lines: Sequence[Line]) -> _Starts:
    bullet = lines[0].text[0]
    starts = [line.text[0] == bullet for line in lines]
    is_bullet = not bullet.isalnum() and bullet not in '“"„‘('
    return starts if is_bullet and sum(starts) > len(lines) / 6 else []


def _breaks_column(above: Line, line: Line) -> bool:
    is_elsewhere = line.drop_from(above) < -1 or line.left > above.right + 10 * line.size
    return line.page != above.page or is_elsewhere


def _indents(lines: Sequence[Line]) -> dict[Line, bool]:
    """Which lines are indented, in the columns that have lines of both kinds."""
    columns = [[lines[0]]]
    for above, line in pairwise(lines):
        if _breaks_column(above, line):
            columns.append([])
        columns[-1].append(line)
    indents: dict[Line, bool] = {}
    for column in columns:
        margin = sorted(line.left for line in column)[len(column) // 12]
        flags = {line: line.left > margin + 0.45 * line.size for line in column}
        if any(flags.values()):
            indents |= flags
    return indents


def _starts_by_indent(lines: Sequence[Line]) -> _Starts:
    """Either the first line of each entry is indented, or all the others are."""
    indents = _indents(lines)
    if len(indents) < 0.4 * len(lines) or sum(indents.values()) < 0.12 * len(indents):
        return []

    def share_with_author(*, indented: bool) -> float:
        chosen = [line for line, flag in indents.items() if flag == indented]
        return sum(map(starts_with_author, chosen)) / len(chosen)

    first_is_indented = share_with_author(indented=True) > share_with_author(indented=False) + 0.2
    by_position = {round(line.left): flag for line, flag in indents.items()}
    flags = (indents.get(line, by_position.get(round(line.left))) for line in lines)
    return [
        guess if flag is None else flag == first_is_indented
        for flag, guess in zip(flags, _starts_by_wording(lines), strict=True)
    ]


def _starts_by_gap(lines: Sequence[Line]) -> _Starts:
    steps = {b: b.baseline - a.baseline for a, b in pairwise(lines) if not _breaks_column(a, b)}
    counts = Counter(round(step) for line, step in steps.items() if step > 0.7 * line.size)
    tight = min((step for step, count in counts.items() if count > 0.1 * len(steps)), default=0)
    limit = tight + max(1.6, 0.13 * tight)
    if sum(step > limit for step in steps.values()) < max(0.1 * len(steps), 1):
        return []
    guesses = zip(lines, _starts_by_wording(lines), strict=True)
    return [steps[line] > limit if line in steps else guess for line, guess in guesses]


def _starts_by_wording(lines: Sequence[Line]) -> _Starts:
    width = sorted(line.width for line in lines)[len(lines) * 4 // 5]
    starts, has_year = [True], False
    for above, line in pairwise(lines):
        has_year = has_year or ListedReference([above]).looks_cited
        has_room = above.width + line.words[0].right - line.left + 2 * line.size < width
        has_ended = bool(_ENTRY_END.search(above.text)) and not _ENDS_WITH_BYLINE.search(above.text)
        signs = has_room + has_ended + starts_with_author(line)
        starts.append(
            has_year and signs > 1 and (line.text[0].isupper() or starts_with_author(line))
        )
        has_year = has_year and not starts[-1]
    return starts
