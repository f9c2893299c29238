"""Which proposals to follow: those for an entry that seems misread in the way that the example was.

The weights are fitted by `python -m training.teaching`.
"""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from rapidfuzz.distance import Indel

from citation_styles import Record
from extractor.pages.hit import Hit
from harvester.catalogue.teaching.layout import Layout
from harvester.catalogue.teaching.places import words_of
from harvester.catalogue.teaching.proposals import Example, Proposal, Teacher, is_same

Features = dict[str, float]
Weights = dict[str, Features]

SURE, POSSIBLE = 0.8, 0.35
MAX_EXAMPLES = 20

_PRESENT = ("container", "volume", "issue", "pages", "publisher", "year", "authors", "editors")


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_text())
    return weights


class Lesson:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples = examples[-MAX_EXAMPLES:]
        self._teachers = [
            Teacher(example, [other for other in examples if other is not example])
            for example in examples
        ]
        self._common = [{f: self._common_traits(one, f) for f in one.misread} for one in examples]
        self._records = [self._record_of(teacher) for teacher in self._teachers]

    def suggestions(self, hit: Hit, record: Record) -> tuple[dict[str, Any], dict[str, Any]]:
        """The other values that the entry surely should have, and those that it possibly should."""
        best: dict[str, tuple[float, Any]] = {}
        for proposal, features in self.candidates(Layout(hit, record)):
            odds = probability(proposal, features, shipped_weights())
            if odds >= best.get(proposal.field, (POSSIBLE,))[0]:
                best[proposal.field] = odds, proposal.value
        sure = {field: value for field, (odds, value) in best.items() if odds >= SURE}
        return sure, {field: value for field, (_, value) in best.items() if field not in sure}

    def candidates(self, entry: Layout) -> Iterator[tuple[Proposal, Features]]:
        """Each proposal that would change something, with what speaks for and against it."""
        proposed = [
            [p for p in teacher.proposals(entry) if not _is_met(p, entry.record)]
            for teacher in self._teachers
        ]
        likeness = [_likeness(example.layout, entry) for example in self._examples]
        for index, example in enumerate(self._examples):
            own = {p.field: _fit(example, entry, p) for p in proposed[index]}
            for proposal in proposed[index]:
                field = proposal.field
                seconded = [
                    any(p.field == field and is_same(p.value, proposal.value) for p in some)
                    for some in proposed
                ]
                rivals = [
                    sum(likeness[i].values()) for i, agrees in enumerate(seconded) if not agrees
                ]
                besides = [_strength(own.get(name)) for name in example.misread if name != field]
                context = {
                    "bias": 1.0,
                    "has the common traits": _overlap(
                        self._common[index][field], entry.traits, True
                    ),
                    "type is right": entry.record.type == example.right.type,
                    "type was right": "type" not in example.misread,
                    "confidence": entry.record.confidence,
                    "field confidence": entry.record.field_confidence.get(field, 0.5),
                    "surer than example": max(
                        0,
                        entry.record.field_confidence.get(field, 0.5)
                        - example.record.field_confidence.get(field, 0.5),
                    ),
                    "seconded": sum(seconded) > 1,
                    "nearer rival": max(0, max(rivals, default=0) - sum(likeness[index].values())),
                    "other faults shared": sum(besides) / len(besides) if besides else 0,
                    "other faults missing": 1 - min(besides) if besides else 0,
                }
                yield proposal, likeness[index] | own[field] | self._records[index][field] | context

    def _common_traits(self, example: Example, field: str) -> set[Any]:
        """Those of the examples with this fault, but for those that the others have too."""
        traits = set(example.layout.traits)
        for other in self._examples:
            is_alike = field in other.misread and (
                field != "type" or other.right.type == example.right.type
            )
            traits = traits & other.layout.traits if is_alike else traits - other.layout.traits
        return traits

    def _record_of(self, teacher: Teacher) -> dict[str, Features]:
        """For each field, how the teacher's proposals fare on the other examples."""
        tally = {f: {"confirmed": 0.0, "refuted": 0.0} for f in teacher.example.misread}
        others = [other for other in self._examples if other is not teacher.example]
        for other in others:
            for proposal in teacher.proposals(other.layout):
                if _is_met(proposal, other.record):
                    continue
                if _is_met(proposal, other.right):
                    tally[proposal.field]["confirmed"] = 1.0
                else:
                    tally[proposal.field]["refuted"] += 1 / len(others)
        return tally


