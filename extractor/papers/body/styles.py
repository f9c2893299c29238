"""Headings grouped by their type, and the levels that type alone suggests."""

from collections.abc import Iterable, Sequence

from extractor.papers.body.headings import Heading, Levelled, Style
from extractor.papers.body.outline import is_outside_body
from extractor.papers.layout import Document, Line

_MIN_RANK = 1.2
_MAX_LEVELS = 3


def prominence(style: Style, document: Document) -> float:
    font, body = style.font, document.body_font
    shape = font.bold + 1.2 * style.is_upper - 0.4 * font.italic + 0.3 * (font.name != body.name)
    return min(6 * (font.size / body.size - 1), 5) + shape


def grouped_by_style(headings: Iterable[Heading]) -> list[list[Heading]]:
    groups: list[list[Heading]] = []
    for heading in headings:
        group = next((group for group in groups if group[0].style.is_like(heading.style)), None)
        if group is None:
            groups.append(group := [])
        group.append(heading)
    return groups


def levels_by_type(headings: list[Heading], lines: Sequence[Line], document: Document) -> Levelled:
    """The top level is the type of the usual headings, or else the most prominent one."""
    likely = [
        h for h in headings if (h.is_set_off or h.is_usual) and _opens_text(h, lines, document)
    ]
    groups = [
        group
        for is_run_in in (False, True)
        for whole in grouped_by_style(h for h in likely if h.is_run_in == is_run_in)
        for group in _by_alignment(whole, lines)
    ]
    ranked = sorted(((_rank(g, lines, document), g) for g in groups), key=lambda pair: -pair[0])
    if not ranked:
        return []
    rank, top = ranked[0]
    if rank < _MIN_RANK or (top[0].is_run_in and not any(heading.is_usual for heading in top)):
        return []
    lower = [
        group
        for rank, group in ranked[1:]
        if rank > 0
        and len(group) > 1
        and not group[0].is_run_in
        and group[0].position > top[0].position
    ]
    lower.sort(key=lambda group: -prominence(group[0].style, document))
    levels = enumerate([top, *lower][:_MAX_LEVELS], 1)
    found = [(heading, level) for level, group in levels for heading in group]
    return sorted(found, key=lambda pair: pair[0].position)


def _rank(group: list[Heading], lines: Sequence[Line], document: Document) -> float:
    first = group[0]
    usual = {heading.title.lower() for heading in group if heading.is_usual}
    spread = (group[-1].position - first.position) / len(lines)
    return (
        prominence(first.style, document)
        + 1.2 * min(len(usual), 3)
        + 2.0 * min(spread, 0.5)
        + 0.8 * _is_centred(first, lines)
        + 1.0 * any(is_outside_body(heading.title) for heading in group)
        - 2.5 * first.is_run_in
        - 6.0 * (len({heading.title.lower() for heading in group}) < 2)
    )


def _by_alignment(group: list[Heading], lines: Sequence[Line]) -> list[list[Heading]]:
    """APA style sets two levels in one type: the first centred, the second flush left."""
    centred = [heading for heading in group if _is_centred(heading, lines)]
    flush = [heading for heading in group if heading not in centred]
    return [centred, flush] if len(centred) > 1 and len(flush) > 1 else [group]


def _is_centred(heading: Heading, lines: Sequence[Line]) -> bool:
    line = heading.line
    around = lines[max(heading.position - 4, 0) : heading.position + 8]
    column = [
        line,
        *(other for other in around if other.page == line.page and other.overlaps(line)),
    ]
    left, right = min(other.left for other in column), max(other.right for other in column)
    is_in_middle = abs(line.middle - (left + right) / 2) < 1.5 * line.size
    return is_in_middle and line.left > left + 0.4 * line.size


def _opens_text(heading: Heading, lines: Sequence[Line], document: Document) -> bool:
    """Running text follows a heading, but not the labels in a figure or a table."""
    if len(heading.line.cells(2.5)) > 1 + bool(heading.number):
        return False
    following = lines[heading.position + 1 : heading.position + 8]
    size = document.body_font.size
    text = [
        line for line in following if 0.72 * size < line.size < 1.15 * size and len(line.text) > 18
    ]
    return sum(len(line.cells(1.5)) == 1 for line in text) >= min(3, len(following) - 1)
