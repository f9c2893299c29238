"""Fit the weights of `harvester.catalogue.people.ownership`.

    python -m training.people.ownership CATALOGUE=VERDICTS.json ...

VERDICTS.json has under "pages" a verdict for each URL: "list" or "single" for the institution's
own, "unclear" for one to leave out. Any other page holds none of its works. Only the sites that
occur in the last catalogue are fitted on, since any other may be in a set kept for measuring.
"""

import json
import random
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sqlalchemy import select

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.people import ownership
from harvester.catalogue.people.list_reading import read_lists
from harvester.catalogue.people.ownership import (
    Features,
    ListedWork,
    ListEvidence,
    Weights,
    probabilities,
)
from harvester.catalogue.people.site_units import domain_of, site_units
from harvester.catalogue.schema.evidence import pages, sightings
from harvester.catalogue.store.database import Catalogue

_MODEL = Path(ownership.__file__).parent / "data/ownership.json"
_FOLDS = 5
_PENALTY = 0.3
_AUTHORS_READ, _WORKS_OF_AN_AUTHOR, _SHARE_OF_TEACHERS = (1, 2, 4, 8, 16), (1, 1, 1, 2, 4), 0.05
_AGAINST = ("scattered", "strangers", "scattered_strangers")


@dataclass(eq=False)
class Page:
    crawl: str
    url: str
    evidence: ListEvidence
    works: list[str | None]
    is_own: bool | None
    is_invented: bool = False

    @property
    def site(self) -> str:
        """A personal folder, a subdomain or a unit's folder: what is held out together."""
        folder = urlsplit(self.url).path.partition("/")[2].partition("/")[0]
        return folder if folder[:1] == "~" else [domain_of(self.url), *site_units(self.url)][-1]


def load(argument: str) -> list[Page]:
    database, _, labels = argument.partition("=")
    verdicts = json.loads(Path(labels).read_text("utf-8"))["pages"]
    with Catalogue.open(database) as catalogue, catalogue.reading() as connection:
        stored = read_lists(connection, connection.scalars(select(pages.c.url_key)).all(), {})
        work_of: dict[int, str | None] = dict(
            connection.execute(select(*sightings.c["id", "work_id"])).all()
        )
    truth = {"list": True, "single": True, "unclear": None}
    return [
        Page(Path(labels).stem, url, found, [work_of[i] for i in ids], truth.get(verdict, False))
        for url, ids, found in stored.values()
        for verdict in [verdicts.get(url, "")]
    ]


def in_context(all_pages: Sequence[Page], alone: Weights) -> dict[Page, list[Features]]:
    vouching, own_lists = defaultdict(set), Counter[tuple[str, str]]()
    for page in (page for page in all_pages if not page.is_invented):
        members = page.evidence.members(probabilities(page.evidence.alone(), alone))
        own_lists[page.crawl, domain_of(page.url)] += bool(members)
        for key in members:
            vouching[page.crawl, key].add(page)

    def is_member(page: Page, name: Name) -> bool:
        return any(other is not page for other in vouching[page.crawl, name_key(name)])

    return {
        page: page.evidence.among(
            partial(is_member, page), own_lists[page.crawl, domain_of(page.url)]
        )
        for page in all_pages
    }


def invent_readings(labelled: Sequence[Page]) -> list[Page]:
    """Few real reading lists are labelled. These put other domains' own entries on a site:
    a few of one author at a time, and now and then one of the site's own."""
    draw = random.Random(0)
    own = [page for page in labelled if page.is_own]
    sizes = Counter((page.crawl, domain_of(page.url)) for page in own)
    hosts = {(p.crawl, p.site): p for p in own if sizes[p.crawl, domain_of(p.url)] > _FOLDS}
    invented = []
    for host in hosts.values():
        others = [page for page in own if domain_of(page.url) != domain_of(host.url)]
        entries: list[ListedWork] = []
        for _ in range(draw.choice(_AUTHORS_READ)):
            source = (host if draw.random() < _SHARE_OF_TEACHERS else draw.choice(others)).evidence
            count = min(draw.choice(_WORKS_OF_AN_AUTHOR), len(source.entries))
            entries += [e._replace(implies_owner=False) for e in draw.sample(source.entries, count)]
        evidence = ListEvidence(host.url, None, entries)
        invented.append(Page(host.crawl, host.url, evidence, ["-"] * len(entries), False, True))
    return invented


