"""The hits of a page."""

import re
from dataclasses import dataclass, field

from extractor.pages.document import HtmlDocument
from extractor.pages.hit import Hit, Link
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(slots=True)
class Page:
    """`bibliographies` are the URLs of linked BibTeX and RIS files."""

    title: str = ""
    hits: list[Hit] = field(default_factory=list)
    bibliographies: list[str] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)


def may_hold_hits(body: bytes, url: str, options: PageOptions = DEFAULT_OPTIONS) -> bool:
    """False if the page need not be parsed at all."""
    return b"ubli" in body


def find_hits(document: HtmlDocument, options: PageOptions = DEFAULT_OPTIONS) -> Page:
    title = document.tree.css_first("title")
    page = Page(title.text(strip=True) if title else "")
    if not any("ubli" in node.text() for node in document.tree.css("title, h1, h2, h3")):
        return page
    for node in document.tree.css("li, p, tr"):
        text = " ".join(node.text().split())
        if 40 < len(text) < 600 and _YEAR.search(text):
            links = [
                Link(document.resolve(link.attrs.get("href") or ""), link.text())
                for link in node.css("a[href]")
            ]
            page.hits.append(Hit(text=text, links=links))
    return page
