"""Which proposals to follow. The weights are fitted by `python -m training.teaching`."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from citation_styles import Record
from extractor.pages.hit import Hit
from harvester.catalogue.teaching.layout import Context, Layout
from harvester.catalogue.teaching.likeness import Features, entry_likeness, field_likeness
from harvester.catalogue.teaching.proposals import Example, Proposal, Teacher, is_same

Weights = dict[str, Features]

SURE, POSSIBLE = 0.75, 0.35
MAX_EXAMPLES = 20

# Faults come together, and half a mend leaves a record at odds with itself.
_BESIDE_A_SURE_ONE = 0.5
# On new sites, what only one correction shows fails more often than the weights expect.
_IF_UNCONFIRMED = 0.83
_WORTH_MORE_IF_CONFIRMED = ("same traits", "same section", "has the marks", "confidence")
# For each entry, only the examples that are most like it are asked.
_ASKED = 3


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_text())
    return weights


class Lesson:
    def __init__(self, examples: Sequence[Example]) -> None:
        examples = examples[-MAX_EXAMPLES:]
        others = [[other for other in examples if other is not one] for one in examples]
        self._teachers = list(map(Teacher, examples, others))
        self._merits = list(map(_merits, self._teachers, others))
        self._marks = list(map(_marks, examples, others))

    def suggestions(self, hit: Hit, record: Record) -> tuple[dict[str, Any], dict[str, Any]]:
        """The other values that the entry surely should have, and those that it possibly should."""
        best: dict[str, tuple[float, Any]] = {}
        for proposal, features in self.candidates(Layout(hit, record)):
            odds = probability(proposal, features, shipped_weights())
            if odds >= best.get(proposal.field, (POSSIBLE,))[0]:
                best[proposal.field] = odds, proposal.value
        least = least_odds([odds for odds, _ in best.values()])
        sure = {field: value for field, (odds, value) in best.items() if odds >= least}
        return sure, {field: value for field, (_, value) in best.items() if field not in sure}

    def candidates(self, entry: Layout) -> Iterator[tuple[Proposal, Features]]:
        """Each proposal that would change something, with what speaks for and against it."""
        likeness = [entry_likeness(teacher.example.layout, entry) for teacher in self._teachers]
        asked = sorted(range(len(likeness)), key=lambda i: -sum(likeness[i].values()))[:_ASKED]
        proposed = {
            i: [p for p in self._teachers[i].proposals(entry) if not _is_met(p, entry.record)]
            for i in asked
        }
        for i, proposals in proposed.items():
            example = self._teachers[i].example
            fits = {p.field: field_likeness(example, entry, p) for p in proposals}
            for proposal in proposals:
                field, marks = proposal.field, self._marks[i][proposal.field]
                rivals = [p for j in asked if j != i for p in proposed[j] if p.field == field]
                shared = [_strength(fits.get(name)) for name in example.misread if name != field]
                context = {
                    "bias": 1.0,
                    "has the marks": len(marks & entry.traits) / (len(marks) or 1),
                    "seconded": any(is_same(p.value, proposal.value) for p in rivals),
                    "other faults shared": sum(shared) / (len(shared) or 1),
                    "other faults missing": 1 - min(shared, default=1),
                }
                features = likeness[i] | fits[field] | self._merits[i][field] | context
                yield proposal, _with_combinations(features)


def least_odds(of_an_entry: Sequence[float], sure: float = SURE) -> float:
    """Those from which an entry's proposals are followed."""
    return min(sure, _BESIDE_A_SURE_ONE) if max(of_an_entry, default=0) >= sure else sure


def _with_combinations(features: Features) -> Features:
    """Moving a field's edge and taking it from elsewhere are told by different signs."""
    confirmed = {
        f"confirmed, {n}": features[n] * features["confirmed"] for n in _WORTH_MORE_IF_CONFIRMED
    }
    if "near" not in features:
        return features | confirmed
    where = "near" if features["near"] else "far"
    return features | confirmed | {f"{where}, {name}": value for name, value in features.items()}


def probability(proposal: Proposal, features: Features, weights: Weights) -> float:
    """That the proposal is right. Labelled lists have too few cases of two kinds to fit them."""
    if proposal.kind == "turn":  # A list prints its names in one order.
        return float(not features["refuted"])
    if proposal.kind == "copy":  # The same misreading, or twice the same gap under one heading.
        is_gap = features["both empty"] and features["same section"] and features["confirmed"]
        return float(is_gap or features["same value"] == 1)
    if features.get("same moved words") == 1 and not features["refuted"]:
        return 1.0  # The very words that the example had too many or too few.
    score = sum(weights[proposal.kind].get(name, 0) * value for name, value in features.items())
    return (1 if features["confirmed"] else _IF_UNCONFIRMED) / (1 + math.exp(-score))


def _merits(teacher: Teacher, others: Sequence[Example]) -> dict[str, Features]:
    """For each field, how the teacher's proposals fare on the other examples."""
    tally = {field: {"confirmed": 0.0, "refuted": 0.0} for field in teacher.example.misread}
    for other in others:
        for proposal in teacher.proposals(other.layout):
            if _is_met(proposal, other.record):
                continue
            if _is_met(proposal, other.right):
                tally[proposal.field]["confirmed"] = 1.0
            else:
                tally[proposal.field]["refuted"] += 1 / len(others)
    return tally


def _marks(example: Example, others: Sequence[Example]) -> dict[str, set[Context]]:
    """For each fault, the traits of all examples that have it, and of no other."""
    marks = {field: set(example.layout.traits) for field in example.misread}
    for field, traits in marks.items():
        for other in others:
            is_alike = field != "type" or other.right.type == example.right.type
            if is_alike and field in other.misread:
                traits &= other.layout.traits
            else:
                traits -= other.layout.traits
    return marks


def _strength(fit: Features | None) -> float:
    if fit is None or fit["one empty"]:
        return 0.0
    return fit.get("votes", 1.0 if fit["both empty"] else 0.5 + fit["same value"] / 2)


def _is_met(proposal: Proposal, record: Record) -> bool:
    return is_same(proposal.value, getattr(record, proposal.field))