def fit(labelled: Sequence[Page], features_of: Callable[[Page], list[Features]]) -> Weights:
    """Log likelihood ratios, to be added to the page's log odds: both classes weigh the same.

    A long list weighs the root of its length, and a site of many pages likewise.
    """
    sizes = Counter((page.crawl, page.site, page.is_own) for page in labelled)
    examples = [
        (features, page.is_own, len(page.works) * sizes[page.crawl, page.site, page.is_own])
        for page in labelled
        for features, work in zip(features_of(page), page.works, strict=True)
        if work
    ]
    names = [name for name in examples[0][0] if name != "page"]
    x = np.array([[features[name] for name in names] for features, _, _ in examples])
    y, size = np.array([example[1:] for example in examples], dtype=float).T
    weight = size**-0.5
    weight[y == 1] *= weight[y == 0].sum() / weight[y == 1].sum()

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        score = x @ w
        value = weight @ (np.logaddexp(0, score) - y * score) + _PENALTY * w @ w
        return value, x.T @ (weight * (expit(score) - y)) + 2 * _PENALTY * w

    # With so few sites, a feature must not learn the opposite of what it means.
    bounds = [(None, 0) if name in _AGAINST else (0, None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds)
    fitted = {name: round(float(value), 3) for name, value in zip(names, best.x, strict=True)}
    return {"page": 1.0, **fitted}


def train(
    all_pages: Sequence[Page], labelled: Sequence[Page]
) -> tuple[dict[str, Weights], dict[Page, list[Features]]]:
    invented = invent_readings(labelled)
    labelled = [*labelled, *invented]
    alone = fit(labelled, lambda page: page.evidence.alone())
    features = in_context([*all_pages, *invented], alone)
    return {"alone": alone, "among": fit(labelled, features.__getitem__)}, features


def held_out(all_pages: Sequence[Page], labelled: Sequence[Page]) -> dict[Page, list[float]]:
    """Each page as judged by weights that were fitted without its site."""
    fold_of = {page: zlib.crc32(page.site.encode()) % _FOLDS for page in all_pages}
    judged = {}
    for fold in range(_FOLDS):
        rest = [page for page in labelled if fold_of[page] != fold]
        model, features = train(all_pages, rest)
        for page in all_pages:
            if fold_of[page] == fold:
                judged[page] = probabilities(features[page], model["among"])
    return judged


def report(crawl: str, judged: dict[Page, list[float]]) -> None:
    best: dict[str, float] = defaultdict(float)
    verdicts = defaultdict(set)
    for page, values in judged.items():
        for work, value in zip(page.works, values, strict=True):
            if work and page.crawl == crawl:
                best[work] = max(best[work], value)
                verdicts[work].add(page.is_own)
    own = [best[work] for work in best if True in verdicts[work]]
    strays = [best[work] for work in best if verdicts[work] == {False}]
    print(f"{crawl}: {len(own)} own works and {len(strays)} others, held out by site")
    for threshold in sorted({ownership.PLAINLY_FOREIGN, 0.5, ownership.LIKELY_OWN, 0.95}):
        right, wrong = (sum(value >= threshold for value in values) for values in (own, strays))
        shares = f"precision {right / max(right + wrong, 1):.3f}, recall {right / len(own):.3f}"
        print(f"  from {threshold:.2f}: {shares}")


def main() -> None:
    all_pages = [page for argument in sys.argv[1:] for page in load(argument)]
    sites = {page.site for page in all_pages if page.crawl == all_pages[-1].crawl}
    labelled = [page for page in all_pages if page.site in sites and page.is_own is not None]
    judged = held_out(all_pages, labelled)
    for crawl in sorted({page.crawl for page in all_pages}):
        report(crawl, judged)
    model, _ = train(all_pages, labelled)
    _MODEL.write_text(json.dumps(model, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
