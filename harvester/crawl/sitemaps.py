"""Reading sitemaps: XML or plain text, gzipped or not."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from lxml import etree

from citation_styles.formats import FormatError
from citation_styles.formats.detection import text_of
from harvester.crawl.target import Kind

# The limits of the sitemap protocol.
_MAX_BYTES = 50 * 1024 * 1024
_MAX_URLS = 50_000

_LINE = re.compile(r"\S.*")


def read_sitemap(body: bytes) -> list[tuple[str, Kind]]:
    """Each address, as a PAGE or a further SITEMAP. Of a damaged file, what can be read."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, _MAX_BYTES)
        text = text_of(body).lstrip()
    except (zlib.error, FormatError):
        return []
    return list(islice(_lines(text) if text[:4].lower() == "http" else _locations(text), _MAX_URLS))


def _lines(text: str) -> Iterator[tuple[str, Kind]]:
    return ((line[0].strip(), Kind.PAGE) for line in _LINE.finditer(text))


def _locations(text: str) -> Iterator[tuple[str, Kind]]:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    # Not iterparse: it crashes on entries within an entity's declaration.
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        return
    for entry in () if root is None else root.iter("{*}url", "{*}sitemap"):
        # In recovering, libxml2 lets through text that is not UTF-8.
        with suppress(UnicodeDecodeError):
            if location := entry.findtext("{*}loc"):
                is_page = str(entry.tag).endswith("url")
                yield location.strip(), Kind.PAGE if is_page else Kind.SITEMAP
