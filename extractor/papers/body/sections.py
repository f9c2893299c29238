"""A paper's sections: the headings that agree with each other, by number, outline or type."""

from collections.abc import Sequence
from typing import NamedTuple

from extractor.papers.body.headings import Heading, Style, find_headings
from extractor.papers.body.outline import contents_of, is_outside_body, matched
from extractor.papers.layout import Document, Line
from extractor.papers.paper import Section
from extractor.papers.vocabulary import terms

_Levelled = list[tuple[Heading, int]]
_MIN_SECTION_LENGTH = 150


class Sections(NamedTuple):
    sections: list[Section]
    confidence: float


def find_sections(lines: Sequence[Line], document: Document, title: str) -> Sections:
    """`lines` are those between the header and the references."""
    headings = list(find_headings(lines, document))
    numbered = _by_number(headings, lines, document)
    chapters = sum(level == 1 and bool(heading.number) for heading, level in numbered)
    if chapters > 2:
        found, confidence = numbered, 0.95
    elif listed := matched(document.outline, headings, title) or matched(
        contents_of(document), headings, title
    ):
        found, confidence = listed, 0.93
    elif numbered:
        found, confidence = numbered, 0.75
    else:
        found, confidence = _by_type(headings, lines, document), 0.7
    sections = []
    for heading, level in found:
        if level == 1 and sections and terms("appendix").start(heading.title):
            break
        is_closing_summary = (
            len(sections) > 1
            and terms("abstract").are(heading.title)
            and (heading.number or not heading.title.lower().startswith("abstra"))
        )
        if is_closing_summary or (
            not is_outside_body(heading.title)
            and (sections or not terms("summary").are(heading.title))
        ):
            sections.append(Section(heading.number, heading.title, level))
    return Sections(sections, confidence)


def _is_main(heading: Heading) -> bool:
    return terms("introduction", "main_heading").are(heading.title)


def _prominence(style: Style, document: Document) -> float:
    font, body = style.font, document.body_font
    return (
        min(6 * (font.size / body.size - 1), 5)
        + font.bold
        + 1.2 * style.is_upper
        - 0.4 * font.italic
        + 0.3 * (font.name != body.name)
    )


def _styles(headings: Sequence[Heading]) -> list[list[Heading]]:
    groups: list[list[Heading]] = []
    for heading in headings:
        group = next((group for group in groups if group[0].style.is_like(heading.style)), None)
        if group is None:
            groups.append(group := [])
        group.append(heading)
    return groups


