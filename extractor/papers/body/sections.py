"""A paper's sections: by their numbers, the outline, the contents, or their type."""

from collections.abc import Sequence
from typing import NamedTuple

from extractor.papers.body.chains import levels_by_number
from extractor.papers.body.headings import Heading, Levelled, find_headings
from extractor.papers.body.outline import contents_of, is_outside_body, levels_by_outline
from extractor.papers.body.styles import levels_by_type
from extractor.papers.cue_phrases import terms
from extractor.papers.layout import Document, Line
from extractor.papers.paper import Section


class Sections(NamedTuple):
    sections: list[Section]
    confidence: float


def find_sections(lines: Sequence[Line], document: Document, title: str) -> Sections:
    """`lines` are those between the header and the references."""
    headings = list(find_headings(lines, document))
    numbered = levels_by_number(headings, len(lines), document)
    if sum(level == 1 and bool(heading.number) for heading, level in numbered) > 2:
        return Sections(_of_body(numbered), 0.95)
    for outline in (document.outline, [] if numbered else contents_of(document)):
        if listed := levels_by_outline(outline, headings, title):
            return Sections(_of_body(listed), 0.93)
    return Sections(_of_body(numbered or levels_by_type(headings, lines, document)), 0.75)


def _of_body(found: Levelled) -> list[Section]:
    """Without front matter, back matter and appendices, and what stands under them."""
    tops = [heading for heading, level in found if level == 1]
    sections: list[Section] = []
    is_inside = True
    for heading, level in found:
        if level == 1 and sections and terms("appendix").start(heading.title):
            break
        if level == 1:
            is_inside = _is_in_body(heading, tops, len(sections))
        if is_inside and (level == 1 or not is_outside_body(heading.title)):
            sections.append(Section(heading.number, heading.title, level))
    return sections


def _is_in_body(heading: Heading, tops: list[Heading], sections_before: int) -> bool:
    if terms("abstract", "summary").are(heading.title):
        # A "Summary" may close the body.
        return sections_before > 1 and not heading.title.lower().startswith("abstra")
    if not is_outside_body(heading.title):
        return True
    # "3 Notes" is a section like any other if "4 Results" follows.
    later = (top for top in tops if top.position > heading.position and top.number)
    return bool(heading.number) and not all(is_outside_body(top.title) for top in later)
