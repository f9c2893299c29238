"""What a single page or file asks of robots."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from extractor.pages import HtmlDocument

PRODUCT_TOKEN = "harvester"
_ROBOTS_META = f"meta[name=robots i], meta[name={PRODUCT_TOKEN} i]"
_DIRECTIVES_WITH_VALUE = re.compile(r"max-[a-z-]+|unavailable_after")


class Directives(NamedTuple):
    noindex: bool = False
    nofollow: bool = False


def read_directives(headers: Iterable[str], document: HtmlDocument | None = None) -> Directives:
    """From the X-Robots-Tag headers, and a page's meta tags."""
    tags = document.tree.css(_ROBOTS_META) if document else ()
    words: set[str] = set()
    for value in (*headers, *(tag.attrs.get("content") or "" for tag in tags)):
        applies = True
        for part in value.lower().split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and " " not in name and not _DIRECTIVES_WITH_VALUE.fullmatch(name):
                applies, name = name == PRODUCT_TOKEN, rest
            if applies:
                words.update(name.split())
    return Directives(bool(words & {"noindex", "none"}), bool(words & {"nofollow", "none"}))
