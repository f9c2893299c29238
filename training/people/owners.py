"""Fit the weights by which `extractor.pages.features.owner` chooses a page's owner.

    python -m training.people.owners CORPUS

`owners.tsv` has the model-labelled owners: the digests of a page's name and of the family name,
which is "-" where the page presents no one person.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np
from scipy.optimize import minimize

from citation_styles.text.folding import fold
from extractor.pages.declared.meta import read_meta_tags
from extractor.pages.dom.document import parse_html
from extractor.pages.features.owner import AGAINST, MODEL_FILE, Candidate, candidates, choose
from extractor.pages.finding import read_sheet
from extractor.pages.keywords import load_keywords
from extractor.pages.options import DEFAULT_OPTIONS
from training.pages import FOLDS, LabelledPage, all_pages

LABELS = Path(__file__).with_name("owners.tsv")
_NOBODY = "-"
_PENALTY = 0.25
# An owner matters most where entries name nobody.
_NEEDED = 4
_IS_FOR = re.compile("alone|in address|in mail|works of")


class Example(NamedTuple):
    fold: int
    candidates: list[Candidate]
    owner: str
    weight: float


def digest(text: str) -> str:
    """Of the last word, so that it does not matter where a family name is taken to begin."""
    return sha256(fold(text).rpartition(" ")[2].encode()).hexdigest()[:8]


def page_digest(page: LabelledPage) -> str:
    return sha256(f"{page.origin}/{page.name}".encode()).hexdigest()[:10]


def candidates_of(page: LabelledPage) -> list[Candidate]:
    path = quote(Path(page.labels.get("source", {}).get("path", "")).name)
    document = parse_html(page.body, page.labels.get("url") or f"https://site.example/{path}")
    title = next((" ".join(node.text().split()) for node in document.tree.tags("title")), "")
    author = "".join(read_meta_tags(document.tree).get("author", ())[:1])
    lines = read_sheet(document, DEFAULT_OPTIONS)[0].lines
    return candidates(title, document.url, author, lines, load_keywords())


def examples(corpus: Path) -> Iterator[Example]:
    owners = dict(line.split() for line in LABELS.read_text("utf-8").splitlines())
    for page in all_pages(corpus):
        if owner := owners.get(page_digest(page)):
            is_needed = not all(entry["authors"] for entry in page.labels["entries"])
            yield Example(page.fold, candidates_of(page), owner, _NEEDED if is_needed else 1)


def fit(labelled: Sequence[Example]) -> dict[str, float]:
    """A softmax over each page's candidates and nobody, whose score is 0."""
    rows = [(n, one) for n, example in enumerate(labelled) for one in example.candidates]
    signs = sorted({sign for _, one in rows for sign in one.signs})
    x = np.array([[sign in one.signs for sign in signs] for _, one in rows], dtype=float)
    pages = np.array([n for n, _ in rows])
    is_owner = np.array([digest(one.name.family) == labelled[n].owner for n, one in rows])
    is_nobodys = np.bincount(pages, is_owner) == 0
    counts = np.array([example.weight for example in labelled])[: len(is_nobodys)]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(x @ weights)
        of_all, right = (
            1 + np.bincount(pages, odds),
            is_nobodys + np.bincount(pages, odds * is_owner),
        )
        slope = x.T @ (counts[pages] * odds * (1 / of_all[pages] - is_owner / right[pages]))
        penalty = _PENALTY * weights @ weights
        return counts @ np.log(of_all / right) + penalty, slope + 2 * _PENALTY * weights

    # With so few pages, a sign must not learn the opposite of what it means.
    bounds = [(0 if _IS_FOR.search(s) else None, 0 if s in AGAINST else None) for s in signs]
    best = minimize(loss, np.zeros(len(signs)), jac=True, bounds=bounds).x
    return {sign: round(float(weight), 2) for sign, weight in zip(signs, best, strict=True)}


def main() -> None:
    labelled, counts = list(examples(Path(sys.argv[1]))), Counter[str]()
    for held in range(FOLDS):
        weights = fit([example for example in labelled if example.fold != held])
        for example in (example for example in labelled if example.fold == held):
            chosen = choose(example.candidates, weights)
            right = bool(chosen and digest(chosen.family) == example.owner)
            counts.update(chosen=bool(chosen), right=right, owned=example.owner != _NOBODY)
    precision, recall = (counts["right"] / counts[name] for name in ("chosen", "owned"))
    print(f"{len(labelled)} pages, held out: precision {precision:.3f}, recall {recall:.3f}")
    MODEL_FILE.write_text(json.dumps(fit(labelled), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
