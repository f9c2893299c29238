"""Cutting a page's lines into entries.

Each possible entry is scored by what it holds (a title, names and a venue, each once) and by the
boundaries that it would bridge; dynamic programming finds the best division. Boundaries that
look alike then vote, and the page is divided again: a list is consistent.
"""

from array import array
from collections import Counter
from collections.abc import Container, Hashable
from itertools import pairwise

from citation_styles.text.folding import fold
from extractor.pages.boundaries import Boundary, Structure
from extractor.pages.openings import opening_bylines, opening_venues
from extractor.pages.parts import Kind, Part
from extractor.pages.signs import Sign

_MAX_TEXT_LINES = 14
_MAX_LINES = 150
_HOPELESS = -7.0
_MAX_COST = 8.0
_WORDED = (Kind.TEXT, Kind.YEAR)
_LONGEST_BYLINE_WITH_VENUE = 12
_ROUNDS = 2
_BYLINE_WEIGHT = 3.0
_VOTE_WEIGHT = 2.5
# Lines that the markup binds this firmly are not parted for their wording.
_BOUND = -2.0
_RESTATED_WITHIN = 5
_MIN_RESTATED_CHARACTERS = 15
_COMPARED_CHARACTERS = 80


def mark_restatements(parts: list[Part]) -> None:
    """A card often names its title, and then gives the whole reference for copying."""
    first: Part | None = None
    title = ""
    for part in parts:
        if part.kind is not Kind.TEXT:
            continue
        if first and part.index - first.index > _RESTATED_WITHIN:
            first = None
        if first and _restates(part, first, title):
            for later in parts[first.index + 1 : part.index + 1]:
                later.restates = later is part or not (later.names and later.title)
        elif _is_bare_title(part) and not (
            first and first.line.box.heading > part.line.box.heading == 0
        ):
            first, title = part, fold(part.line.text)[:_COMPARED_CHARACTERS]


def _is_bare_title(part: Part) -> bool:
    if part.title is not Sign.SURE or len(part.line.text) < _MIN_RESTATED_CHARACTERS:
        return False
    if part.line.box.heading:
        return True
    is_plain = not (part.lead or part.dated or part.venue is Sign.SURE)
    return part.names is not Sign.SURE and (is_plain or bool(part.lead.strip("i")))


def _restates(part: Part, first: Part, title: str) -> bool:
    if not (part.names or (part.dated and not first.dated)):
        return False
    position = fold(part.line.text).find(title)
    return position > 0 or (position == 0 and part.lead != first.lead)


def segment(parts: list[Part], structure: Structure, headings: Container[Part]) -> list[list[Part]]:
    """Runs of `parts`, in order. Each of `headings` is a run of its own."""
    if not parts:
        return []
    boundaries = [structure.boundary(before, after) for before, after in pairwise(parts)]
    walls = [before in headings or after in headings for before, after in pairwise(parts)]
    for index in (*opening_bylines(parts, headings), *opening_venues(parts, headings)):
        if index:
            boundaries[index - 1] = boundaries[index - 1].plus(_BYLINE_WEIGHT)
        boundaries[index] = boundaries[index].plus(-_BYLINE_WEIGHT)
    weights = [boundary.weight for boundary in boundaries]
    tallies = [_Tally(part) for part in parts]
    cuts = _best_cuts(parts, tallies, weights, walls)
    for _ in range(_ROUNDS):
        votes = _votes(parts, boundaries, walls, cuts)
        weights = [
            weight + votes.get(markup, 0.0) + votes.get(content, 0.0) * (weight > _BOUND) / 2
            for weight, (markup, content) in boundaries
        ]
        earlier, cuts = cuts, _best_cuts(parts, tallies, weights, walls)
        if cuts == earlier:
            break
    return [parts[start:end] for start, end in pairwise(cuts)]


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


def _best_cuts(
    parts: list[Part], tallies: list["_Tally"], weights: list[float], walls: list[bool]
) -> list[int]:
    count = len(parts)
    best = [0.0] + [float("-inf")] * count
    origin = [0] * (count + 1)
    for start, tally in enumerate(tallies):
        costs, worths = tally.costs, tally.worths
        cost = costs[0]
        for length, end in enumerate(range(start + 1, min(start + _MAX_LINES, count) + 1), 1):
            score = best[start] + (worths[length - 1] - cost)
            if score > best[end]:
                best[end], origin[end] = score, start
            if end == count or walls[end - 1]:
                break
            if length == len(costs) and not tally.extend(parts[end]):
                break
            before, cost = cost, cost + weights[end - 1] + costs[length]
            # Bridging earns a bonus, which must not hide the cost of what was bridged earlier.
            if before - cost <= _HOPELESS or cost >= _MAX_COST:
                break
    cuts = [count]
    while cuts[-1]:
        cuts.append(origin[cuts[-1]])
    return cuts[::-1]


