"""The signs that an entry was misread in the way that an example was. Each lies from 0 to 1."""

import math
from collections.abc import Set

from rapidfuzz.distance import Indel

from harvester.catalogue.teaching.bounds import Found
from harvester.catalogue.teaching.layout import Layout
from harvester.catalogue.teaching.places import words_of
from harvester.catalogue.teaching.proposals import Example, Proposal

Features = dict[str, float]

_PRESENT = ("container", "volume", "issue", "pages", "publisher", "year", "authors", "editors")


def entry_likeness(example: Layout, entry: Layout) -> Features:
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


def field_likeness(example: Example, entry: Layout, proposal: Proposal) -> Features:
    field, model, right = proposal.field, example.layout, example.right
    was, now = getattr(example.record, field), getattr(entry.record, field)
    features: Features = {
        "both empty": not was and not now,
        "one empty": bool(was) != bool(now),
        "same value": _overlap(set(words_of(was or "")), set(words_of(now or ""))),
        "type is right": entry.record.type == right.type,
        "type was right": "type" not in example.misread,
        "confidence": entry.record.confidence,
    }
    if proposal.kind == "type":
        for name in ("volume", "pages"):
            has_it = bool(getattr(entry.record, name))
            features[f"alike in {name}"] = has_it == bool(getattr(right, name))
    if (old := model.places.get(field)) and (new := entry.places.get(field)):
        features["same edges"] = _edge_likeness(model, old, entry, new)
    if proposal.found:
        features |= _bounds_likeness(example, entry, field, proposal.found)
    return features


def _bounds_likeness(example: Example, entry: Layout, field: str, found: Found) -> Features:
    model, right, words = example.layout, example.right_places[field], found.words
    features: Features = {
        "votes": min(found.start_share, found.end_share),
        "same new edges": _edge_likeness(model, right, entry, words),
        "same length": _length_likeness(right, words),
        "same outline": _outline_likeness(model, right, entry, words),
        "same source": _sources(model, right) == _sources(entry, words),
    }
    old, new = model.places.get(field), entry.places.get(field)
    features["cut"] = bool(new and new.start <= words.start and words.stop <= new.stop)
    features["near"] = bool(new and new.start < words.stop and words.start < new.stop)
    moved, moving = (_moves(old, right), _moves(new, words)) if old and new else ({}, {})
    if moved and moved.keys() == moving.keys():
        pairs = [(moved[edge], moving[edge]) for edge in moved]
        features |= {
            "same move": 1.0,
            "same moved edges": min(_edge_likeness(model, a, entry, b) for a, b in pairs),
            "same moved outline": min(_outline_likeness(model, a, entry, b) for a, b in pairs),
            "same moved length": min(_length_likeness(a, b) for a, b in pairs),
            "same moved words": _overlap(
                {model.words[i] for a, _ in pairs for i in a},
                {entry.words[i] for _, b in pairs for i in b},
            ),
        }
    return features


def _moves(old: range, new: range) -> dict[tuple[str, bool], range]:
    """The words that each edge passes, by the edge and its direction."""
    edges = (("start", old.start, new.start), ("end", old.stop, new.stop))
    return {(edge, a < b): range(min(a, b), max(a, b)) for edge, a, b in edges if a != b}


def _sources(layout: Layout, words: range) -> set[str]:
    """The fields that these words were taken for."""
    return {f for f, at in layout.places.items() if at.start < words.stop and words.start < at.stop}


def _edge_likeness(one: Layout, words: range, other: Layout, others: range) -> float:
    edges = ((words.start, others.start), (words.stop, others.stop))
    return min(_overlap(set(one.contexts(a)), set(other.contexts(b))) for a, b in edges)


def _outline_likeness(one: Layout, words: range, other: Layout, others: range) -> float:
    return Indel.normalized_similarity(one.outline(words), other.outline(others)) ** 2


def _length_likeness(one: range, other: range) -> float:
    return min(len(one), len(other)) / max(len(one), len(other))


def _overlap(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / (len(one | other) or 1)
