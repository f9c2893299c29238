"""Reading sitemaps: XML or plain text, gzipped or not."""

import codecs
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from lxml import etree

from citation_styles.decoding import decode_text
from harvester.crawl.target import Kind

# The limits of the sitemap protocol.
_MAX_BYTES = 50 * 1024 * 1024
_MAX_URLS = 50_000

_SNIFFED_BYTES = 1024
_LINE = re.compile(r"\S.*")


def read_sitemap(body: bytes) -> list[tuple[str, Kind]]:
    """Each address, as a PAGE or a further SITEMAP. Of a damaged file, what can be read."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, _MAX_BYTES)
        except zlib.error:
            return []
    is_text = decode_text(body[:_SNIFFED_BYTES]).lstrip().lower().startswith("http")
    return list(islice(_lines(body) if is_text else _locations(body), _MAX_URLS))


def _lines(body: bytes) -> Iterator[tuple[str, Kind]]:
    return ((line[0].strip(), Kind.PAGE) for line in _LINE.finditer(decode_text(body)))


def _locations(body: bytes) -> Iterator[tuple[str, Kind]]:
    body = body.removeprefix(codecs.BOM_UTF8).lstrip()
    # Not iterparse: it crashes on entries within an entity's declaration.
    try:
        root = etree.fromstring(body, etree.XMLParser(recover=True, resolve_entities=False))
    except etree.XMLSyntaxError:
        return
    for entry in () if root is None else root.iter("{*}url", "{*}sitemap"):
        # In recovering, libxml2 lets through text that is not UTF-8.
        with suppress(UnicodeDecodeError):
            if location := entry.findtext("{*}loc"):
                is_page = str(entry.tag).endswith("url")
                yield location.strip(), Kind.PAGE if is_page else Kind.SITEMAP
