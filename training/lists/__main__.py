"""python -m training.lists fit CORPUS    rebuilds extractor/pages/lists/weights.npz
python -m training.lists measure CORPUS  prints figures cross-validated by site

The network has one member for each fold, fitted without that fold's sites. So measuring needs no
further fitting: each page is read by the one member that never saw its site.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np

from extractor.pages.features.table import Floats, Integers
from extractor.pages.lists.network import WEIGHTS, Network
from training.lists import calibration
from training.lists.corpus import (
    crawled_pages,
    hard_negatives,
    labelled_pages,
    public_references,
)
from training.lists.examples import Example, examples_of, invented_examples, real_examples
from training.lists.measuring import Outcome, figures, outcomes
from training.pages import FOLDS

SEED = 0
# Forked workers inherit these, which are too large to send.
_examples: list[Example] = []


def fit(corpus: Path, jobs: int) -> Network:
    from training.lists.fitting import vocabulary_of

    labelled = list(labelled_pages(corpus))
    real = real_examples(labelled, hard_negatives(list(crawled_pages(corpus)), labelled), SEED)
    _examples[:] = real + invented_examples(real, list(public_references(corpus)), SEED)
    vocabulary = vocabulary_of(real)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork")) as pool:
        members = list(pool.map(_fit_without, range(FOLDS), [vocabulary] * FOLDS))
    return calibrated(Network(vocabulary, members), real)


def _fit_without(fold: int, vocabulary: Integers) -> dict[str, Floats]:
    from training.lists.fitting import fit_member

    return fit_member([e for e in _examples if e.page.fold != fold], vocabulary, SEED + fold)


def calibrated(network: Network, real: list[Example]) -> Network:
    measured = out_of_fold(network, [example for example in real if not example.page.is_written])
    observed = calibration.observations([found for _, found in measured])
    lines = [calibration.fit_line(observed[name]) for name in ("own", "sureness")]
    for name, pairs in observed.items():
        print(f"{name}: {calibration.reliability(pairs)}")
    return Network(network.vocabulary, network.members, np.array(lines, np.float32))


def out_of_fold(network: Network, examples: list[Example]) -> list[tuple[Example, list[Outcome]]]:
    alone = [Network(network.vocabulary, [member]) for member in network.members]
    return [(e, list(outcomes(e, alone[e.page.fold]))) for e in examples if e.sheet]


def measure(corpus: Path, *, lists_errors: bool) -> None:
    measured = out_of_fold(Network.load(WEIGHTS), list(examples_of(labelled_pages(corpus))))
    for example, found in measured if lists_errors else ():
        taken = [outcome for outcome in found if outcome.is_taken]
        cited = {number for outcome in taken for number in outcome.entry.reference}
        faults = [(o.verdict, o.text) for o in taken if o.verdict in ("miscut", "stray")]
        own = (place for place in example.places if place.work.kind == "own")
        missed = (p for p in own if example.table.shown[p.title.start] not in cited)
        for fault, text in (*faults, *(("missed", place.work.title) for place in missed)):
            print(f"{example.page.name}: {fault}: {text[:200]}")
    for origin, pages in groupby(measured, lambda pair: pair[0].page.name.partition("/")[0]):
        shown = (f"{name} {round(value, 3)}" for name, value in figures(list(pages)).items())
        print(f"{origin}:", ", ".join(shown))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("action", choices=("fit", "measure"))
    parser.add_argument("corpus", type=Path, help="holds pages, lists, institutions, references")
    parser.add_argument("--jobs", type=int, default=2, help="members to fit at once")
    parser.add_argument("--errors", action="store_true", help="list each fault")
    arguments = parser.parse_args()
    if not (arguments.corpus / "lists").is_dir():
        parser.error(f"{arguments.corpus}: has no folder lists")
    if arguments.action == "fit":
        fit(arguments.corpus, arguments.jobs).save(WEIGHTS)
    measure(arguments.corpus, lists_errors=arguments.errors)


if __name__ == "__main__":
    main()
