"""Whole papers: header, sections, references and their anchors, read from the layout."""

from extractor.papers.extraction import extract_paper
from extractor.papers.options import PaperOptions
from extractor.papers.paper import Anchor, Author, Kind, Paper, Place, Section, Status
from extractor.papers.sniffing import DocumentFormat, sniff_document

__all__ = [
    "Anchor",
    "Author",
    "DocumentFormat",
    "Kind",
    "Paper",
    "PaperOptions",
    "Place",
    "Section",
    "Status",
    "extract_paper",
    "sniff_document",
]
