"""Lists as the catalogue would store them, each found by a network that never saw its site."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from extractor.pages.dom.document import PageError, parse_html
from extractor.pages.entries.parsing import parse_hits
from extractor.pages.finding import read_sheet
from extractor.pages.lists.listing import Listing
from extractor.pages.lists.network import Network, shipped_network
from extractor.pages.options import DEFAULT_OPTIONS
from harvester.catalogue.people.list_reading import listed_work
from harvester.catalogue.people.ownership import ListedWork, ListEvidence
from harvester.catalogue.people.site_units import domain_of
from training.lists.corpus import Page, crawled_pages, labelled_pages

LABELLED, INVENTED = "labelled", "invented"
_MOST_ENTRIES = 30
_AUTHORS_READ, _WORKS_OF_AN_AUTHOR, _SHARE_OF_TEACHERS = (4, 8, 16), (1, 1, 1, 2, 4), 0.05
_OWN_VERDICTS = {"list": True, "single": True, "unclear": None}


class Judged(NamedTuple):
    """Lists of one `harvest` know each other. `is_own` is None where the label is unclear."""

    harvest: str
    origin: str
    site: str
    url: str
    evidence: ListEvidence
    is_own: bool | None

    @property
    def domain(self) -> tuple[str, str]:
        return self.harvest, domain_of(self.url)


def real_lists(corpus: Path) -> Iterator[Judged]:
    """The labelled pages are one harvest, which knows few lists of a domain; each crawl is another.

    Of a crawl only the sites with a labelled page count: any other may be kept for measuring.
    """
    whole = shipped_network()
    members = [Network(whole.vocabulary, [one], whole._calibration) for one in whole.members]
    labelled = list(labelled_pages(corpus))
    pages: list[tuple[Page, str, bool | None]]
    pages = [(page, LABELLED, bool(page.own_works)) for page in labelled]
    sites = {page.site for page in labelled}
    for page, verdict in crawled_pages(corpus):
        if page.site in sites:
            pages.append((page, page.site.partition("/")[0], _OWN_VERDICTS.get(verdict, False)))
    for number, (page, harvest, is_own) in enumerate(pages):
        url = page.url or f"https://site{number}.example/"
        if (evidence := _read(page.body, url, members[page.fold])) and evidence.entries:
            origin = "written" if page.is_written else harvest
            yield Judged(harvest, origin, page.site, url, evidence, is_own)


def _read(body: bytes, url: str, network: Network) -> ListEvidence | None:
    try:
        sheet, _ = read_sheet(parse_html(body, url), DEFAULT_OPTIONS)
    except PageError:
        return None
    hits = Listing(sheet, network=network).hits()[:_MOST_ENTRIES]
    read = zip(parse_hits(hits), hits, strict=True)
    entries = [listed_work(record.to_csl(), hit.to_json()) for record, hit in read if record]
    return ListEvidence(url, sheet.owner, entries)


def invented_readings(real: Sequence[Judged]) -> Iterator[Judged]:
    """Reading lists that look just like own ones, which no labelled page does: one for each
    crawled site, of other domains' entries and now and then one of the site's own."""
    draw = random.Random(0)
    own = [one for one in real if one.is_own]
    hosts = {one.site: one for one in own if one.harvest != LABELLED}
    for host in hosts.values():
        others = [one for one in own if one.domain[1] != host.domain[1]]
        entries: list[ListedWork] = []
        for _ in range(draw.choice(_AUTHORS_READ)):
            source = (host if draw.random() < _SHARE_OF_TEACHERS else draw.choice(others)).evidence
            count = min(draw.choice(_WORKS_OF_AN_AUTHOR), len(source.entries))
            entries += [e._replace(implies_owner=False) for e in draw.sample(source.entries, count)]
        evidence = ListEvidence(host.url, None, entries)
        yield host._replace(origin=INVENTED, evidence=evidence, is_own=False)
