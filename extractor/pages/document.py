"""A page's bytes as the tree that a browser would build."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from extractor.pages.encoding import to_utf8

MAX_BYTES = 20_000_000
MAX_DEPTH = 12_000

# Elements that stay open until their end tag; `p`, `li` and `td` close one another.
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:p|li|d[dt]|t[dhr]|a|br|hr|wbr|img|meta|link|input|option|col|area|source|param)\b"
    rb"|tbody|track|embed|base|frame\b|path|circle|rect|line|poly|use|stop)[a-z]",
    re.IGNORECASE,
)
_URL_NOISE = str.maketrans({"\t": None, "\n": None, "\r": None, "\\": "/", " ": "%20"})


class PageError(ValueError):
    """The page is refused; the message says why."""


@dataclass(frozen=True)
class HtmlDocument:
    """`source` is the page in UTF-8."""

    tree: LexborHTMLParser
    source: bytes
    url: str

    @cached_property
    def base_url(self) -> str:
        """Where relative links start."""
        bases = (base.attrs.get("href") for base in self.tree.tags("base"))
        return join_url(self.url, next(filter(None, bases), "")) or self.url

    def resolve(self, href: str) -> str:
        """The URL that a browser would follow; empty if `href` is malformed."""
        return join_url(self.base_url, href)


def parse_html(body: bytes, url: str, content_type: str = "") -> HtmlDocument:
    """Raises PageError past MAX_BYTES or MAX_DEPTH."""
    if len(body) > MAX_BYTES:
        raise PageError(f"the page is larger than {MAX_BYTES // 1_000_000} MB")
    source = to_utf8(body, content_type)
    _check_depth(source)
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    return HtmlDocument(tree, source, url)


def join_url(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip().translate(_URL_NOISE))
    except ValueError:
        return ""


def _check_depth(source: bytes) -> None:
    # Building a tree takes time quadratic in its depth, so this has to come first.
    if len(source) < 3 * MAX_DEPTH or source.count(b"<") <= MAX_DEPTH:
        return
    depth = 0
    for slash in _NESTING_TAG.findall(source):
        depth = max(depth - 1, 0) if slash else depth + 1
        if depth > MAX_DEPTH:
            raise PageError(f"elements are nested more than {MAX_DEPTH:,} deep")
