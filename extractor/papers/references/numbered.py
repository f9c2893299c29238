"""Cutting a list at labels that count up."""

from collections.abc import Sequence

from citation_styles.text.dates import YEAR
from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Line, same_size
from extractor.papers.references.entries import Label, ListedReference, is_caption, label_of

_MAX_SKIPPED_NUMBERS = 2
_MAX_ENTRY_LINES = 25
# A list may resume after a section of methods, but not much later.
_MAX_INTERRUPTION = 400


def split_numbered(lines: Sequence[Line], first: Label) -> list[ListedReference]:
    """The entries whose labels count up from `first`, which is that of `lines[0]`.

    Figures and footnotes between them are passed over.
    """
    entries = [ListedReference([lines[0]], first)]
    number, is_open, passed = first.number, True, 0
    for index in range(1, len(lines)):
        line, entry = lines[index], entries[-1]
        label = label_of(line, first.style)
        if label and _is_next(label, number, lines[index + 1 : index + 12]):
            is_resumed = passed < 12 or ListedReference(list(lines[index : index + 4])).looks_cited
            if is_resumed and _is_set_like(line, label, entry):
                entries.append(ListedReference([line], label))
                number, is_open, passed = label.number, True, 0
                continue
        if is_open and _could_belong(line, entry):
            is_open = _continues(entry, line, after_break=passed > 0)
            if is_open:
                entry.lines.append(line)
                passed = 0
                continue
        if (passed := passed + 1) > _MAX_INTERRUPTION:
            break
    return entries


def _is_next(label: Label, number: int, ahead: Sequence[Line]) -> bool:
    if label.number == number + 1:
        return True
    if not number < label.number <= number + 1 + _MAX_SKIPPED_NUMBERS:
        return False
    # A label was lost, unless the expected one is still to come.
    labels = (label_of(line, label.style) for line in ahead)
    return not any(other and number < other.number <= label.number for other in labels)


def _is_set_like(line: Line, label: Label, previous: ListedReference) -> bool:
    first, last = previous.lines[0], previous.lines[-1]
    is_near = line.page == last.page and 0 < line.drop_from(last) < 3
    tolerance = (0.25 if is_near else 0.13) * first.size
    if len(line.text) > label.end and abs(line.size - first.size) > tolerance:
        return False
    # "12." can also be a page number that was wrapped onto an indented line.
    is_indented = abs(line.left - last.left) < 1 and line.left > first.left + first.size
    return label.style == "brackets" or not (is_near and is_indented)


def _could_belong(line: Line, entry: ListedReference) -> bool:
    size = entry.lines[0].size
    sizes = [line.size, *(word.font.size for word in line.words[:3] if not word.raised)]
    return (
        any(same_size(size, other) for other in sizes) or 0 < line.drop_from(entry.lines[-1]) < 1.5
    )


def _continues(entry: ListedReference, line: Line, *, after_break: bool) -> bool:
    last = entry.lines[-1]
    is_heading = terms("back_matter", "appendix").are(line.text)
    if is_heading or is_caption(line) or len(entry.lines) >= _MAX_ENTRY_LINES:
        return False
    step, has_ended = line.drop_from(last), last.text.endswith(".") and entry.looks_cited
    if (
        after_break
        or line.page != last.page
        or step < -0.5
        or line.left > last.right + 5 * line.size
    ):
        return not (has_ended and YEAR.search(last.text[-25:])) and line.font.bold <= last.font.bold
    if len(entry.lines) > 1 and (usual := last.drop_from(entry.lines[-2])) > 0.8:
        return step < max(1.25 * usual, 1.45)
    return step < (1.7 if has_ended else 2.6)
