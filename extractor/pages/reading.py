"""From lines to hits: the steps that a web page and a document's publication list share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citation_styles import Name, Record, Span
from extractor.pages.candidates import Candidate, find_candidates
from extractor.pages.comparing import read_parts
from extractor.pages.dom.lines import Anchor, Box, Line
from extractor.pages.hit import Hit, Link
from extractor.pages.identity import find_owner, page_headings
from extractor.pages.judging import Judge
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.links import Resolver
from extractor.pages.lists.hits import abstract_of, build_hit
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions
from extractor.pages.sections import Heading, Topic


class TextLine(NamedTuple):
    """A paragraph of a document. `heading_level` counts from 1, and is 0 for other text."""

    text: str
    spans: Sequence[Span] = ()
    links: Sequence[Link] = ()
    heading_level: int = 0


def hits_from_entries(
    entries: Iterable[TextLine], title: str = "", options: PageOptions = DEFAULT_OPTIONS
) -> list[Hit]:
    """The hits of a publication list or CV that is no web page."""
    keywords = load_keywords(options.keyword_files)
    lines = _as_lines([entry for entry in entries if entry.text.strip()])
    page = page_headings(title, "", lines, keywords)
    owner = find_owner(title, "", lines, keywords)
    candidates = find_candidates(read_parts(lines, keywords), keywords)
    Judge(keywords, page, owner).judge(candidates)
    return [
        hit_of(candidate, page, owner, str, keywords)
        for candidate in candidates
        if is_wanted(candidate, options)
    ]


def is_wanted(candidate: Candidate, options: PageOptions) -> bool:
    return candidate.taken and options.wants(candidate.kind)


def hit_of(
    candidate: Candidate,
    page: Sequence[Heading],
    owner: Name | None,
    resolve: Resolver,
    keywords: Keywords,
) -> Hit:
    hit = build_hit(candidate.parts, resolve, keywords)
    above = [heading for heading in page if heading.topic in (Topic.PUBLICATIONS, Topic.WORKS)]
    hit.headings = list(dict.fromkeys(heading.text for heading in (*above, *candidate.headings)))
    hit.owner, hit.kind = owner, candidate.kind
    if abstract := abstract_of(candidate.parts):
        hit.declared = Record(abstract=abstract)
    return hit


def _as_lines(entries: list[TextLine]) -> list[Line]:
    root = Box("body", end=len(entries))
    lines = []
    for index, (text, spans, links, level) in enumerate(entries):
        tag = f"h{level}" if level else "p"
        box = Box(tag, tag, parent=root, first=index, end=index + 1, heading=min(level, 6))
        root.children.append(box)
        anchors = []
        for url, label in links:
            start = text.find(label) if label and label in text else len(text)
            anchors.append(Anchor(start, min(start + len(label), len(text)), url, label))
        emphasis = [span for span in spans if span.kind != "break"]
        lines.append(Line(text, box, spans=emphasis, anchors=sorted(anchors)))
    return lines
