"""Cutting a page's lines into entries.

Each possible entry is scored by what it holds (a title, names and a venue, each once) and by the
boundaries that it would bridge; dynamic programming finds the best division. Boundaries that
look alike then vote, and the page is divided again: a list is consistent.
"""

from collections import Counter
from collections.abc import Container, Hashable
from itertools import pairwise

from citation_styles.folding import fold
from extractor.pages.boundaries import Boundary, Structure
from extractor.pages.parts import Kind, Part, Sign

_MAX_TEXT_LINES = 14
_MAX_LINES = 150
_HOPELESS = -7.0
_VOTE_WEIGHT = 2.5
_RESTATED_WITHIN = 5
_MIN_RESTATED_CHARACTERS = 15
_COMPARED_CHARACTERS = 80


def mark_restatements(parts: list[Part]) -> None:
    """A card often names its title, and then gives the whole reference for copying."""
    titles: list[tuple[Part, str]] = []
    for part in parts:
        if part.kind is not Kind.TEXT:
            continue
        titles = [pair for pair in titles if part.index - pair[0].index <= _RESTATED_WITHIN]
        is_bare_title = part.title and not part.names and (part.lead or not part.dated)
        if not (titles or is_bare_title):
            continue
        text = fold(part.line.text)
        part.restates = bool(part.dated or part.names) and any(
            text.find(title) > 0 or (text.startswith(title) and part.lead != first.lead)
            for first, title in titles
            if part.names or not first.dated
        )
        is_journal = part.title is Sign.WEAK or (part.venue is Sign.SURE and not part.lead)
        if (
            is_bare_title
            and not is_journal
            and len(text) >= _MIN_RESTATED_CHARACTERS
            and part.lead != "i"
        ):
            titles = [(part, text[:_COMPARED_CHARACTERS])]


def segment(parts: list[Part], structure: Structure, headings: Container[Part]) -> list[list[Part]]:
    """Runs of `parts`, in order. Each of `headings` is a run of its own."""
    if not parts:
        return []
    boundaries = [structure.boundary(before, after) for before, after in pairwise(parts)]
    walls = [before in headings or after in headings for before, after in pairwise(parts)]
    weights = [boundary.weight for boundary in boundaries]
    cuts = _best_cuts(parts, weights, walls)
    votes = _votes(parts, boundaries, walls, cuts)
    weights = [
        weight + votes.get(markup, 0.0) + votes.get(content, 0.0) / 2
        for weight, (markup, content) in boundaries
    ]
    return [parts[start:end] for start, end in pairwise(_best_cuts(parts, weights, walls))]


def _votes(
    parts: list[Part], boundaries: list[Boundary], walls: list[bool], cuts: list[int]
) -> dict[Hashable, float]:
    cut, bridged = Counter[Hashable](), Counter[Hashable]()
    for start, end in pairwise(cuts):
        if not any(part.title for part in parts[start:end]):
            continue
        if start and not walls[start - 1]:
            cut.update(boundaries[start - 1].signatures)
        for boundary in boundaries[start : end - 1]:
            bridged.update(boundary.signatures)
    return {
        signature: _VOTE_WEIGHT * (cut[signature] - bridged[signature]) / (total + 3)
        for signature, total in (cut + bridged).items()
    }


def _best_cuts(parts: list[Part], weights: list[float], walls: list[bool]) -> list[int]:
    count = len(parts)
    best = [0.0] + [float("-inf")] * count
    origin = [0] * (count + 1)
    for start in range(count):
        entry = _Tally(parts[start])
        for end in range(start + 1, min(start + _MAX_LINES, count) + 1):
            score = best[start] + entry.score()
            if score > best[end]:
                best[end], origin[end] = score, start
            if end == count or walls[end - 1] or not entry.extend(parts[end], weights[end - 1]):
                break
    cuts = [count]
    while cuts[-1]:
        cuts.append(origin[cuts[-1]])
    return cuts[::-1]


class _Tally:
    """What a possible entry holds so far."""

    __slots__ = ("cost", "dated", "first", "last", "lines", "names", "opener", "title", "venue")

    def __init__(self, opener: Part) -> None:
        self.opener = opener
        self.first: Part | None = None
        self.last: Part | None = None
        self.names = self.title = self.venue = Sign.NONE
        self.dated = False
        self.lines = 0
        self.cost = 0.0
        self._add(opener)

    def extend(self, part: Part, boundary_weight: float) -> bool:
        """False if no entry can reach this far."""
        before = self.cost
        # Bridging earns a bonus, which must not hide the cost of what was bridged earlier.
        self.cost += boundary_weight
        self._add(part)
        return self.lines <= _MAX_TEXT_LINES and before - self.cost > _HOPELESS and self.cost < 8

    def score(self) -> float:
        if self.first is None:
            return -0.5 - self.cost
        if self.lines == 1 and self.first.line.box.heading and not self.dated:
            return -0.1 * min(self.first.words, 10) - self.cost
        details = bool(self.names) + bool(self.venue)
        if self.title is Sign.SURE:
            worth = (-0.3, 1.0, 2.0)[details]
        elif self.title:
            worth = (-1.0, -0.2, 1.2)[details]
        else:
            worth = (-1.0, -1.5, -0.5)[details]
        return worth - self.cost

    def _add(self, part: Part) -> None:
        if part.kind not in (Kind.TEXT, Kind.YEAR):
            if part.kind is Kind.BOILERPLATE and part is not self.opener:
                self.cost += 0.5
            return
        if self.first is None:
            self.first = part
            self.cost += _cost_of_opening(self.opener, part)
        elif not part.restates:
            self.cost += self._cost_of_repeating(part, self.first)
        self.lines += 1
        self.last = part
        self.names = max(self.names, part.names)
        self.title = max(self.title, part.title)
        self.venue = max(self.venue, part.venue)
        self.dated = self.dated or part.dated

    def _cost_of_repeating(self, part: Part, first: Part) -> float:
        cost = 0.0
        if part.names is Sign.SURE and self.names is Sign.SURE:
            continued = self.last and self.last.names and not self.title
            cost += 0.0 if continued else 1.5
        last = self.last or first
        if last.line.box is part.line.box and part.line.box.heading and not last.dated:
            return cost
        if part.title is Sign.SURE and self.title is Sign.SURE:
            stands_out = part.line.box.heading or part.lead.strip("i")
            cost += 2.0 if stands_out else 0.7
        if part.dated and self.dated:
            cost += 0.5
        signs = (part.names, part.title, part.dated)
        if signs == (first.names, first.title, first.dated) and any(signs):
            cost += 1.5 if part.title and (part.lead == first.lead or part.names) else 0.3
        if part.names and part.title is Sign.SURE and part.venue and self.title:
            cost += 1.0
        return cost


def _cost_of_opening(opener: Part, first_text: Part) -> float:
    """Abstracts and buttons follow their entry; a number or a linked picture may precede it."""
    if opener is first_text or opener.kind is Kind.MARKER:
        return 0.0
    if opener.kind in (Kind.BUTTONS, Kind.NOTE):
        return 1.0
    return 2.0
