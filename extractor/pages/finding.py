"""The hits of a web page."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from citation_styles import Name, Record
from extractor.pages.candidates import Candidate, Strength, candidate_of, find_candidates
from extractor.pages.comparing import read_parts
from extractor.pages.declared.bibliography import declared_hit, read_bibliography
from extractor.pages.declared.fields import Values
from extractor.pages.declared.matching import attach, own_work, records_in
from extractor.pages.declared.meta import described_work, read_meta_tags
from extractor.pages.declared.schema import schema_works
from extractor.pages.document import HtmlDocument, join_url
from extractor.pages.dom.layout import read_lines
from extractor.pages.dom.lines import Line
from extractor.pages.dom.markup import class_styles
from extractor.pages.hit import Hit, Link
from extractor.pages.identity import find_owner, page_headings
from extractor.pages.judging import Judge
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.links import is_bibliography, is_button, is_document
from extractor.pages.lists.hits import reference_parts
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions, PageRule
from extractor.pages.parts import Part
from extractor.pages.reading import TextLine, hit_of, is_wanted
from extractor.pages.sampling import may_hold_entries
from extractor.pages.screening import declares_works, looks_promising
from extractor.pages.sections import Heading, Topic, topic_of

_NO_RULE = PageRule(pattern="")
_EXCERPT_CHARACTERS = 90


@dataclass(slots=True)
class Page:
    """`bibliographies` are the URLs of the BibTeX and RIS files that a publication page links."""

    title: str = ""
    hits: list[Hit] = field(default_factory=list)
    bibliographies: list[str] = field(default_factory=list)
    explanation: list[str] = field(default_factory=list)


def find_hits(document: HtmlDocument, options: PageOptions = DEFAULT_OPTIONS) -> Page:
    """The entries of the page's publication lists, or the one work that it describes."""
    page = Page(_title_of(document))
    rule = options.rule_for(document.url) or _NO_RULE
    keywords = load_keywords(options.keyword_files)
    if rule.take == "never":
        explanation = [f"left: the rule for {rule.pattern} says never"]
    elif rule is _NO_RULE and not looks_promising(document.source, document.url, keywords):
        explanation = ["left: no keyword in title or headings, and nothing like a reference"]
    else:
        reader = _PageReader(document, page, rule, options, keywords)
        reader.read()
        explanation = list(reader.explain()) if options.explain else []
    page.explanation = explanation if options.explain else []
    return page


def hits_from_bibliography(
    body: bytes, url: str, options: PageOptions = DEFAULT_OPTIONS
) -> list[Hit]:
    """The hits of a BibTeX or RIS file that a publication page links."""
    records = read_bibliography(body)
    for record in records:
        record.pdf = record.pdf and join_url(url, record.pdf)
    return [hit for hit in map(declared_hit, records) if options.wants(hit.kind)]


def _title_of(document: HtmlDocument) -> str:
    head = document.tree.head
    for node in head.iter() if head else ():
        if node.tag == "title":
            return " ".join(node.text().split())
    # A stray element in the head moves the title into the body.
    strays = (
        node for node in document.tree.tags("title") if node.parent and node.parent.tag == "body"
    )
    return next((" ".join(node.text().split()) for node in strays), "")


def _summary(count: int, above: list[Heading], owner: Name | None) -> str:
    clauses = [
        f"taken: {count} {'entry' if count == 1 else 'entries'}"
        if count
        else "left: no entry was taken"
    ]
    clauses += [f'its title or address says "{heading.text}"' for heading in above]
    return "; ".join([*clauses, f"its owner is {owner}"] if owner else clauses)


