"""Numbered sections: headings of one type whose numbers count up."""

from itertools import pairwise

from extractor.papers.body.headings import Heading, Levelled
from extractor.papers.body.styles import grouped_by_style, prominence
from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Document

_MIN_SCORE = 3.5
# Numbered lines this close to each other are items of a list.
_LIST_DISTANCE = 4


def levels_by_number(headings: list[Heading], line_count: int, document: Document) -> Levelled:
    chains = [
        chain
        for scheme in ("arabic", "roman", "letter")
        for group in grouped_by_style(
            h for h in headings if h.scheme == scheme and len(h.path) == 1
        )
        if len(chain := _longest_chain(group)) > 1
    ]
    scored = [(_score(chain, headings, line_count, document), chain) for chain in chains]
    score, chain = max(scored, key=lambda pair: pair[0], default=(0.0, []))
    if score < _MIN_SCORE:
        return []
    chain = _with_gaps_filled(chain, headings)
    levels = ((heading, _level(heading, chain, document)) for heading in headings)
    return [(heading, level) for heading, level in levels if level]


def _level(heading: Heading, chain: list[Heading], document: Document) -> int:
    """0 for a line that is no heading of this paper."""
    parent = next((top for top in reversed(chain) if top.position <= heading.position), None)
    if heading is parent:
        return 1
    if not heading.number:
        # An introduction and a conclusion often go without a number.
        style = chain[len(chain) // 2].style
        if heading.is_run_in or not heading.style.is_like(style) or parent not in (None, chain[-1]):
            return 0
        is_chapter = parent is not None and style.font.size > 1.3 * document.body_font.size
        return int(heading.is_usual or is_chapter or terms("appendix").start(heading.title))
    if parent is None:
        return 0
    if heading.scheme == "arabic" and len(heading.path) > 1 and heading.path[0] == parent.path[0]:
        return len(heading.path)
    is_other_scheme = parent.scheme not in ("arabic", heading.scheme)
    return 2 if is_other_scheme and heading.is_set_off and not heading.is_run_in else 0


def _longest_chain(headings: list[Heading]) -> list[Heading]:
    """The most headings that count up, one number at most being skipped at a time."""
    best: dict[int, list[Heading]] = {}
    for heading in headings:
        number = heading.path[0]
        before = max((best.get(number - step, []) for step in (1, 2)), key=len)
        known = best.get(number, [])
        # Of two equal chains the later is right if the earlier is a list of what is to come.
        is_listed = len(known) > 1 and known[-1].position - known[-2].position < _LIST_DISTANCE
        if (before or number < 3) and (len(before) >= len(known) or is_listed):
            best[number] = [*before, heading]
    return max(best.values(), key=len, default=[])


def _score(
    chain: list[Heading], headings: list[Heading], line_count: int, document: Document
) -> float:
    first = chain[0]
    usual = sum(heading.is_usual for heading in chain)
    crowded = sum(b.position - a.position <= _LIST_DISTANCE for a, b in pairwise(chain))
    weight = prominence(first.style, document)
    is_footnote = (
        first.style.font.size < 0.85 * document.body_font.size and not first.style.is_upper
    )
    # Numbered subsections or experiments, under larger headings that have no numbers.
    unnumbered = (heading for heading in headings if heading.is_usual and not heading.number)
    rivals = sum(prominence(heading.style, document) > weight + 0.3 for heading in unnumbered)
    return (
        0.5 * min(len(chain), 6)
        + 3.0 * (chain[-1].position - first.position) / line_count
        + 1.5 * min(usual, 2)
        + min(weight, 2.5)
        - 4.0 * crowded / len(chain)
        - 1.5 * (not first.is_set_off)
        - 1.0 * (first.scheme == "letter")
        - 3.0 * is_footnote
        - 4.0 * (rivals > 1 and not usual)
    )


def _with_gaps_filled(chain: list[Heading], headings: list[Heading]) -> list[Heading]:
    """Papers formatted by hand set a heading or two in another type."""
    taken = {heading.path[0]: heading for heading in chain}
    for heading in headings:
        if heading.scheme == chain[0].scheme and len(heading.path) == 1:
            number = heading.path[0]
            if number not in taken and _fits(heading, taken.get(number - 1), taken.get(number + 1)):
                taken[number] = heading
    return [taken[number] for number in sorted(taken)]


def _fits(heading: Heading, before: Heading | None, after: Heading | None) -> bool:
    if not (neighbour := before or after):
        return False
    if (before and heading.position < before.position) or (
        after and heading.position > after.position
    ):
        return False
    font, usual = heading.style.font, neighbour.style.font
    is_similar = font.bold >= usual.bold and font.size > 0.9 * usual.size and not heading.is_run_in
    return heading.is_usual or (heading.is_set_off and (is_similar or bool(before and after)))
