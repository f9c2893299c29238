"""Cutting the lines of a list into entries: at labels, at indents, at gaps, or by wording."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from extractor.papers.layout import Line, same_size
from extractor.papers.numbering import roman_value
from extractor.papers.vocabulary import terms

_LABELS = {
    "brackets": re.compile(r"[\[［] ?(\d{1,4}) ?[\]］]\.?\s*"),
    "parentheses": re.compile(r"\(?(\d{1,3})\)\.?\s*"),
    "dot": re.compile(r"[•*]{0,2} ?(\d{1,3}) ?[.．](?!\d)\s*"),
    "bare": re.compile(r"(\d{1,3})(?:\s+|(?=[^\W\d_a-z]))"),
    "roman": re.compile(r"[\[(]?([IVXL]{1,7}|[ivxl]{1,7})(?:[\])]|\.? )\s*"),
    "key": re.compile(r"[\[{]([^\[\]{}]{1,60})[\]}]:?\s*"),
}
_PERSON = r"(?:(?:van|von|de|der|den|di|da|del|la|le|d’) ?)*[^\W\d_a-z][\w'’-]+"
_AUTHOR_FIRST = re.compile(
    rf"{_PERSON}(?: {_PERSON})?(?:, ?[^\W\d_a-z]| [A-Z]{{1,3}}[,. ]| et al| \(?\d{{4}})"
    rf"|(?:[A-Z]\.[ -]?){{1,3}} ?{_PERSON}|[—–_-]{{2,}}|—[.,]|[Dd]ers\.|[Dd]ies\.|[\u3400-\u9fff]{{2,4}}[,，・(（]"
)
_ENTRY_END = re.compile(r"[.\d)\]。．/]$")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_SOURCE = re.compile(
    r"https?:|www\.|\bdoi\b|arxiv|in press|to appear|forthcoming|submitted|preprint|im druck|n\.d\.|o\. ?J\.|in prep|unpublished|manuscript|communication",
    re.IGNORECASE,
)
_MAX_SKIPPED_NUMBERS = 2
_MAX_ENTRY_LINES = 25


class Label(NamedTuple):
    style: str
    text: str
    end: int

    @property
    def number(self) -> int:
        return int(self.text) if self.text.isdecimal() else roman_value(self.text)


class Entry(NamedTuple):
    lines: list[Line]
    label: Label | None = None

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def looks_cited(self) -> bool:
        """Whether the entry has a year, or what stands in the place of one."""
        text = self.text
        return bool(_YEAR.search(text) or _SOURCE.search(text))


def label_of(line: Line, style: str | None = None) -> Label | None:
    for name in [style] if style else _LABELS:
        if found := _LABELS[name].match(line.text):
            return Label(name, found[1], found.end())
    return None


def starts_like_entry(line: Line) -> bool:
    return _AUTHOR_FIRST.match(line.text) is not None


def split_numbered(lines: Sequence[Line], first: Label) -> list[Entry]:
    """The entries whose labels count up from `first`, which is that of `lines[0]`.

    Figures and footnotes between them are passed over.
    """
    entries = [Entry([lines[0]], first)]
    number, is_open, idle = first.number, True, 0
    for index in range(1, len(lines)):
        line, entry = lines[index], entries[-1]
        label = label_of(line, first.style)
        if label and _is_next(label, number, index, lines) and _is_set_like(line, label, entry):
            entries.append(Entry([line], label))
            number, is_open, idle = label.number, True, 0
            continue
        if not _has_size(line, entry.lines[0].size) and not (
            is_open and 0 < line.drop_from(entry.lines[-1]) < 1.5
        ):
            idle += 1
            continue
        is_open = is_open and _continues(entry, line, after_break=idle > 0)
        if is_open:
            entry.lines.append(line)
            idle = 0
    return entries


def _is_next(label: Label, number: int, index: int, lines: Sequence[Line]) -> bool:
    if label.number == number + 1:
        return True
    if not number < label.number <= number + 1 + _MAX_SKIPPED_NUMBERS:
        return False
    # A label was lost, unless the expected one is still to come.
    ahead = (label_of(line, label.style) for line in lines[index + 1 : index + 12])
    return not any(other and number < other.number <= label.number for other in ahead)


def _is_set_like(line: Line, label: Label, previous: Entry) -> bool:
    first, last = previous.lines[0], previous.lines[-1]
    is_near = line.page == last.page and 0 < line.drop_from(last) < 3
    if (
        len(line.text) > label.end
        and abs(line.size - first.size) > (0.25 if is_near else 0.13) * first.size
    ):
        return False
    # "12." can also be a page number that was wrapped onto an indented line.
    is_indented = (
        is_near
        and last is not first
        and abs(line.left - last.left) < 1
        and line.left > first.left + first.size
    )
    return not is_indented or label.style == "brackets"


def _has_size(line: Line, size: float) -> bool:
    return same_size(line.size, size) or any(
        same_size(word.font.size, size) and not word.raised for word in line.words[:3]
    )


def _continues(entry: Entry, line: Line, *, after_break: bool) -> bool:
    last = entry.lines[-1]
    if (
        len(entry.lines) >= _MAX_ENTRY_LINES
        or terms("back_matter", "appendix").are(line.text)
        or is_caption(line)
    ):
        return False
    step = line.drop_from(last)
    if line.page == last.page and step > -0.5 and line.left < last.right and not after_break:
        usual = last.drop_from(entry.lines[-2]) if len(entry.lines) > 1 else 0
        limit = (
            1.25 * usual
            if usual > 0.8
            else 1.7
            if entry.looks_cited and last.text.endswith(".")
            else 2.6
        )
        return step < max(limit, 1.45)
    return (
        not (entry.looks_cited and last.text.endswith(".") and _YEAR.search(last.text[-25:]))
        and line.font.bold <= last.font.bold
    )


def is_caption(line: Line) -> bool:
    label = terms("caption").after_label(line.text)
    return label is not None and re.match(r"[A-Z]?\.?\d|[IVX]+\b", label[1]) is not None


def split_unnumbered(lines: Sequence[Line]) -> list[Entry]:
    """Entries with keys such as "[Qui99]", or with no labels at all."""
    keyed = [label_of(line, "key") for line in lines]
    if keyed[0] and sum(map(bool, keyed)) > len(lines) / 8:
        starts = [
            bool(label) and not _is_wrapped(line, above)
            for label, line, above in zip(keyed, lines, [None, *lines], strict=False)
        ]
    else:
        keyed = [None] * len(lines)
        starts = (
            _starts_by_bullet(lines)
            or _starts_by_indent(lines)
            or _starts_by_gap(lines)
            or _starts_by_wording(lines)
        )
    entries: list[Entry] = []
    for line, starts_entry, label in zip(lines, starts, keyed, strict=True):
        if starts_entry or not entries:
            entries.append(Entry([], label))
        entries[-1].lines.append(line)
    return entries


def _is_wrapped(line: Line, above: Line | None) -> bool:
    return (
        above is not None
        and not _breaks_column(above, line)
        and line.left > above.left - 1
        and not (
            label_of(above, "key")
            and line.left < above.left + 3 * line.size
            and len(line.words) > 2
        )
        and not _ENTRY_END.search(above.text)
    ) or line.text.lower().startswith(("[online", "[accessed", "[cited", "[in "))


def _breaks_column(above: Line, line: Line) -> bool:
    return (
        line.page != above.page
        or line.baseline < above.baseline - above.size
        or line.left > above.right + 10 * line.size
    )


def _columns(lines: Sequence[Line]) -> list[list[Line]]:
    columns = [[lines[0]]]
    for above, line in pairwise(lines):
        if _breaks_column(above, line):
            columns.append([])
        columns[-1].append(line)
    return columns


def _starts_by_bullet(lines: Sequence[Line]) -> list[bool]:
    bullet = lines[0].text[0]
    starts = [line.text[0] == bullet for line in lines]
    return (
        starts
        if not bullet.isalnum() and bullet not in '“"„‘(' and sum(starts) > len(lines) / 6
        else []
    )


def _starts_by_indent(lines: Sequence[Line]) -> list[bool]:
    """Either the first line of each entry is indented, or all the others are."""
    indented: dict[Line, bool] = {}
    for column in _columns(lines):
        lefts = sorted(line.left for line in column)
        margin = lefts[len(lefts) // 12]
        flags = {line: line.left > margin + 0.45 * line.size for line in column}
        if any(flags.values()):
            indented |= flags
    count = sum(indented.values())
    if len(indented) < 0.4 * len(lines) or count < 0.12 * len(indented):
        return []
    rates = [
        sum(starts_like_entry(line) for line, flag in indented.items() if flag == side)
        / max(total, 1)
        for side, total in ((False, len(indented) - count), (True, count))
    ]
    starts_indented = rates[1] > rates[0] + 0.2
    worded = _starts_by_wording(lines)
    known = {round(line.left): flag for line, flag in indented.items()}
    starts = []
    for line, guess in zip(lines, worded, strict=True):
        flag = indented.get(line, known.get(round(line.left)))
        starts.append(guess if flag is None else flag == starts_indented)
    return starts


def _starts_by_gap(lines: Sequence[Line]) -> list[bool]:
    steps = [None if _breaks_column(a, b) else b.baseline - a.baseline for a, b in pairwise(lines)]
    counts = Counter(round(step) for step in steps if step and step > 0.7 * lines[0].size)
    tight = min((step for step, count in counts.items() if count > 0.1 * len(steps)), default=0)
    limit = tight + max(1.6, 0.13 * tight)
    if sum(step > limit for step in steps if step) < max(0.1 * len(steps), 1):
        return []
    worded = _starts_by_wording(lines)
    return [
        True,
        *(
            guess if step is None else step > limit
            for step, guess in zip(steps, worded[1:], strict=True)
        ),
    ]


def _starts_by_wording(lines: Sequence[Line]) -> list[bool]:
    width = sorted(line.width for line in lines)[len(lines) * 4 // 5]
    starts, has_year = [True], False
    for above, line in pairwise(lines):
        has_year = has_year or Entry([above]).looks_cited
        has_room = above.width + line.words[0].right - line.left + 2 * line.size < width
        has_ended = bool(_ENTRY_END.search(above.text)) and not re.search(
            r"\b[A-Z]\.$|\(\d{4}\w?\)\.?$", above.text
        )
        is_start = (has_year and starts_like_entry(line) and (has_ended or has_room)) or (
            has_room and has_ended and has_year and line.text[0].isupper()
        )
        starts.append(is_start)
        has_year = has_year and not is_start
    return starts
