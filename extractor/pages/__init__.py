"""Publication lists and embedded metadata in web pages."""

from citation_styles import Record
from extractor.pages.dom.document import HtmlDocument, PageError, parse_html
from extractor.pages.entries import parse_hits
from extractor.pages.finding import Page, find_hits, hits_from_bibliography, page_lines
from extractor.pages.hit import Hit, Link
from extractor.pages.lists.listing import TextLine, hits_from_entries
from extractor.pages.options import PageOptions, PageRule
from extractor.pages.screening import may_hold_hits

__all__ = [
    "Hit",
    "HtmlDocument",
    "Link",
    "Page",
    "PageError",
    "PageOptions",
    "PageRule",
    "TextLine",
    "extract_page",
    "find_hits",
    "hits_from_bibliography",
    "hits_from_entries",
    "may_hold_hits",
    "page_lines",
    "parse_hits",
    "parse_html",
]


def extract_page(html: bytes | str, url: str = "") -> list[Record]:
    """The publications that a page lists or describes. Raises PageError past the limits."""
    body = html.encode(errors="replace") if isinstance(html, str) else html
    hits = find_hits(parse_html(body, url)).hits
    return [record for record in parse_hits(hits) if record]
