"""Fit the weights of `harvester.catalogue.people.ownership`.

    python -m training.people.ownership CATALOGUE=VERDICTS.json ...

VERDICTS.json has under "pages" a verdict for each URL: "list" or "single" for the institution's
own, "unclear" for one to leave out. Any other page holds none of its works.
"""

import json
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
from harvester.catalogue.people import ownership
from harvester.catalogue.people.list_reading import read_lists
from harvester.catalogue.people.name_keys import name_key
from harvester.catalogue.people.ownership import Features, ListEvidence, Weights, probabilities
from harvester.catalogue.people.site_units import domain_of, site_units
from harvester.catalogue.schema.evidence import pages, sightings
from harvester.catalogue.store.database import Catalogue

_MODEL = Path(ownership.__file__).parent / "data/ownership.json"
_FOLDS = 5
_PENALTY = 0.3
_AGAINST = ("scattered", "unsigned", "strangers", "scattered_strangers")


@dataclass(eq=False)
class Page:
    crawl: str
    url: str
    evidence: ListEvidence
    works: list[str | None]
    is_own: bool | None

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
    for page in all_pages:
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


def fit(labelled: Sequence[Page], features_of: Callable[[Page], list[Features]]) -> Weights:
    """A long list weighs the root of its length, and a site of many pages likewise."""
    sizes = Counter((page.site, page.is_own) for page in labelled)
    examples = [
        (features, page.is_own, (len(page.works) * sizes[page.site, page.is_own]) ** -0.5)
        for page in labelled
        for features, work in zip(features_of(page), page.works, strict=True)
        if work
    ]
    names = [*examples[0][0], "bias"]
    x = np.array([[*features.values(), 1] for features, _, _ in examples])
    y, weight = np.array([example[1:] for example in examples], dtype=float).T
    # Without evidence, the page's own probability stands.
    prior = np.array([name == "page" for name in names], dtype=float)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        score = x @ w
        off = w - prior
        value = weight @ (np.logaddexp(0, score) - y * score) + _PENALTY * off @ off
        return value, x.T @ (weight * (expit(score) - y)) + 2 * _PENALTY * off

    # With so few sites, a feature must not learn the opposite of what it means.
    bounds = [(None, 0) if name in _AGAINST else (0, None) for name in names[:-1]]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=[*bounds, (None, None)])
    return {name: round(float(value), 3) for name, value in zip(names, best.x, strict=True)}


def train(
    all_pages: Sequence[Page], labelled: Sequence[Page]
) -> tuple[dict[str, Weights], dict[Page, list[Features]]]:
    alone = fit(labelled, lambda page: page.evidence.alone())
    features = in_context(all_pages, alone)
    return {"alone": alone, "among": fit(labelled, features.__getitem__)}, features


def held_out(all_pages: Sequence[Page]) -> dict[Page, list[float]]:
    """Each page as judged by weights that were fitted without its site."""
    fold_of = {page: zlib.crc32(page.site.encode()) % _FOLDS for page in all_pages}
    judged = {}
    for fold in range(_FOLDS):
        rest = [page for page in all_pages if fold_of[page] != fold and page.is_own is not None]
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
    for threshold in (ownership.PLAINLY_FOREIGN, 0.5, ownership.LIKELY_OWN, 0.9, 0.95):
        right, wrong = (sum(value >= threshold for value in values) for values in (own, strays))
        shares = f"precision {right / max(right + wrong, 1):.3f}, recall {right / len(own):.3f}"
        print(f"  from {threshold:.2f}: {shares}")


def main() -> None:
    all_pages = [page for argument in sys.argv[1:] for page in load(argument)]
    judged = held_out(all_pages)
    for crawl in sorted({page.crawl for page in all_pages}):
        report(crawl, judged)
    model, _ = train(all_pages, [page for page in all_pages if page.is_own is not None])
    _MODEL.write_text(json.dumps(model, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
