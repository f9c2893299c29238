"""What a worker process makes of one response: its entries, and where to go from there."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from extractor.pages import Hit, HtmlDocument, hits_from_bibliography
from extractor.pages.keywords import Keywords, load_keywords
from harvester.core import stages
from harvester.core.captures import Capture, Failure
from harvester.core.items import ListItem
from harvester.core.stages import StageOptions
from harvester.crawl.links import find_full_text, find_leads, find_unfollowed, kind_by_extension
from harvester.crawl.robots import PRODUCT_TOKEN, read_directives
from harvester.crawl.scoring import LIST, score_label, score_link
from harvester.crawl.scripted import needs_rendering
from harvester.crawl.sitemaps import read_sitemap
from harvester.crawl.target import Kind, Lead, Outlook
from harvester.crawl.traps import trap_in
from harvester.crawl.urls import canonical_url, normal_url

_ROBOTS_META = f"meta[name=robots i], meta[name={PRODUCT_TOKEN} i]"


class Reading(NamedTuple):
    """`entries` is the parsed list, if the response has one."""

    outlook: Outlook
    entries: ListItem | None = None
    needs_rendering: bool = False


def read_response(
    capture: Capture, kind: Kind, robots_tags: Sequence[str], options: StageOptions
) -> Reading | Failure:
    if kind is Kind.SITEMAP:
        return Reading(Outlook(_sitemap_leads(capture, options)))
    if kind is Kind.BIBLIOGRAPHY:
        directives = read_directives(robots_tags)
        hits = hits_from_bibliography(capture.body, capture.url, options.pages)
        entries = _parse(capture, [] if directives.noindex else hits, "", options)
        return Reading(Outlook((), "", _digest(entries), directives.nofollow), entries)
    return _read_page(capture, robots_tags, options)


def _read_page(
    capture: Capture, robots_tags: Sequence[str], options: StageOptions
) -> Reading | Failure:
    result = stages.read_page(capture, options)
    if isinstance(result, Failure):
        return result
    document, page = result
    in_page = [node.attrs.get("content") or "" for node in document.tree.css(_ROBOTS_META)]
    noindex, nofollow = read_directives([*robots_tags, *in_page])
    entries = _parse(capture, [] if noindex else page.hits, page.title, options)
    keywords = load_keywords(options.pages.keyword_files)
    names_list = not entries and _names_list(document, page.title, keywords)
    scripted = not (entries or noindex) and needs_rendering(document, names_list)
    if nofollow:
        return Reading(Outlook((), "", _digest(entries), nofollow=True), entries, scripted)
    leads = find_leads(document, keywords, has_list=bool(entries), names_list=names_list)
    unfollowed = find_unfollowed(document) if entries or page.bibliographies else set()
    leads += [
        Lead(canonical_url(url), Kind.BIBLIOGRAPHY, LIST)
        for url in map(normal_url, () if noindex else page.bibliographies)
        if url and url not in unfollowed
    ]
    full_text = "" if noindex else _full_text(document, page.title, entries, keywords)
    outlook = Outlook(leads, full_text, _digest(entries), unfollowed=tuple(unfollowed))
    return Reading(outlook, entries, scripted)


def _parse(capture: Capture, hits: list[Hit], title: str, options: StageOptions) -> ListItem | None:
    if not hits:
        return None
    item = stages.parse_list(ListItem(capture.provenance, hits, title), options)
    return item if any(item.records or ()) else None


def _full_text(
    document: HtmlDocument, title: str, entries: ListItem | None, keywords: Keywords
) -> str:
    records = [record for record in (entries and entries.records) or () if record]
    if len(records) > 1:
        return ""
    declared = normal_url(records[0].pdf) if records else ""
    return declared or find_full_text(document, title, keywords)


def _digest(entries: ListItem | None) -> str:
    if entries is None:
        return ""
    texts = "\n".join(sorted(hit.text for hit in entries.hits))
    return hashlib.blake2b(texts.encode(errors="replace"), digest_size=8).hexdigest()


def _names_list(document: HtmlDocument, title: str, keywords: Keywords) -> bool:
    headings = [node.text() for node in document.tree.css("h1, h2")[:3]]
    labels = [*title.replace(" - ", "|").replace(" – ", "|").split("|")[:4], *headings]
    return any(score_label(label[:200], keywords) >= LIST for label in labels)


def _sitemap_leads(capture: Capture, options: StageOptions) -> list[Lead]:
    leads, keywords = [], load_keywords(options.pages.keyword_files)
    for location, kind in read_sitemap(capture.body):
        url = canonical_url(location)
        if url and (kind is Kind.SITEMAP or (kind_by_extension(url) is kind and not trap_in(url))):
            leads.append(Lead(url, kind, round(score_link("", url, keywords), 2)))
    return leads
