"""Reading sitemaps: XML or plain text, gzipped or not."""

import zlib
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from citation_styles.text.decoding import decode_text
from harvester.core.crawl_targets import Kind

MAX_BYTES = 50 * 1024 * 1024
"""The protocol's limit. Its other one, 50,000 addresses, is often ignored, and so we do."""
_KINDS = {"url": Kind.PAGE, "sitemap": Kind.SITEMAP}


def read_sitemap(body: bytes) -> tuple[list[tuple[str, Kind]], bool]:
    """Each address, as a PAGE or a further SITEMAP, and whether the file was cut at the limit.

    Of a damaged file, what can be read.
    """
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
        except zlib.error:
            return [], False
    text = decode_text(body[:MAX_BYTES]).lstrip()
    if text[:4].lower() == "http":
        found = [(line.strip(), Kind.PAGE) for line in text.split("\n") if line.strip()]
    else:
        found = list(_locations(text))
    return found, len(body) > MAX_BYTES


def _locations(text: str) -> Iterator[tuple[str, Kind]]:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    # Not iterparse, as in Scrapy's reader: it crashes on entries within an entity's declaration.
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return
    for entry in () if root is None else root.iter("*"):
        # In recovering, libxml2 lets through text that is not UTF-8.
        with suppress(UnicodeDecodeError):
            if kind := _KINDS.get(_name(entry)):
                texts = (child.text for child in entry if _name(child) == "loc")
                if location := next(texts, None):
                    yield location.strip(), kind


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()
