"""The stages of a harvest as plain functions, the same for spiders, pipelines and clusters.

They use no network and no catalogue, and their arguments and results can be pickled.
"""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING, Self

from citation_styles import PARSER_VERSION, Record, StyleError, load_styles
from extractor.pages import (
    Hit,
    HtmlDocument,
    Page,
    PageError,
    PageOptions,
    find_hits,
    parse_hits,
    parse_html,
)
from extractor.papers import Paper, PaperOptions, extract_paper, sniff_document
from harvester.core.captures import Capture, Failure
from harvester.core.errors import UsageError
from harvester.core.file_store import FileStore
from harvester.core.items import Document, DocumentItem, ListItem

if TYPE_CHECKING:
    from harvester.core.config.model import Config


@dataclass(frozen=True)
class StageOptions:
    """The part of the configuration that travels to the workers."""

    pages: PageOptions
    papers: PaperOptions
    files: FileStore
    keep_emails: bool

    @classmethod
    def from_config(cls, config: "Config") -> Self:
        try:
            styles = load_styles(config.citations.styles)
        except StyleError as error:
            raise UsageError(str(error)) from None
        return cls(
            pages=config.pages.options(styles),
            papers=config.papers.options(),
            files=FileStore(config.files_location),
            keep_emails=config.papers.keep_emails,
        )


def rules_digest(config: "Config", *more: object) -> str:
    """Stands for the program and the settings by which pages are read."""
    pages = (sorted(config.pages.keep), config.pages.model_dump(exclude={"keep"}))
    rules = repr((version("harvester"), PARSER_VERSION, pages, config.citations.model_dump(), more))
    return hashlib.blake2b(rules.encode(errors="replace"), digest_size=6).hexdigest()


def read_page(
    capture: Capture, options: StageOptions, *, is_screened: bool = False
) -> tuple[HtmlDocument, Page] | Failure:
    """Capture -> hits. The parsed document comes along, for a crawler to take its links from."""
    try:
        document = parse_html(capture.body, capture.url, capture.content_type)
        return document, find_hits(document, options.pages, is_screened=is_screened)
    except PageError as error:
        return Failure(capture.url, "refused", str(error))


def read_hits(hits: list[Hit], options: StageOptions) -> list[Record | None]:
    """The hits of one list -> their records. In a harvest `pdf` is the full text in any format."""
    records = parse_hits(hits, options.pages)
    for record in filter(None, records):
        record.pdf = record.pdf or record.custom.pop("document", "")
    return records


def read_document(
    capture: Capture, options: StageOptions, paper: Paper | None = None
) -> DocumentItem | Failure:
    """Capture -> paper, with the file stored. Pass `paper` if these bytes were read before."""
    document_format = sniff_document(capture.body)
    if document_format is None:
        return Failure(capture.url, "not-a-document", "its bytes are not those of a document")
    paper = paper or _read_paper(capture.body, options)
    sha256 = digest(capture)
    document = Document(
        sha256=sha256,
        name=options.files.put(capture.body, sha256, document_format.extension),
        media_type=document_format.media_type,
        size=len(capture.body),
        paper=paper,
    )
    item = DocumentItem(capture.provenance, document=document)
    if paper.hits:
        records = read_hits(paper.hits, options)
        item.entries = ListItem(capture.provenance, paper.hits, paper.title, records)
    return item


def read_stored_paper(name: str, options: StageOptions) -> Paper:
    return _read_paper(options.files.read(name), options)


def _read_paper(data: bytes, options: StageOptions) -> Paper:
    """Only what the catalogue keeps."""
    paper = extract_paper(data, options.papers)
    paper.text = ""
    return paper if options.keep_emails else paper.without_emails()


def digest(capture: Capture) -> str:
    return hashlib.sha256(capture.body).hexdigest()
