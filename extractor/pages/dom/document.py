"""A page's bytes as the tree that a browser would build."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import http_content_type_encoding

from citation_styles.text.decoding import decode_text

MAX_BYTES = 20_000_000
MAX_DEPTH = 12_000
MAX_UNCLOSED_STYLES = 1_000

# Elements that stay open until their end tag; `p`, `li` and `td` close one another.
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:p|li|d[dt]|t[dhr]|a|br|hr|wbr|img|meta|link|input|option|col|area|source|param)\b"
    rb"|tbody|track|embed|base|frame\b|path|circle|rect|line|poly|use|stop)[a-z]",
    re.IGNORECASE,
)
_STYLES = rb"(?:b|big|code|em|font|i|s|small|strike|strong|tt|u)"
_STYLE_TAG = re.compile(rb"<" + _STYLES + rb"\s[^<>]*+>", re.IGNORECASE)
_STYLE_END_TAG = re.compile(rb"</" + _STYLES + rb">", re.IGNORECASE)
_ALWAYS_SHALLOW_BYTES = 16_000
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
    """Raises PageError past MAX_BYTES, MAX_DEPTH or MAX_UNCLOSED_STYLES."""
    if len(body) > MAX_BYTES:
        raise PageError(f"the page is larger than {MAX_BYTES // 1_000_000} MB")
    source = source_of(body, content_type)
    _check_depth(source)
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    return HtmlDocument(tree, source, url)


def source_of(body: bytes, content_type: str) -> bytes:
    """The page in UTF-8."""
    return decode_text(body, http_content_type_encoding(content_type) or "").encode()


def join_url(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip().translate(_URL_NOISE))
    except ValueError:
        return ""


def _check_depth(source: bytes) -> None:
    # Building a tree takes time quadratic in its depth, so this has to come first.
    tags = source.count(b"<") if len(source) > _ALWAYS_SHALLOW_BYTES else 0
    if tags > 2 * MAX_UNCLOSED_STYLES:
        _check_unclosed_styles(source)
    depth = 0
    for slash in _NESTING_TAG.findall(source) if tags > MAX_DEPTH else ():
        depth = max(depth - 1, 0) if slash else depth + 1
        if depth > MAX_DEPTH:
            raise PageError(f"elements are nested more than {MAX_DEPTH:,} deep")


def _check_unclosed_styles(source: bytes) -> None:
    """A browser repeats each distinct unclosed `<b …>` or `<font …>` in every later paragraph."""
    opened = _STYLE_TAG.findall(source)
    if len(set(opened)) <= MAX_UNCLOSED_STYLES:
        return
    if len(opened) - len(_STYLE_END_TAG.findall(source)) > MAX_UNCLOSED_STYLES:
        raise PageError(f"more than {MAX_UNCLOSED_STYLES:,} different styles are left unclosed")
