"""A document's bytes to a copy with links. This runs in a worker: it opens harvested files."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass

from citation_styles.text.decoding import decode_text
from extractor.papers import DocumentFormat, Paper, PaperOptions, sniff_document
from extractor.papers.failure import UnreadableDocumentError
from extractor.papers.reading.programs import postscript_to_pdf
from harvester.reports.linking.html import link_html
from harvester.reports.linking.pdf import link_pdf
from harvester.reports.linking.plan import LinkingError, clickable_anchors

_HEAD_BYTES = 4096

LINKABLE_FORMATS = (
    DocumentFormat.PDF,
    DocumentFormat.POSTSCRIPT,
    DocumentFormat.GZIPPED_POSTSCRIPT,
)


@dataclass(frozen=True, slots=True)
class LinkedText:
    """A PDF or HTML file, and how many of its anchors and references are clickable."""

    data: bytes
    media_type: str
    extension: str
    anchors: int
    references: int


def add_links(data: bytes, paper: Paper, targets: Sequence[str]) -> LinkedText | LinkingError:
    """`targets` has a URL, or "", for each of the paper's references. PostScript becomes PDF."""
    anchors = clickable_anchors(paper.anchors)
    try:
        if (kind := sniff_document(data)) in LINKABLE_FORMATS:
            copy, *counts = link_pdf(_as_pdf(data, kind), anchors, paper.references, targets)
            return LinkedText(copy, *DocumentFormat.PDF.value, *counts)
        if kind is None and decode_text(data[:_HEAD_BYTES]).lstrip().startswith("<"):
            copy, *counts = link_html(data, anchors, paper.references, targets)
            return LinkedText(copy, "text/html", ".html", *counts)
    except (LinkingError, UnreadableDocumentError) as error:
        return LinkingError(str(error))
    return LinkingError("only PDF, PostScript and HTML can be linked")


def _as_pdf(data: bytes, kind: DocumentFormat | None) -> bytes:
    if kind is DocumentFormat.PDF:
        return data
    program = gzip.decompress(data) if kind is DocumentFormat.GZIPPED_POSTSCRIPT else data
    return postscript_to_pdf(program, PaperOptions().program_timeout)
