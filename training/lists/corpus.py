"""Real material: labelled pages, crawled ones that list nothing of their own, and references."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from extractor.pages import may_hold_hits
from harvester.core.captures import Capture
from harvester.sources.archives.reading import read_captures
from training.pages import all_pages, fold_of

_SITE = re.compile(
    r"//www\.uni-bamberg\.de/([^/]+)|//www\.ics\.uci\.edu/(?:~|%7[Ee])([^/]+)|//([^.]+)"
)
_MOST_PER_SITE = 20


class Work(NamedTuple):
    """What a page prints about a work, verbatim. `authors` are family names."""

    title: str
    authors: tuple[str, ...] = ()
    year: str = ""
    container: str = ""
    pages: str = ""
    kind: str = "own"


class Page(NamedTuple):
    """`ignored` are the titles of what counts neither way. On an invented or written page,
    `works` are all that is cited, whoever wrote it."""

    name: str
    site: str
    url: str
    body: bytes
    works: tuple[Work, ...] = ()
    ignored: tuple[str, ...] = ()
    origin: str = "labelled"
    language: str = "en"

    @property
    def fold(self) -> int:
        return fold_of(self.site)

    @property
    def own_works(self) -> list[Work]:
        return [work for work in self.works if work.kind == "own"]

    @property
    def is_written(self) -> bool:
        return self.name.startswith("written/")


def labelled_pages(corpus: Path) -> Iterator[Page]:
    for page in all_pages(corpus):
        labels = page.labels
        works = [_work(entry, "own") for entry in labels["entries"]]
        works += [_work(entry, entry["type"]) for entry in labels.get("others", ())]
        yield Page(
            f"{page.origin}/{page.name}",
            page.site,
            labels.get("url") or "",
            page.body,
            tuple(works),
            tuple(labels.get("ignore", ())),
            language=labels["language"],
        )


def _work(entry: dict[str, Any], kind: str) -> Work:
    year, container, pages = (str(entry.get(key) or "") for key in ("year", "container", "pages"))
    return Work(entry["title"], tuple(entry["authors"]), year, container, pages, kind)


class Quotation(NamedTuple):
    """A real citation, as lines of HTML."""

    work: Work
    lines: list[str]


def public_references(corpus: Path) -> Iterator[tuple[Work, str, str]]:
    """AnyStyle's references, each with the text before and behind its title."""
    for name in ("core", "gold", "good"):
        for sequence in etree.parse(corpus / f"references/train/anystyle/{name}.xml").getroot():
            fields = [field for field in sequence if field.tag != "citation-number"]
            tags, texts = (
                [f.tag for f in fields],
                [" ".join((f.text or "").split()) for f in fields],
            )
            if tags.count("title") == 1 and tags[0] == "author" and tags[-1] != "title":
                at = tags.index("title")
                before, behind = " ".join(texts[:at]), " ".join(texts[at + 1 :])
                yield Work(texts[at], (texts[0],), container=behind), before, behind


def crawled_pages(corpus: Path) -> Iterator[tuple[Page, str]]:
    """The pages that pass the screen, each with its verdict, if it has one."""
    for path in sorted(corpus.glob("institutions/*.json")):
        verdicts = json.loads(path.read_text("utf-8"))["pages"]
        for capture in read_captures([str(path.with_suffix(".warc.zst"))]):
            if isinstance(capture, Capture) and may_hold_hits(capture.body, capture.url):
                found = _SITE.search(capture.url)
                site = f"{path.stem}/{found[found.lastindex or 0] if found else ''}"
                page = Page(capture.url, site, capture.url, capture.body, origin="crawled")
                yield page, verdicts.get(capture.url, "")


def hard_negatives(crawled: list[tuple[Page, str]], labelled: list[Page]) -> Iterator[Page]:
    """Only from sites that have a labelled page: any other may be in a set kept for measuring."""
    sites, urls = {page.site for page in labelled}, {page.url for page in labelled}
    counts: Counter[tuple[str, str]] = Counter()
    for page, verdict in sorted(crawled, key=lambda pair: sha256(pair[0].url.encode()).digest()):
        if verdict in ("", "none", "others") and page.site in sites and page.url not in urls:
            counts[page.site, verdict] += 1
            if counts[page.site, verdict] <= _MOST_PER_SITE:
                yield page