def probability(proposal: Proposal, features: Features, weights: Weights) -> float:
    if proposal.kind == "turn":  # A list prints its names in one order.
        return float(not features["refuted"])
    if proposal.kind == "copy":  # The same misreading, or the same gap under one heading.
        is_alike = features["same section"] if features["both empty"] else features["same value"]
        return float(is_alike == 1 and bool(features["confirmed"] or not features["both empty"]))
    score = sum(weights[proposal.kind].get(name, 0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-score))


def _is_met(proposal: Proposal, record: Record) -> bool:
    return is_same(proposal.value, getattr(record, proposal.field))


def _likeness(example: Layout, entry: Layout) -> Features:
    one, other = example.record, entry.record
    present = [bool(getattr(one, name)) == bool(getattr(other, name)) for name in _PRESENT]
    return {
        "same section": example.section == entry.section,
        "same type": one.type == other.type,
        "same fields": (sum(present) / len(present)) ** 3,
        "same skeleton": Indel.normalized_similarity(example.skeleton, entry.skeleton) ** 2,
        "same traits": _overlap(example.traits, entry.traits),
        "same imprint": math.sqrt(_overlap(example.imprint, entry.imprint)),
    }


def _fit(example: Example, entry: Layout, proposal: Proposal) -> Features:
    """Whether the field was read here as it was in the example."""
    field, model = proposal.field, example.layout
    was, now = getattr(example.record, field), getattr(entry.record, field)
    features: Features = {
        "both empty": not was and not now,
        "one empty": bool(was) != bool(now),
        "same value": _overlap(set(words_of(was or "")), set(words_of(now or ""))),
    }
    if proposal.kind == "type":
        right = example.right
        features["same value"] = was == now
        features["same venue"] = _overlap(set(words_of(right.container)), entry.imprint, True)
        for name in ("volume", "pages"):
            features[f"alike in {name}"] = bool(getattr(right, name)) == bool(
                getattr(entry.record, name)
            )
    old, new = model.places.get(field), entry.places.get(field)
    if old and new:
        edges = zip((old.start, old.stop), (new.start, new.stop), strict=True)
        features["same edges"] = min(_gap_likeness(model, a, entry, b) for a, b in edges)
    if not proposal.found:
        return features
    right_words, words = example.right_places[field], proposal.found.words
    edges = zip((right_words.start, right_words.stop), (words.start, words.stop), strict=True)
    features |= {
        "votes": min(proposal.found.start_share, proposal.found.end_share),
        "same new edges": min(_gap_likeness(model, a, entry, b) for a, b in edges),
        "same length": min(len(words), len(right_words)) / max(len(words), len(right_words)),
        "same source": _sources(model, right_words) == _sources(entry, words),
        "is title": field == "title",
        "same outline": Indel.normalized_similarity(
            model.outline(right_words), entry.outline(words)
        )
        ** 2,
        "cuts a run": any(
            entry.gaps[a] == " " != model.gaps[b]
            for a, b in ((words.start, right_words.start), (words.stop, right_words.stop))
        ),
    }
    if old and new:
        moved, moving = _moves(old, right_words), _moves(new, words)
        if moved.keys() == moving.keys():
            features["same move"] = 1.0
            features["same moved outline"] = (
                min(
                    Indel.normalized_similarity(model.outline(moved[k]), entry.outline(moving[k]))
                    ** 2
                    for k in moved
                )
                if moved
                else 0
            )
            features["same moved length"] = min(
                (
                    min(len(moved[k]), len(moving[k])) / max(len(moved[k]), len(moving[k]))
                    for k in moved
                ),
                default=0,
            )
            features["same moved words"] = _overlap(
                {model.words[i] for some in moved.values() for i in some},
                {entry.words[i] for some in moving.values() for i in some},
            )
    return features


def _strength(fit: Features | None) -> float:
    if fit is None or fit["one empty"]:
        return 0.0
    return fit.get("votes", 1.0 if fit["both empty"] else 0.5 + fit["same value"] / 2)


def _moves(old: range, new: range) -> dict[tuple[str, bool], range]:
    """The words that each edge passes, by the edge and its direction."""
    edges = (("start", old.start, new.start), ("end", old.stop, new.stop))
    return {(edge, a < b): range(min(a, b), max(a, b)) for edge, a, b in edges if a != b}


def _sources(layout: Layout, words: range) -> set[str]:
    """The fields that these words were taken for."""
    return {f for f, at in layout.places.items() if at.start < words.stop and words.start < at.stop}


def _gap_likeness(one: Layout, gap: int, other: Layout, other_gap: int) -> float:
    return _overlap(set(one.contexts(gap)), set(other.contexts(other_gap)))


def _overlap(one: set[Any], other: set[Any], of_first: bool = False) -> float:
    return len(one & other) / (len(one if of_first else one | other) or 1)
