"""An entry's full text, landing page and identifiers, from its links."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from citation_styles import Record
from citation_styles.text.folding import fold
from citation_styles.text.identifiers import find_identifiers
from extractor.pages.hit import Link
from extractor.pages.keywords import Keywords
from extractor.pages.links import is_bibliography, is_button, is_document

_PDF = re.compile(r"\.pdf(?:$|[;&/?#])", re.IGNORECASE)
_DOCUMENT_PATH = re.compile(
    r"/(?:e?pdf(?:direct)?|document|download|bitstreams?|attachment)(?:/|$)|viewcontent\.cgi"
    r"|jumpurl|dumpfile|[?&](?:type=printable|download=)",
    re.IGNORECASE,
)
_OTHER_FILE = re.compile(r"\.(?:pptx?|key|zip|gz|tgz|mp[34]|png|jpe?g|gif|txt|xlsx?|csv)$", re.I)
_ASIDE_FILE = re.compile(
    r"slide|poster|presentation|praesentation|folien|vortrag|handout|appendix|supplement|erratum"
    r"|corrigend|correction"
    r"|(?<![a-z])(?:talks?|suppl?|si|cv|toc)(?![a-z])"
)
_NO_LANDING_PAGE = re.compile(r"scholar\.google|youtu\.?be|twitter\.com|github\.com|orcid\.org")
_VIEWER = re.compile(r"//(?:drive|docs)\.google\.|\.html?$|/htm$")
_IDENTIFIERS = ("doi", "arxiv", "pmid", "urn", "handle")


def apply_links(record: Record, links: Sequence[Link], keywords: Keywords) -> None:
    """Give `record` its full text, landing page and identifiers, where it lacks them."""
    title = fold(record.title)
    own = [link for link in links if not _is_aside(link, title, keywords)]
    for link in own:
        for identifier in find_identifiers(link.url):
            if identifier.kind in _IDENTIFIERS and not getattr(record, identifier.kind):
                setattr(record, identifier.kind, identifier.value)
    ranks = {link: _rank_as_full_text(link, title, keywords) for link in own}
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best and ranks[best] > 0:
        is_pdf = not is_document(best.url) or _PDF.search(best.url)
        if is_pdf or not (record.authors or record.year):
            record.pdf = record.pdf or best.url
        else:
            record.custom["document"] = best.url
    if not record.pdf and _PDF.search(record.url):
        record.pdf = record.url
    if record.url == record.pdf:
        record.url = ""
    pages = (link for link in own if not ranks[link] and _is_landing_page(link, title, keywords))
    record.url = record.url or next((link.url for link in pages), "")


def _carries_title(link: Link, title: str) -> bool:
    text = fold(link.text)
    words = text.split()
    is_short_form = len(words) > 2 and 3 * sum(word in title for word in words) >= 2 * len(words)
    return bool(title and text) and (
        title in text or is_short_form or (text in title and len(text) > 12)
    )


def _is_aside(link: Link, title: str, keywords: Keywords) -> bool:
    """Slides, an appendix, the whole volume: what belongs to the work but is not the work."""
    if _carries_title(link, title):
        return False
    keys, unknown = keywords.links.read(link.text[:200])
    if "aside" in keys and (unknown <= 5 or not is_document(link.url)) and "://" not in link.text:
        return not (fold(link.text).startswith(("paper", "pdf", "full")) and len(link.text) > 25)
    name = unquote(urlsplit(link.url).path).lower()
    found = _ASIDE_FILE.search("/".join(name.split("/")[-2:]))
    return bool(found and is_document(link.url) and found[0] not in title)


def _rank_as_full_text(link: Link, title: str, keywords: Keywords) -> int:
    url, label = link.url, fold(link.text).split()
    if not is_document(url) and not _PDF.search(url):
        if _OTHER_FILE.search(url) or is_bibliography(url):
            return 0
        says_pdf = "pdf" in label and len(label) <= 3 and "fa" not in label
        if re.search("[/=]e?pdf", url, re.IGNORECASE) or (
            says_pdf and not (_has_identifier(url) or _VIEWER.search(url))
        ):
            return 3
        says_full_text = "fulltext" in keywords.links.read(link.text[:200]).keys
        return int(bool(_DOCUMENT_PATH.search(url)) and says_full_text)
    rank = 5 if _PDF.search(url) else 2
    named = _carries_title(link, title) or "fulltext" in keywords.links.read(link.text[:200]).keys
    return rank + named


def _has_identifier(url: str) -> bool:
    return any(identifier.kind in _IDENTIFIERS for identifier in find_identifiers(url))


def _is_landing_page(link: Link, title: str, keywords: Keywords) -> bool:
    if _OTHER_FILE.search(link.url) or is_bibliography(link.url):
        return False
    if _carries_title(link, title):
        return True
    is_labelled = "://" in link.text or is_button(link.text, keywords)
    return is_labelled and not _NO_LANDING_PAGE.search(link.url)


def leads_to_work(url: str) -> bool:
    """True for a document, and for the page of a DOI or another identifier."""
    return is_document(url) or _has_identifier(url)
