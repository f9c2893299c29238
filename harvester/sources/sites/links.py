"""The links of a parsed page, as leads."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote, urljoin

from selectolax.lexbor import LexborNode

from citation_styles.text.dates import YEAR_DIGITS
from citation_styles.text.folding import fold
from extractor.pages import HtmlDocument
from extractor.pages.keywords import Keywords
from harvester.core.crawl_targets import Kind, Lead
from harvester.core.normal_urls import normal_url
from harvester.sources.sites.addresses import canonical_url, kind_by_extension, parameters_of
from harvester.sources.sites.link_words import PARAMETERS, WORDS
from harvester.sources.sites.scoring import LIST, score_link

_MAX_LINKS = 20_000
_MAX_TEXT = 120
_PATH_OR_URL = re.compile(r"(?!//)(?:https?://[\w.:-]+)?[\w/.~-]+(?:#.*)?$", re.ASCII)
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_LOOKS_LIKE_ADDRESS = re.compile(r"https?://|\.{0,2}/|\?|[\w/-]+\.(?:s?html?|php|aspx?|jsp)\b")
_YEAR_LABEL = re.compile(rf"(?:[^\W\d]+ )?{YEAR_DIGITS}(?: \w+){{0,2}}")
_PAGE_LABEL = re.compile(r"(?:[^\W\d]+ )?\d{1,4}(?: \d{1,4})?|")
_FURNITURE = ("nav", "header", "footer")


def find_leads(
    document: HtmlDocument, keywords: Keywords, *, has_list: bool, names_list: bool
) -> list[Lead]:
    """`names_list`: the page is headed as a list, though that may be behind its year tabs."""
    leads: dict[str, Lead] = {}
    # A site's menus repeat on each of its pages, and resolving them costs more than parsing.
    root, folder = document.resolve("/"), document.resolve("./")
    for href, text, continues in _references(document):
        if not href or href.startswith("#"):
            continue
        if _PATH_OR_URL.match(href):
            base = root if href.startswith(("/", "http:", "https:")) else folder
            url = _resolve(base, href.partition("#")[0])
        else:
            url = canonical_url(document.resolve(href))
        if url in ("", document.url) or not (lead := _appraise(url, text, keywords)):
            continue
        if lead.kind is Kind.PAGE and (
            continues
            or ((has_list or names_list) and _continues_list(url, text, document.url, has_list))
        ):
            lead = lead._replace(kind=Kind.CONTINUATION)
        rival = leads.get(lead.url)
        if rival is None or _rank(lead) > _rank(rival):
            leads[lead.url] = lead
    return list(leads.values())


def find_full_text(document: HtmlDocument, title: str, keywords: Keywords) -> str:
    """The page's one document that is labelled as a full text, or bears the page's title."""
    found = set()
    for node in document.tree.css('a[href*=".pdf" i], a[type="application/pdf"]'):
        label = fold(_text_of(node))
        said = keywords.links.read(label).keys
        labelled = "aside" not in said and (
            "fulltext" in said or (len(label) > 15 and label in fold(title))
        )
        if labelled and not _is_nofollow(node) and not _is_furniture(node):
            found.add(normal_url(document.resolve(node.attrs.get("href") or "")))
    return found.pop() if len(found) == 1 else ""


def find_unfollowed(document: HtmlDocument) -> set[str]:
    """The normal URLs that the page links to only with `rel=nofollow`."""
    if not document.tree.css_first("a[rel*=nofollow i]"):
        return set()
    urls: dict[bool, set[str]] = {True: set(), False: set()}
    for node in document.tree.css("a[href]")[:_MAX_LINKS]:
        urls[_is_nofollow(node)].add(normal_url(document.resolve(node.attrs.get("href") or "")))
    return urls[True] - urls[False]


def _references(document: HtmlDocument) -> Iterator[tuple[str | None, str, bool]]:
    """Each link without nofollow, its text, and whether the markup calls it more of this page."""
    tree = document.tree
    for node in tree.css("a[href], area[href]")[:_MAX_LINKS]:
        if not _is_nofollow(node):
            yield node.attrs.get("href"), _text_of(node), False
    others = "frame, iframe, link[rel=next], option[value], meta[http-equiv=refresh i]"
    for node in tree.css(others)[:_MAX_LINKS]:
        attributes = node.attributes
        if node.tag == "link":
            yield attributes.get("href"), "next", False
        elif node.tag == "option":
            if _LOOKS_LIKE_ADDRESS.match(attributes["value"] or ""):
                yield attributes["value"], _text_of(node), False
        elif node.tag == "meta":
            if refresh := _REFRESH.match(attributes.get("content") or ""):
                yield refresh[1], "", True
        else:
            yield attributes.get("src"), "", True


@lru_cache(maxsize=20_000)
def _resolve(base: str, href: str) -> str:
    return canonical_url(urljoin(base, href))


def _is_nofollow(node: LexborNode) -> bool:
    return "nofollow" in (node.attrs.get("rel") or "").lower()


def _is_furniture(node: LexborNode | None) -> bool:
    while node is not None and node.tag not in (*_FURNITURE, "main", "article"):
        node = node.parent
    return node is not None and node.tag in _FURNITURE


def _text_of(node: LexborNode) -> str:
    text = node.text(separator=" ").strip()
    if not text:
        image = node.css_first("[alt]")
        text = (
            node.attrs.get("aria-label")
            or node.attrs.get("title")
            or (image.attrs.get("alt") if image else "")
            or ""
        )
    return " ".join(text.split())[:_MAX_TEXT]


@lru_cache(maxsize=20_000)
def _appraise(url: str, text: str, keywords: Keywords) -> Lead | None:
    """Cached, since a site's menus repeat on each of its pages."""
    kind = kind_by_extension(url)
    if kind is Kind.DOCUMENT:
        # Other documents are fetched only as the full text of some entry.
        names = fold(f"{text if len(text) < 50 else ''} {unquote(url.rpartition('/')[2])}")
        return Lead(url, kind, LIST) if WORDS["list_documents"].any_of(names.split()) else None
    # Only its text tells TYPO3's print view from a list's filter by type.
    is_print_view = "type=98" in url and WORDS["printing"].any_of(fold(text).split())
    if kind is not Kind.PAGE or is_print_view:
        return None
    return Lead(url, kind, round(score_link(text, url, keywords), 2))


def _rank(lead: Lead) -> tuple[bool, float]:
    return lead.kind is Kind.CONTINUATION, lead.score


def _continues_list(url: str, text: str, page_url: str, has_list: bool) -> bool:
    address, page_address = url.partition("?")[0], page_url.partition("?")[0]
    folder = re.sub(r"(/page)?(/\d+)*/?$", "", page_address).rpartition("/")[0]
    if not address.startswith(folder if folder.count("/") > 1 else page_address.rstrip("/")):
        return False
    label = fold(text)
    if _YEAR_LABEL.fullmatch(label):
        return True
    if not has_list:
        return False
    if text and _PAGE_LABEL.fullmatch(label):
        return True
    if label.count(" ") < 3 and WORDS["more"].any_of(label.split()):
        return True
    changed = set(parameters_of(url)) - set(parameters_of(page_url))
    return address == page_address and PARAMETERS["paging"].any_of(name for name, _ in changed)