def _by_number(headings: list[Heading], lines: Sequence[Line], document: Document) -> _Levelled:
    chains = [
        _longest_chain(group)
        for scheme in ("arabic", "roman", "letter")
        for group in _styles([h for h in headings if h.scheme == scheme and len(h.path) == 1])
    ]
    scored = [
        (_chain_score(chain, headings, lines, document), chain)
        for chain in chains
        if len(chain) > 1
    ]
    score, chain = max(scored, key=lambda pair: pair[0], default=(0.0, []))
    if score < 3.5:
        return []
    chain = _with_gaps_filled(chain, headings)
    style = chain[len(chain) // 2].style
    found = [(heading, 1) for heading in chain]
    for heading in headings:
        parent = next((top for top in reversed(chain) if top.position <= heading.position), None)
        if heading is parent:
            continue
        if not heading.number:
            is_at_end = parent is None or parent is chain[-1]
            if (
                heading.style.is_like(style)
                and is_at_end
                and not heading.is_run_in
                and (
                    _is_main(heading)
                    or terms("appendix").start(heading.title)
                    or (parent and style.font.size > 1.3 * document.body_font.size)
                )
            ):
                found.append((heading, 1))
        elif (
            parent
            and len(heading.path) > 1
            and heading.path[0] == parent.path[0]
            and heading.scheme == "arabic"
        ):
            found.append((heading, len(heading.path)))
        elif (
            parent
            and parent.scheme != "arabic"
            and heading.scheme != parent.scheme
            and heading.is_set_off
            and not heading.is_run_in
        ):
            found.append((heading, 2))
    return sorted(found, key=lambda pair: pair[0].position)


def _longest_chain(headings: list[Heading]) -> list[Heading]:
    """The most headings that count up, one number at most being skipped at a time."""
    best: dict[int, list[Heading]] = {}
    for heading in headings:
        number = heading.path[0]
        before = max((best.get(number - step, []) for step in (1, 2)), key=len)
        # Of two equal chains the later is right if the earlier is a list of what is to come.
        is_listed = (
            number in best
            and len(best[number]) > 1
            and best[number][-1].position - best[number][-2].position < 4
        )
        is_longer = len(before) + 1 > len(best.get(number, []))
        if (before or number < 3) and (is_longer or is_listed):
            best[number] = [*before, heading]
    return max(best.values(), key=len, default=[])


def _chain_score(
    chain: list[Heading], headings: list[Heading], lines: Sequence[Line], document: Document
) -> float:
    spread = (chain[-1].position - chain[0].position) / len(lines)
    crowded = sum(
        b.position - a.position < 5 for a, b in zip(chain, chain[1:], strict=False)
    ) / len(chain)
    score = (
        min(len(chain), 6) * 0.5
        + 3 * spread
        - 4 * crowded
        + min(sum(map(_is_main, chain)), 2) * 1.5
    )
    score += min(_prominence(chain[0].style, document), 2.5) - 1.5 * (not chain[0].is_set_off)
    score -= 3 * (
        chain[0].style.font.size < 0.85 * document.body_font.size and not chain[0].style.is_upper
    )
    score -= chain[0].scheme == "letter"
    # Numbered subsections or experiments, under larger headings that have no numbers.
    rivals = [
        h
        for h in headings
        if not h.number
        and _is_main(h)
        and _prominence(h.style, document) > _prominence(chain[0].style, document) + 0.3
    ]
    return score - 4 * (len(rivals) > 1 and not any(map(_is_main, chain)))


def _with_gaps_filled(chain: list[Heading], headings: list[Heading]) -> list[Heading]:
    """Papers formatted by hand set a heading or two in another type."""
    taken = {heading.path[0]: heading for heading in chain}
    for heading in headings:
        if (
            heading.scheme != chain[0].scheme
            or len(heading.path) != 1
            or (number := heading.path[0]) in taken
        ):
            continue
        before, after = taken.get(number - 1), taken.get(number + 1)
        is_between = (
            (before or after)
            and (not before or before.position < heading.position)
            and (not after or heading.position < after.position)
        )
        font, usual = heading.style.font, chain[0].style.font
        is_similar = (
            heading.is_set_off
            and font.bold >= usual.bold
            and font.size > 0.9 * usual.size
            and not heading.is_run_in
        )
        if is_between and (
            is_similar or _is_main(heading) or (before and after and heading.is_set_off)
        ):
            taken[number] = heading
    return [taken[number] for number in sorted(taken)]


def _by_type(headings: list[Heading], lines: Sequence[Line], document: Document) -> _Levelled:
    """The top level is the type of the usual headings, or else the most prominent one."""
    opening = [
        h for h in headings if (h.is_set_off or _is_main(h)) and _opens_text(h, lines, document)
    ]
    groups = [
        group
        for is_run_in in (False, True)
        for whole in _styles([h for h in opening if h.is_run_in == is_run_in])
        for group in _by_alignment(whole, lines)
    ]

    def rank(group: list[Heading]) -> float:
        titles = {heading.title.lower() for heading in group}
        main = len({heading.title.lower() for heading in group if _is_main(heading)})
        spread = (group[-1].position - group[0].position) / len(lines)
        score = (
            _prominence(group[0].style, document)
            + 1.2 * min(main, 3)
            + 2 * min(spread, 0.5)
            - 2.5 * group[0].is_run_in
        )
        return (
            score
            + 0.8 * _is_centred(group[0], lines)
            + any(is_outside_body(h.title) for h in group)
            - 4 * (len(titles) < 2)
        )

    groups.sort(key=rank, reverse=True)
    if (
        not groups
        or rank(groups[0]) < 1.2
        or (groups[0][0].is_run_in and not any(map(_is_main, groups[0])))
    ):
        return []
    first = groups[0][0].position
    lower = [
        g
        for g in groups[1:]
        if len(g) > 1 and not g[0].is_run_in and rank(g) > 0 and g[0].position > first
    ]
    lower.sort(key=lambda group: -_prominence(group[0].style, document))
    found = [(h, level) for level, group in enumerate([groups[0], *lower[:2]], 1) for h in group]
    return sorted(found, key=lambda pair: pair[0].position)


def _by_alignment(group: list[Heading], lines: Sequence[Line]) -> list[list[Heading]]:
    """APA style sets two levels in one type: the first centred, the second flush left."""
    centred = [heading for heading in group if _is_centred(heading, lines)]
    flush = [heading for heading in group if heading not in centred]
    return [centred, flush] if len(centred) > 1 and len(flush) > 1 else [group]


def _is_centred(heading: Heading, lines: Sequence[Line]) -> bool:
    line = heading.line
    near = [
        n
        for n in lines[max(heading.position - 4, 0) : heading.position + 8]
        if n.page == line.page and n.overlaps(line)
    ]
    left, right = min(n.left for n in near), max(n.right for n in near)
    return (
        line.left > left + 0.4 * line.size
        and abs(line.middle - (left + right) / 2) < 1.5 * line.size
    )


def _opens_text(heading: Heading, lines: Sequence[Line], document: Document) -> bool:
    """Running text follows a heading, but not the labels in a figure or a table."""
    following = lines[heading.position + 1 : heading.position + 8]
    size = document.body_font.size
    prose = [
        line
        for line in following
        if 0.72 * size < line.size < 1.15 * size
        and len(line.text) > 18
        and len(line.cells(1.5)) == 1
    ]
    return len(heading.line.cells(2.5)) < 2 + bool(heading.number) and len(prose) >= min(
        3, len(following) - 1
    )
