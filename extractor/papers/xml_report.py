"""A paper in the XML of clanky2meta, with a `credibility` from 0 to 100 on each finding."""

import re

from lxml import etree

from citation_styles import Record
from extractor.papers.paper import Author, Paper

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_xml(paper: Paper, file_name: str) -> bytes:
    output = etree.Element("output")
    _add(output, "file", file_name)
    if paper.error:
        _add(output, "error", paper.error)
    else:
        _add_publication(etree.SubElement(output, "publication"), paper)
    return etree.tostring(output, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _add_publication(publication: etree._Element, paper: Paper) -> None:
    confidence = paper.confidence
    _add(publication, "title", paper.title, confidence.get("title"))
    for author in paper.authors:
        _add_author(_group(publication, "author", confidence.get("authors")), author, confidence)
    _add(publication, "abstract", paper.abstract, confidence.get("abstract"))
    if paper.keywords:
        keywords = _group(publication, "keyword")
        for keyword in paper.keywords:
            _add(keywords, "keyword", keyword, confidence.get("keywords"))
    for section in paper.sections:
        chapter = _group(publication, "chapter", confidence.get("sections"))
        _add(chapter, "number", section.number)
        _add(chapter, "name", section.title)
    for reference in paper.references:
        _add_citation(publication, reference, confidence.get("references"))


def _add_author(element: etree._Element, author: Author, confidence: dict[str, float]) -> None:
    _add(element, "full_name", str(author.name))
    _add(element, "first_name", author.first)
    _add(element, "middle_name", author.middle)
    _add(element, "last_name", author.family)
    _add(element, "email", author.email, confidence.get("emails"))
    for affiliation in author.affiliations:
        _add(element, "location", affiliation, confidence.get("affiliations"))


def _add_citation(parent: etree._Element, reference: Record, confidence: float | None) -> None:
    def credibility(field: str) -> float:
        return reference.field_confidence.get(field, reference.confidence)

    citation = _group(parent, "citation", confidence)
    for sentence in reference.custom.get("contexts", ()):
        _add(citation, "content", sentence, confidence)
    label = reference.custom.get("label")
    _add(
        citation, "reference", f"[{label}] {reference.raw}" if label else reference.raw, confidence
    )
    _add(citation, "cited_publication_title", reference.title, credibility("title"))
    _add(citation, "cited_publication_date", str(reference.year or ""), credibility("year"))
    if reference.authors:
        names = _group(citation, "name", credibility("authors"))
        for name in reference.authors:
            _add(names, "name", str(name))


def _group(parent: etree._Element, tag: str, confidence: float | None = None) -> etree._Element:
    element = etree.SubElement(parent, tag)
    if confidence is not None:
        element.set("credibility", str(round(100 * confidence)))
    return element


def _add(parent: etree._Element, tag: str, text: str, confidence: float | None = None) -> None:
    if text:
        _group(parent, tag, confidence).text = _NOT_IN_XML.sub("\ufffd", text)
