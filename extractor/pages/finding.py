"""The hits of a web page."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from citation_styles import Record
from extractor.pages.declared.bibliography import declared_hit, read_bibliography
from extractor.pages.declared.matching import are_mostly_by, attach, own_work, records_in
from extractor.pages.declared.meta import described_work, read_meta_tags
from extractor.pages.declared.schema import schema_works
from extractor.pages.dom.document import HtmlDocument, join_url
from extractor.pages.dom.layout import read_lines
from extractor.pages.dom.lines import Line
from extractor.pages.dom.markup import class_styles
from extractor.pages.features.outline import as_heading
from extractor.pages.features.table import Sheet
from extractor.pages.hit import Hit, Link
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.links import is_bibliography, is_button, is_document
from extractor.pages.lists.listing import Listing, TextLine, sheet_of
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions, PageRule
from extractor.pages.screening import looks_promising

_NO_RULE = PageRule(pattern="")


@dataclass(slots=True)
class Page:
    """`bibliographies` are the URLs of the BibTeX and RIS files that a publication page links.

    `text` is all that the page shows, unless it was left unread.
    """

    title: str = ""
    hits: list[Hit] = field(default_factory=list)
    bibliographies: list[str] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)
    text: str = ""


def find_hits(
    document: HtmlDocument, options: PageOptions = DEFAULT_OPTIONS, *, is_screened: bool = False
) -> Page:
    """The entries of the page's publication lists, or the one work that it describes.

    `is_screened` says that the page has passed `may_hold_hits` already.
    """
    page = Page(_title_of(document))
    rule = options.rule_for(document.url) or _NO_RULE
    keywords = load_keywords(options.keyword_files)
    is_screened = is_screened or rule is not _NO_RULE
    if rule.take == "never":
        explanation = iter([f"left: the rule for {rule.pattern} says never"])
    elif not is_screened and not looks_promising(document.source, document.url, keywords):
        explanation = iter(["left: no keyword in title or headings, and nothing like a reference"])
    else:
        explanation = _fill(page, document, rule, options)
    page.explanation = list(explanation) if options.explain else []
    return page


def page_lines(document: HtmlDocument) -> list[TextLine]:
    """All that the page shows, menus included and whatever the rules say."""
    lines, _ = read_lines(document.tree.tags("body"), class_styles(document.tree))
    return [TextLine(line.text, line.spans, (), line.box.heading) for line in lines if line.text]


def read_sheet(document: HtmlDocument, options: PageOptions) -> tuple[Sheet, list[range]]:
    """The page's lines, and those of each entry that a rule selects."""
    rule, tree = options.rule_for(document.url) or _NO_RULE, document.tree
    roots = tree.css(rule.within) if rule.within else tree.tags("body")
    skipped = {node.mem_id for node in tree.css(rule.skip)} if rule.skip else set()
    selected = {node.mem_id for node in tree.css(rule.entries)} if rule.entries else set()
    lines, chosen = read_lines(roots, class_styles(tree), skipped, selected)
    tags = read_meta_tags(tree)
    url = document.url if "://" in document.url else "".join(tags.get("og:url", ())[:1])
    author = "".join(tags.get("author", ())[:1])
    keywords = load_keywords(options.keyword_files)
    return sheet_of(lines, _title_of(document), url, author, keywords), chosen


def hits_from_bibliography(
    body: bytes, url: str, options: PageOptions = DEFAULT_OPTIONS
) -> list[Hit]:
    """The hits of a BibTeX or RIS file that a publication page links."""
    records = read_bibliography(body)
    for record in records:
        record.pdf = record.pdf and join_url(url, record.pdf)
    return [hit for hit in map(declared_hit, records) if options.wants(hit.kind)]


def _title_of(document: HtmlDocument) -> str:
    """As in a browser, it may have strayed into the body; a drawing's title is not the page's."""
    titles = (node for node in document.tree.tags("title") if not _is_in_drawing(node))
    return next((" ".join(node.text().split()) for node in titles), "")


