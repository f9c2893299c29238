"""Fit the weights of `harvester.catalogue.people.ownership`, and print figures held out by site.

python -m training.people.ownership CORPUS
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.people import ownership
from harvester.catalogue.people.ownership import Features, Weights, probabilities
from training.pages import FOLDS, fold_of
from training.people.lists import INVENTED, Judged, invented_readings, real_lists

_MODEL = Path(ownership.__file__).parent / "data/ownership.json"
_PENALTY = 0.3
# Enough that a long list of strangers waits, whatever its heading.
_INVENTED_WEIGHT = 0.3
_BANDS = (ownership.PLAINLY_FOREIGN, 0.5, ownership.LIKELY_OWN, 0.95)

Example = tuple[Judged, list[Features]]


def in_context(lists: Sequence[Judged], alone: Weights) -> list[Example]:
    vouching, own_lists = defaultdict(set), Counter[tuple[str, str]]()
    for one in (one for one in lists if one.origin != INVENTED):
        members = one.evidence.members(probabilities(one.evidence.alone(), alone))
        own_lists[one.domain] += bool(members)
        for key in members:
            vouching[one.harvest, key].add(one)

    def is_member(asking: Judged, name: Name) -> bool:
        return any(other is not asking for other in vouching[asking.harvest, name_key(name)])

    return [
        (one, one.evidence.among(partial(is_member, one), own_lists[one.domain])) for one in lists
    ]


def fit(examples: Sequence[Example]) -> Weights:
    """A long list weighs the root of its length, and a site of many lists likewise."""
    labelled = [(one, table) for one, table in examples if one.is_own is not None]
    sizes = Counter((one.origin, one.site, one.is_own) for one, _ in labelled)
    names = list(labelled[0][1][0])
    x = np.array([[row[name] for name in names] for _, table in labelled for row in table])
    y, weight = np.array(
        [
            (one.is_own, share * (len(table) * sizes[one.origin, one.site, one.is_own]) ** -0.5)
            for one, table in labelled
            for share in [_INVENTED_WEIGHT if one.origin == INVENTED else 1] * len(table)
        ]
    ).T

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        score = x @ w
        value = weight @ (np.logaddexp(0, score) - y * score) + _PENALTY * w @ w
        return value, x.T @ (weight * (expit(score) - y)) + 2 * _PENALTY * w

    best = minimize(loss, np.zeros(len(names)), jac=True).x
    return {name: round(float(value), 2) for name, value in zip(names, best, strict=True)}


def report(examples: Sequence[Example]) -> None:
    said: list[tuple[float, bool]] = []
    for fold in range(FOLDS):
        weights = fit([example for example in examples if fold_of(example[0].site) != fold])
        for one, table in examples:
            is_real = one.is_own is not None and one.origin not in (INVENTED, "written")
            if is_real and fold_of(one.site) == fold:
                said += [(value, bool(one.is_own)) for value in probabilities(table, weights)]
    values, held = np.array(said).T
    bands = np.digitize(values, _BANDS)
    for band in np.unique(bands):
        within, least = bands == band, (0, *_BANDS)[band]
        print(f"from {least}: {within.sum()} entries, of which {held[within].mean():.3f} are own")


def main() -> None:
    lists = list(real_lists(Path(sys.argv[1])))
    lists += list(invented_readings(lists))
    alone = fit([(one, one.evidence.alone()) for one in lists])
    examples = in_context(lists, alone)
    report(examples)
    _MODEL.write_text(json.dumps({"alone": alone, "among": fit(examples)}, indent=1) + "\n")


if __name__ == "__main__":
    main()
