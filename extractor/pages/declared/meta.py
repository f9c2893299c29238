"""The work that a landing page describes in its meta tags: Highwire, EPrints or Dublin Core."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser

from citation_styles import Record
from citation_styles.formats.type_names import csl_type
from citation_styles.text.identifiers import DOI_START
from extractor.pages.declared.fields import Values, record_from

_PREFIXES = {"bepress_citation_": "citation_", "dcterms.": "dc.", "dc:": "dc.", "dcterms:": "dc."}
_SOURCES = {
    "title": ("citation_title", "eprints.title", "dc.title"),
    "authors": (
        *("citation_author", "citation_authors", "eprints.creators_name"),
        *("dc.creator", "dc.creator.personalname", "dc.contributor.author"),
    ),
    "editors": ("citation_editor", "eprints.editors_name"),
    "date": (
        *("citation_publication_date", "citation_date", "citation_year", "citation_cover_date"),
        *("eprints.date", "dc.issued", "dc.date.issued", "dc.date", "citation_online_date"),
    ),
    "container": (
        *("citation_journal_title", "citation_conference_title", "citation_conference"),
        *("citation_inbook_title", "citation_book_title", "eprints.publication"),
        *("eprints.book_title", "prism.publicationname"),
    ),
    "series": ("citation_series_title",),
    "volume": ("citation_volume", "eprints.volume", "prism.volume"),
    "issue": ("citation_issue", "eprints.number", "prism.number"),
    "number": ("citation_technical_report_number",),
    "pages": ("eprints.pagerange",),
    "first_page": ("citation_firstpage", "prism.startingpage"),
    "last_page": ("citation_lastpage", "prism.endingpage"),
    "publisher": ("citation_publisher", "eprints.publisher", "dc.publisher"),
    "institution": ("citation_dissertation_institution", "citation_technical_report_institution"),
    "doi": ("citation_doi", "dc.identifier.doi", "prism.doi"),
    "arxiv": ("citation_arxiv_id",),
    "pmid": ("citation_pmid",),
    "isbn": ("citation_isbn", "eprints.isbn"),
    "issn": ("citation_issn", "eprints.issn"),
    "pdf": ("citation_pdf_url", "eprints.document_url"),
    "url": ("citation_abstract_html_url", "citation_public_url"),
    "abstract": ("citation_abstract", "eprints.abstract", "dc.abstract", "dc.description"),
    "keywords": ("citation_keywords", "dc.subject"),
    "language": ("citation_language", "dc.language"),
}
_TYPE_SIGNS = {
    "citation_dissertation_institution": "thesis",
    "citation_technical_report_institution": "report",
    "citation_conference_title": "paper-conference",
    "citation_inbook_title": "chapter",
    "citation_journal_title": "article-journal",
}
# Content management systems put Dublin Core on every page, with types such as "Text".
_SCHOLARLY_TYPES = frozenset(
    {"article-journal", "paper-conference", "thesis", "report", "chapter", "book"}
)
_SCHOLARLY_IDENTIFIER = re.compile(rf"{DOI_START}|urn:nbn:|handle\.net/|isbn", re.IGNORECASE)


def read_meta_tags(tree: LexborHTMLParser) -> Values:
    """The contents of all meta tags, by their lower-case names."""
    values: dict[str, list[str]] = defaultdict(list)
    for node in tree.tags("meta"):
        attributes = node.attributes
        name = (attributes.get("name") or attributes.get("property") or "").lower()
        for prefix, usual in _PREFIXES.items():
            if name.startswith(prefix):
                name = usual + name.removeprefix(prefix)
        if content := (attributes.get("content") or "").strip():
            values[name].append(content)
    return dict(values)


def described_work(tags: Values) -> Record | None:
    labels = [*tags.get("eprints.type", ()), *tags.get("dc.type", ())]
    stated = [csl_type(label.rpartition("/")[2]) for label in labels]
    types = [kind for name, kind in _TYPE_SIGNS.items() if name in tags]
    types += [kind for kind in stated if kind in _SCHOLARLY_TYPES]
    identifiers = [*tags.get("dc.identifier", ()), *tags.get("dc.identifier.uri", ())]
    record = record_from(tags, _SOURCES, next(iter(types), ""), _labelled(identifiers))
    is_identified = any(map(_SCHOLARLY_IDENTIFIER.search, identifiers)) or bool(record.doi)
    if "citation_title" in tags or "eprints.title" in tags:
        is_work = bool(types or is_identified or record.pdf or record.arxiv or record.abstract)
    else:
        is_work = is_identified or any(kind != "article-journal" for kind in types)
        is_work = is_work or bool(types and (record.container or "dc.issued" in tags))
    is_named = bool(record.authors or record.editors)
    return record if is_work and is_named and record.title else None


def _labelled(identifiers: list[str]) -> list[str]:
    return [f"doi:{value}" if value.startswith("10.") else value for value in identifiers]
