"""What the links of an entry lead to."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from extractor.pages.keywords import Keywords

Resolver = Callable[[str], str]
"""Makes a link absolute."""

_DOCUMENT = re.compile(r"\.(?:pdf|ps|ps\.gz|ps\.z|docx?|odt|rtf)(?:$|[;&])", re.IGNORECASE)
_BIBLIOGRAPHY = re.compile(r"\.(?:bib|bibtex|ris)$", re.IGNORECASE)
_LONGEST_BUTTON = 60


@lru_cache(maxsize=4096)
def is_button(text: str, keywords: Keywords) -> bool:
    """True for "PDF", "[Slides]", "Link to the publisher's version" and the like."""
    if len(text) > _LONGEST_BUTTON:
        return False
    keys, unknown = keywords.links.read(text)
    if (
        not keys
        or "/" in text.strip("/").replace(" / ", "")[5:]
        or any(map(str.isdigit, text[-4:]))
    ):
        return False
    is_bracketed = text.startswith(("[", "(")) and text.endswith(("]", ")"))
    fillers = len(keywords.words.read(text).keys & {"function"})
    return unknown <= fillers + 3 * is_bracketed


def is_document(url: str) -> bool:
    address = unquote(url.partition("#")[0])
    return bool(_DOCUMENT.search(address) or _DOCUMENT.search(address.partition("?")[0]))


def page_name(url: str) -> str:
    """The last step of the path that is not "index.html", without its extension."""
    try:
        steps = unquote(urlsplit(url).path).split("/")
    except ValueError:
        return ""
    names = [step.partition(".")[0] for step in steps]
    return next((name for name in reversed(names) if name not in ("", "index")), "")


def is_bibliography(url: str) -> bool:
    return bool(_BIBLIOGRAPHY.search(url.partition("#")[0].partition("?")[0]))
