"""What a worker process makes of one response: its hits, and where to go from there."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from extractor.pages import Hit, HtmlDocument, Page, hits_from_bibliography
from extractor.pages.keywords import Keywords, load_keywords
from harvester.core import stages
from harvester.core.captures import Capture, Failure
from harvester.core.crawl_targets import Kind, Lead, Outlook
from harvester.core.normal_urls import normal_url
from harvester.core.stages import StageOptions
from harvester.sources.sites.addresses import canonical_url, kind_by_extension
from harvester.sources.sites.directives import read_directives
from harvester.sources.sites.links import find_full_text, find_leads, find_unfollowed
from harvester.sources.sites.scoring import LIST, score_label, score_link
from harvester.sources.sites.scripted import needs_rendering
from harvester.sources.sites.sitemaps import MAX_BYTES, read_sitemap


class Reading(NamedTuple):
    outlook: Outlook = Outlook()
    hits: Sequence[Hit] = ()
    title: str = ""
    noindex: bool = False
    needs_rendering: bool = False
    warning: str = ""
    text: str = ""


def read_response(capture: Capture, kind: Kind, options: StageOptions) -> Reading | Failure:
    if kind is Kind.SITEMAP:
        return _read_sitemap(capture, load_keywords(options.pages.keyword_files))
    if kind is not Kind.BIBLIOGRAPHY:
        return _read_page(capture, options)
    noindex, nofollow = read_directives(capture.robots_tags)
    hits = [] if noindex else hits_from_bibliography(capture.body, capture.url, options.pages)
    return Reading(Outlook((), "", _digest(hits), nofollow), hits, noindex=noindex)


def full_text_of(document: HtmlDocument, page: Page, options: StageOptions) -> str:
    """The one document that a page offers, in case it is some entry's landing page."""
    if len(page.hits) > 1:
        return ""
    record = stages.read_hits(page.hits, options)[0] if page.hits else None
    declared = normal_url(record.pdf) if record else ""
    keywords = load_keywords(options.pages.keyword_files)
    return declared or find_full_text(document, page.title, keywords)


def _read_page(capture: Capture, options: StageOptions) -> Reading | Failure:
    result = stages.read_page(capture, options)
    if isinstance(result, Failure):
        return result
    document, page = result
    noindex, nofollow = read_directives(capture.robots_tags, document)
    hits = [] if noindex else page.hits
    keywords = load_keywords(options.pages.keyword_files)
    names_list = not hits and _names_list(document, page.title, keywords)
    scripted = not (hits or noindex) and needs_rendering(document, names_list)
    outlook = Outlook((), "", _digest(hits), nofollow)
    if not nofollow:
        leads = find_leads(document, keywords, has_list=bool(hits), names_list=names_list)
        unfollowed = find_unfollowed(document) if hits or page.bibliographies else set()
        leads += [
            Lead(canonical_url(url), Kind.BIBLIOGRAPHY, LIST)
            for url in map(normal_url, () if noindex else page.bibliographies)
            if url and url not in unfollowed
        ]
        full_text = "" if noindex else full_text_of(document, page, options)
        outlook = outlook._replace(leads=leads, full_text=full_text, unfollowed=tuple(unfollowed))
    return Reading(outlook, hits, page.title, noindex, scripted, text=page.text if hits else "")


def _digest(hits: list[Hit]) -> str:
    texts = "\n".join(sorted(hit.text for hit in hits)).encode(errors="replace")
    return hashlib.blake2b(texts, digest_size=8).hexdigest() if hits else ""


def _names_list(document: HtmlDocument, title: str, keywords: Keywords) -> bool:
    headings = [node.text() for node in document.tree.css("h1, h2")[:3]]
    labels = [*title.replace(" - ", "|").replace(" – ", "|").split("|")[:4], *headings]
    return any(score_label(label[:200], keywords) >= LIST for label in labels)


def _read_sitemap(capture: Capture, keywords: Keywords) -> Reading:
    locations, is_cut = read_sitemap(capture.body)
    leads = [
        Lead(url, kind, round(score_link("", url, keywords), 2))
        for location, kind in locations
        if (url := canonical_url(location))
        and (kind is Kind.SITEMAP or kind is kind_by_extension(url))
    ]
    warning = f"only the first {MAX_BYTES >> 20} MB of this sitemap were read" if is_cut else ""
    return Reading(Outlook(leads), warning=warning)
