"""From a document's layout to what it says."""

from collections.abc import Set

from citation_styles.text.language import language_by_words
from extractor.papers.body.sections import find_sections
from extractor.papers.header.front import Front, read_header
from extractor.papers.kinds import kind_by_content, kind_by_form
from extractor.papers.layout import Document, Line
from extractor.papers.listings import find_hits
from extractor.papers.options import PaperOptions
from extractor.papers.paper import Kind, Paper
from extractor.papers.passage import Passage, compounds_in, paragraphs_of
from extractor.papers.references.anchors import find_anchors
from extractor.papers.references.locating import ReferenceList, find_references
from extractor.papers.references.records import parse_entries

_LANGUAGE_SAMPLE_LINES = 500


def analyse(document: Document, options: PaperOptions) -> Paper:
    paper = Paper(page_count=document.page_count, warnings=document.warnings)
    lines = document.lines
    compounds = compounds_in(lines)
    verdict = kind_by_form(document)
    is_list = verdict is not None and verdict.kind in (Kind.CV, Kind.PUBLICATION_LIST)
    listing = (
        ReferenceList([], [], 0.0) if options.header_only or is_list else find_references(document)
    )
    listed = listing.lines
    unlisted = [line for line in lines if line not in listed] or lines
    sample = unlisted[:: len(unlisted) // _LANGUAGE_SAMPLE_LINES + 1]
    if language := language_by_words(" ".join(line.text for line in sample)):
        paper.language, paper.confidence["language"] = language, 0.95
    front = read_header(paper, document, listed, compounds)
    if document.declared:
        _take_declared(paper, document.declared)
    if not options.header_only:
        _read_body(paper, document, _body_lines(unlisted, front), listing, compounds)
        paper.hits = find_hits(document, compounds) if is_list else []
        paper.text = _plain_text(document, compounds)
    verdict = verdict or kind_by_content(paper, document, is_thesis=bool(front and front.is_thesis))
    paper.kind, paper.confidence["is_paper"] = verdict
    paper.confidence = {name: round(value, 2) for name, value in paper.confidence.items()}
    return paper


def _take_declared(paper: Paper, declared: Paper) -> None:
    """What a publisher declares outranks what the layout suggests."""
    printed = {author.family: author for author in paper.authors}
    for author in declared.authors:
        if found := printed.get(author.family):
            author.email = author.email or found.email
            author.affiliations = author.affiliations or found.affiliations
    for name in ("title", "authors", "keywords", "doi", "venue", "year"):
        if value := getattr(declared, name):
            setattr(paper, name, value)
            paper.confidence[name] = 0.99
    if any(author.email for author in declared.authors):
        paper.confidence.setdefault("emails", 0.99)
    if any(author.affiliations for author in declared.authors):
        paper.confidence.setdefault("affiliations", 0.99)


def _body_lines(lines: list[Line], front: Front | None) -> list[Line]:
    if front is None:
        return lines
    words = {id(word) for cell in front.cells for word in cell.words}
    return [line for line in lines if line.page >= front.page and id(line.words[0]) not in words]


def _read_body(
    paper: Paper, document: Document, lines: list[Line], listing: ReferenceList, compounds: Set[str]
) -> None:
    end = (
        lines.index(listing.headings[-1]) + 1
        if listing.headings and listing.headings[-1] in lines
        else len(lines)
    )
    # A list in the first third is a chapter's, or an abstract's.
    main = lines[:end] if end > len(lines) / 5 else lines
    sections = find_sections(main, document, paper.title)
    if sections.sections:
        paper.sections, paper.confidence["sections"] = sections
    if listing.entries:
        paper.references = parse_entries(listing.entries, document.pages, compounds)
        paper.confidence["references"] = listing.confidence
        paper.anchors = find_anchors(Passage(lines, compounds), paper.references, document)
    for anchor in paper.anchors:
        contexts = paper.references[anchor.reference].custom["contexts"]
        if anchor.sentence not in contexts:
            contexts.append(anchor.sentence)


def _plain_text(document: Document, compounds: Set[str]) -> str:
    """One paragraph a line."""
    paragraphs = paragraphs_of(document.lines, document.leading)
    return "".join(f"{Passage(lines, compounds).text}\n" for lines in paragraphs)
