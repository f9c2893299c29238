"""The runs of lines that might be entries, each with the headings above it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from statistics import fmean

from extractor.pages.boundaries import Structure
from extractor.pages.cards import one_run_per_card
from extractor.pages.keywords import Keywords
from extractor.pages.links import leads_to_work
from extractor.pages.lists.hits import reference_parts
from extractor.pages.panels import panel_headings
from extractor.pages.parts import Kind, Part
from extractor.pages.sections import Heading, Outline, Topic, sure_headings
from extractor.pages.segmenting import mark_restatements, segment
from extractor.pages.signs import Sign

IN_PRINT = re.compile(
    r"\d ?\(\d{1,4}\)|\b(?:pp?|S|s|pages|[Vv]ol|No|С)\.? ?\d|\d{2,4}[-–]+\d{2,4}，"
    r"|\d\)?[:,] ?\d{1,5} ?[-–]+ ?\d{1,5}\b(?![./ :]\w)"
    r"|\b10\.\d{4,9}/|arXiv|ISBN|\bProc(?:\.|eedings)|Journal(?! [Cc]lub)|Transactions"
)
"""Volume, pages or an identifier: what a talk, a grant or a course does not have."""

_MIN_TITLE_WORDS = 3


class Strength(IntEnum):
    """How much of a reference a candidate shows."""

    NOTHING = 0
    TITLE = 1
    PARTIAL = 2
    FULL = 3


@dataclass(eq=False)
class Candidate:
    """`reference` holds those `parts` that make up the reference. The members of a list have the
    same `look`. `kind`, `taken` and `reason` are the verdict.
    """

    parts: list[Part]
    reference: list[Part]
    headings: Sequence[Heading]
    strength: Strength
    look: Hashable
    kind: str = ""
    taken: bool = False
    reason: str = ""

    @cached_property
    def text(self) -> str:
        return " ".join(part.line.text for part in self.reference)

    @property
    def opens_stressed(self) -> bool:
        """It begins with words in bold or in a link that are no names."""
        first = self.reference[0]
        return bool(first.lead.strip("i") or first.line.box.heading) and not (
            first.people and first.names is Sign.SURE
        )

    @property
    def is_dated(self) -> bool:
        return any(part.dated for part in self.reference) or any(
            heading.topic is Topic.YEAR for heading in self.headings
        )

    @cached_property
    def is_printed(self) -> bool:
        return bool(IN_PRINT.search(self.text))

    @property
    def has_names(self) -> bool:
        return any(part.names for part in self.reference)

    @property
    def names_a_venue(self) -> bool:
        return any(part.venue is Sign.SURE for part in self.reference) or self.is_printed

    @cached_property
    def looks_published(self) -> bool:
        has_title = any(
            part.title is Sign.SURE and part.names is not Sign.SURE for part in self.reference
        )
        is_full = self.strength is Strength.FULL and (self.names_a_venue or has_title)
        return ((is_full or self.is_printed) and self.is_dated) or self.links_to_work

    @cached_property
    def links_to_work(self) -> bool:
        return _links_to_work(self.parts)


def find_candidates(parts: list[Part], keywords: Keywords) -> list[Candidate]:
    mark_restatements(parts)
    structure = Structure(parts)
    content = _without_chrome(parts)
    headings = sure_headings(content, structure, keywords)
    panels = panel_headings(parts, keywords)
    runs = one_run_per_card(segment(content, structure, headings), headings)
    headings.update(_unknown_headings(runs))
    outline = Outline(keywords)
    candidates = []
    for run in runs:
        reference = reference_parts(run)
        for part in run:
            if part.index in panels and (not reference or part.index <= reference[0].index):
                outline.enter(panels[part.index], part.index)
        if heading := next((part for part in run if part in headings), None):
            outline.add(heading)
        elif reference:
            candidates.append(candidate_of(run, outline.at(reference[0].index)))
    return candidates


def candidate_of(parts: list[Part], headings: Sequence[Heading]) -> Candidate:
    reference = reference_parts(parts)
    box = reference[0].line.box
    look = (box.shape, box.parent and box.parent.shape, box.chrome)
    strength = _strength(parts, reference)
    if strength < Strength.PARTIAL and headings and headings[-1].topic is Topic.YEAR:
        # The year that it lacks stands above it, or in the cell before.
        is_signed = len(reference) > 2 and any(part.names is Sign.SURE for part in reference)
        is_cited = any(
            part.venue is Sign.SURE and (part.words > 6 or is_signed) for part in reference
        )
        strength = Strength.PARTIAL if is_cited else strength
    return Candidate(parts, reference, headings, strength, look)


def _without_chrome(parts: list[Part]) -> list[Part]:
    """Menus and footers go, unless a missing end tag has put the list inside one."""
    references = [part for part in parts if part.title and part.names and part.dated]
    trapped = [part for part in references if part.line.box.chrome]
    if len(trapped) >= 3 and 2 * len(trapped) > len(references):
        return parts
    return [part for part in parts if not part.line.box.chrome]


def _unknown_headings(runs: list[list[Part]]) -> Iterator[Part]:
    """Heading elements that joined no entry, unless they are set like the titles of entries."""
    alone: dict[Hashable, list[Part]] = defaultdict(list)
    joined: dict[Hashable, int] = defaultdict(int)
    for run in runs:
        texts = [part for part in run if part.kind in (Kind.TEXT, Kind.YEAR)]
        heads = [part for part in texts or run if part.line.box.heading and part.line.text]
        if not heads:
            continue
        look = (heads[0].line.box.heading, heads[0].line.box.shape)
        is_whole = _strength(run, texts) >= Strength.PARTIAL
        if is_whole:
            joined[look] += 1
        else:
            alone[look].append(heads[0])
    for shape, parts in alone.items():
        are_links = len(parts) > 1 and fmean(part.line.share("link") for part in parts) > 0.7
        are_long = fmean(part.words for part in parts) >= 5
        are_titles = joined[shape] > len(parts) or (are_links and are_long)
        yield from (part for part in parts if not are_titles or part.words < _MIN_TITLE_WORDS)


def _strength(parts: list[Part], reference: list[Part]) -> Strength:
    if not reference:
        return Strength.NOTHING
    title = max(part.title for part in reference)
    names = max(part.names for part in reference)
    venue = max(part.venue for part in reference)
    dated = any(part.dated for part in reference)
    if title and names is Sign.SURE and (dated or venue is Sign.SURE):
        return Strength.FULL
    if title is Sign.SURE and (names is Sign.SURE or dated):
        return Strength.PARTIAL
    if title and names is Sign.SURE and (len(reference) > 1 or reference[0].numbered):
        return Strength.PARTIAL
    if venue is Sign.SURE and reference[0].words > 5 and IN_PRINT.search(reference[-1].line.text):
        return Strength.PARTIAL
    is_long = sum(part.words for part in reference) > 7
    if dated and names is Sign.SURE and reference[0].words > 1:
        return Strength.PARTIAL
    if dated and (bool(title) + bool(names) + (venue is Sign.SURE) + is_long >= 2):
        return Strength.PARTIAL
    if title is Sign.SURE and _links_to_work(parts):
        return Strength.PARTIAL
    return Strength.TITLE if title else Strength.NOTHING


def _links_to_work(parts: list[Part]) -> bool:
    return any(
        leads_to_work(anchor.href)
        for part in parts
        if part.kind in (Kind.TEXT, Kind.BUTTONS)
        for anchor in part.line.anchors
    )