class _PageReader:
    def __init__(
        self,
        document: HtmlDocument,
        page: Page,
        rule: PageRule,
        options: PageOptions,
        keywords: Keywords,
    ) -> None:
        self._document = document
        self._page = page
        self._rule = rule
        self._options = options
        self._keywords = keywords
        self._candidates: list[Candidate] = []
        self._summary = ""
        tree = document.tree
        self._styles = class_styles(tree)
        self._roots = tree.css(rule.within) if rule.within else tree.tags("body")
        self._skipped = {node.mem_id for node in tree.css(rule.skip)} if rule.skip else set()

    def read(self) -> None:
        tree = self._document.tree
        tags = read_meta_tags(tree)
        lines = read_lines(self._roots, self._styles, self._skipped)
        above = self._headings_above(tags, lines)
        declared = list(schema_works(tree))
        if not (declared or self._is_worth_reading(above, lines)):
            self._summary = "left: no heading announces works, and no line is like a reference"
            return
        parts = read_parts(lines, self._keywords)
        declared += records_in(parts)
        titles = [self._page.title, *(line.text for line in lines if 0 < line.box.heading < 3)][:4]
        is_list = topic_of(titles[0], self._keywords) is Topic.PUBLICATIONS and len(declared) > 1
        is_list = is_list or len(tags.get("citation_title", ())) > 2
        work = None if is_list else described_work(tags) or own_work(declared, titles)
        if work and not self._rule.entries:
            self._take_landing_page(work, lines)
        else:
            self._read_lists(tags, above, lines, parts, declared)

    def _is_worth_reading(self, above: list[Heading], lines: list[Line]) -> bool:
        return (
            self._rule is not _NO_RULE
            or any(heading.topic in (Topic.PUBLICATIONS, Topic.WORKS) for heading in above)
            or may_hold_entries(lines, self._keywords)
            or declares_works(self._document.source)
        )

    def _headings_above(self, tags: Values, lines: list[Line]) -> list[Heading]:
        url = self._document.url
        address = url if "://" in url else "".join(tags.get("og:url", ())[:1])
        return page_headings(self._page.title, address, lines, self._keywords)

    def _take_landing_page(self, work: Record, lines: list[Line]) -> None:
        resolve = self._document.resolve
        work.pdf = work.pdf and resolve(work.pdf)
        work.url = resolve(work.url) if work.url else self._document.url
        hit = declared_hit(work)
        links = (
            Link(resolve(href), line.text[start:end] or label)
            for line in lines
            for start, end, href, label in line.anchors
            if is_document(href) and not (work.pdf or line.box.chrome)
        )
        hit.links = [link for link in links if is_button(link.text, self._keywords)]
        self._page.hits = [hit] if self._options.wants(hit.kind) else []
        self._summary = "taken: the page declares the one work that it describes"

    def _read_lists(
        self,
        tags: Values,
        above: list[Heading],
        lines: list[Line],
        parts: list[Part],
        declared: list[Record],
    ) -> None:
        document, keywords, page = self._document, self._keywords, self._page
        owner = find_owner(page.title, "".join(tags.get("author", ())[:1]), lines, keywords)
        if self._rule.entries:
            self._candidates = list(self._selected_candidates())
        else:
            self._candidates = find_candidates(parts, keywords)
            judge = Judge(keywords, above, owner)
            judge.judge(self._candidates, always=self._rule.take == "always")
        wanted = [item for item in self._candidates if is_wanted(item, self._options)]
        hits = [hit_of(item, above, owner, document.resolve, keywords) for item in wanted]
        page.hits = [hit for hit in hits if hit.text]
        unprinted = attach(declared, page.hits)
        is_announced = self._is_announced(above, lines)
        if is_announced and not any(item.taken for item in self._candidates):
            page.hits = [
                hit for hit in map(declared_hit, unprinted) if self._options.wants(hit.kind)
            ]
        if is_announced or page.hits:
            page.bibliographies = self._bibliographies(lines)
        self._summary = _summary(len(page.hits), above, owner)

    def _bibliographies(self, lines: list[Line]) -> list[str]:
        """The files of whole lists. That of one entry would only repeat it."""
        hrefs = (anchor.href for line in lines for anchor in line.anchors)
        urls = dict.fromkeys(map(self._document.resolve, filter(is_bibliography, hrefs)))
        of_entries = {link.url for hit in self._page.hits for link in hit.links}
        return [url for url in urls if url and url not in of_entries]

    def _is_announced(self, above: list[Heading], lines: list[Line]) -> bool:
        topics = [heading.topic for heading in above]
        topics += [topic_of(line.text, self._keywords) for line in lines if line.box.heading]
        return self._rule.take == "always" or Topic.PUBLICATIONS in topics

    def _selected_candidates(self) -> Iterator[Candidate]:
        rule = self._rule
        for root in self._roots:
            for node in root.css(rule.entries):
                parts = read_parts(read_lines([node], self._styles, self._skipped), self._keywords)
                if reference_parts(parts):
                    candidate = candidate_of(parts, ())
                    candidate.taken, candidate.reason = True, f"a rule selects {rule.entries}"
                    yield candidate

    def explain(self) -> Iterator[str]:
        yield self._summary
        for candidate in self._candidates:
            if candidate.strength > Strength.NOTHING or candidate.is_dated or candidate.taken:
                verdict = "taken" if is_wanted(candidate, self._options) else "left"
                kind = f"classed as {candidate.kind}, " if candidate.kind else ""
                excerpt = candidate.text[:_EXCERPT_CHARACTERS]
                yield f"{verdict} ({kind}{candidate.reason}): {excerpt}"


def page_lines(document: HtmlDocument) -> list[TextLine]:
    """All that the page shows, menus included and whatever the rules say."""
    lines = read_lines(document.tree.tags("body"), class_styles(document.tree), set())
    return [TextLine(line.text, line.spans, (), line.box.heading) for line in lines if line.text]