class _Tally:
    """What the possible entries that begin with one line hold.

    `costs[n]` is what its nth line adds and `worths[n]` what it is then worth. Neither depends
    on the boundaries, so all rounds share them.
    """

    def __init__(self, opener: Part) -> None:
        self.opener = opener
        self.first: Part | None = None
        self.last: Part | None = None
        self.titled: Part | None = None
        self.names = self.title = self.venue = Sign.NONE
        self.dated = self.has_prose = False
        self.lines = 0
        self.costs, self.worths = array("d"), array("d")
        self.extend(opener)

    def extend(self, part: Part) -> bool:
        """False if no entry can reach this far."""
        if part.kind not in _WORDED:
            self.has_prose = self.has_prose or part.kind is Kind.PROSE
            self.costs.append(0.5 * (part.kind is Kind.BOILERPLATE and part is not self.opener))
        elif self.lines < _MAX_TEXT_LINES:
            self.costs.append(self._cost_of(part))
            self._add(part)
        else:
            return False
        self.worths.append(self._worth())
        return True

    def _worth(self) -> float:
        if self.first is None:
            return -0.5
        if self.lines == 1 and self.first.line.box.heading and not self.dated:
            if self.names is Sign.SURE and len(self.first.people) > 1 and not self.title:
                return -2.0
            return -0.1 * min(self.first.words, 10)
        details = bool(self.names) + bool(self.venue)
        if self.titled:
            return (-0.3, 0.9 if self.dated else 0.5, 2.2 if self.dated else 1.8)[details]
        return ((-1.0, -0.4, 1.4) if self.title else (-1.0, -1.5, -0.5))[details]

    def _add(self, part: Part) -> None:
        self.lines += 1
        self.first, self.last = self.first or part, part
        self.titled = self.titled or (part if part.title is Sign.SURE else None)
        if part.names > self.names:
            self.names = part.names
        self.title = self.title or part.title
        self.venue = self.venue or part.venue
        self.dated = self.dated or part.dated

    def _cost_of(self, part: Part) -> float:
        if self.first is None:
            return _cost_of_opening(self.opener, part)
        if part.restates:
            return 0.0
        return self._cost_of_repeating(part, self.first, self.last or self.first)

    def _cost_of_repeating(self, part: Part, first: Part, last: Part) -> float:
        if last.line.box is part.line.box and part.line.box.heading and not last.dated:
            return 0.0
        if self._is_completed_by(part, last):
            return -0.3
        cost = 0.5 * (part.dated and self.dated)
        adds_venue = part.venue is Sign.SURE > self.venue and part.title is not Sign.SURE
        cost += 2.0 * bool(part.line.box.heading and self.titled and self.dated and not adds_venue)
        if part.names is Sign.SURE and self.names is Sign.SURE:
            is_continued = last.names and not last.title and not (part.title or last.dated)
            cost += 0.5 if is_continued else 1.5 if part.title or self.title else 0.0
        if part.title is Sign.SURE and self.titled:
            cost += 2.0 if part.line.box.heading or part.lead.strip("i") else 0.7
            # A stressed title behind an abstract begins another entry.
            cost += 2.0 * (self.has_prose and "b" in part.lead and not part.dated)
            cost += bool(part.names and part.venue)
        signs = (part.names, part.title, part.dated)
        if signs == (first.names, first.title, first.dated) and any(signs):
            cost += 1.5 if part.title and (part.lead == first.lead or part.names) else 0.3
        is_reference = part.names and part.dated and part.words > _LONGEST_BYLINE_WITH_VENUE
        return cost + bool(is_reference and first.line.box.heading and first.words < 5)

    def _is_completed_by(self, part: Part, last: Part) -> bool:
        """A dated line behind title and names is the venue, however much it reads like a title."""
        if not part.dated or not self.titled or part.names is Sign.SURE:
            return False
        if self.dated:
            # A card may show a date first, and give the year again with the venue.
            is_card = self.titled.line.box.heading and not part.line.box.heading
            return bool(is_card) and part.venue is Sign.SURE and self.venue is not Sign.SURE
        looks = [(item.lead, item.line.box.heading) for item in (part, self.titled)]
        return looks[0] != looks[1] or (
            bool(last.names) and last is not self.titled and not part.lead
        )


def _cost_of_opening(opener: Part, first_text: Part) -> float:
    """Venues, abstracts and buttons follow a title; a number or a linked picture may precede it."""
    if opener is first_text or opener.kind is Kind.MARKER:
        if first_text.title is Sign.SURE or first_text.kind is Kind.YEAR:
            return 0.0
        if first_text.has_coauthors:
            return 1.0
        return 0.8 if first_text.venue and not first_text.names else 0.0
    if opener.kind in (Kind.BUTTONS, Kind.NOTE):
        return 1.0
    return 2.0