def _is_in_drawing(node: LexborNode) -> bool:
    parent = node.parent
    while parent and parent.tag != "svg":
        parent = parent.parent
    return parent is not None


def _fill(
    page: Page, document: HtmlDocument, rule: PageRule, options: PageOptions
) -> Iterator[str]:
    """Returns the explanation."""
    keywords = load_keywords(options.keyword_files)
    sheet, chosen = read_sheet(document, options)
    shown = page_lines(document) if rule.within or rule.skip else sheet.lines
    page.text = "\n".join(line.text for line in shown)
    declared = [*schema_works(document.tree), *records_in(sheet.lines)]
    if not rule.entries and (work := _described(document, page.title, sheet, declared, keywords)):
        hit = _landing_hit(work, document, sheet.lines, keywords)
        page.hits = [hit] if options.wants(hit.kind) else []
        return iter(["taken: the page declares the one work that it describes"])
    listing = Listing(sheet, options, document.resolve, are_own=rule.take == "always")
    if rule.entries:
        listing.entries = [listing.entry_of(numbers) for numbers in chosen]
    page.hits = listing.hits()
    unprinted = attach(declared, page.hits)
    headings = (as_heading(line.text, keywords) for line in sheet.lines if line.box.heading)
    is_announced = rule.take == "always" or any(
        "publications" in heading.keys and "readings" not in heading.keys
        for heading in (sheet.heading, *headings)
    )
    if not page.hits and (is_announced or are_mostly_by(sheet.owner, unprinted)):
        page.hits = [hit for hit in map(declared_hit, unprinted) if options.wants(hit.kind)]
    if is_announced or page.hits:
        page.bibliographies = _bibliographies(document, sheet.lines, page.hits)
    return _explanation(len(page.hits), listing)


def _described(
    document: HtmlDocument, title: str, sheet: Sheet, declared: list[Record], keywords: Keywords
) -> Record | None:
    tags = read_meta_tags(document.tree)
    is_list = len(declared) > 1 and "publications" in as_heading(title, keywords).keys
    if is_list or len(tags.get("citation_title", ())) > 2:
        return None
    titles = [title, *(line.text for line in sheet.lines if 0 < line.box.heading < 3)][:4]
    return described_work(tags) or own_work(declared, titles)


def _landing_hit(
    work: Record, document: HtmlDocument, lines: list[Line], keywords: Keywords
) -> Hit:
    work.pdf = work.pdf and document.resolve(work.pdf)
    work.url = document.resolve(work.url) if work.url else document.url
    hit = declared_hit(work)
    links = (
        Link(document.resolve(href), line.text[start:end] or label)
        for line in lines
        for start, end, href, label in line.anchors
        if is_document(href) and not (work.pdf or line.box.chrome)
    )
    hit.links = [link for link in links if is_button(link.text, keywords)]
    return hit


def _bibliographies(document: HtmlDocument, lines: list[Line], hits: list[Hit]) -> list[str]:
    """The files of whole lists. That of one entry would only repeat it."""
    hrefs = (anchor.href for line in lines for anchor in line.anchors)
    urls = dict.fromkeys(map(document.resolve, filter(is_bibliography, hrefs)))
    # A lone hit may as well be the line that offers the file.
    of_entries = {link.url for hit in hits for link in hit.links} if len(hits) > 1 else set()
    return [url for url in urls if url and url not in of_entries]


def _explanation(count: int, listing: Listing) -> Iterator[str]:
    _, heading, owner = listing.sheet
    taken = f"taken: {count} {'entry' if count == 1 else 'entries'}"
    clauses = [taken if count else "left: no entry was taken"]
    clauses += [f'its title or address says "{heading.text}"'] if heading.keys else []
    yield "; ".join([*clauses, f"its owner is {owner}"] if owner else clauses)
    yield from listing.explain()
