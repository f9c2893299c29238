"""The probability that a record needs no correction: a logistic model.

It is fitted on records of sites that the tagger and the type model had not seen.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from statistics import fmean

import numpy as np

from citation_styles import Name, Record
from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger.batch import Floats
from extractor.pages.entries.draft import Draft
from extractor.pages.entries.models import Features, weigh
from extractor.pages.entries.types import CONTAINED

_DOUBTED = {
    label: LABELS.index(label)
    for label in (
        *(Label.TITLE, Label.AUTHORS, Label.EDITORS, Label.JOURNAL),
        *(Label.DATE, Label.VOLUME, Label.PAGES, Label.OTHER),
    )
}
_ORDERED = (Label.AUTHORS, Label.TITLE, Label.JOURNAL, Label.BOOKTITLE)


def set_confidences(entries: Sequence[Draft], weights: Floats) -> None:
    chances = 1 / (1 + np.exp(-weigh(confidence_features(entries), weights)[:, 0]))
    for entry, chance in zip(entries, chances.tolist(), strict=True):
        entry.record.confidence = chance if entry.record.title else 0.0


def confidence_features(entries: Sequence[Draft]) -> list[Features]:
    """For the entries of one list, which is more often misread as a whole than in one place."""
    table = [_doubts(entry) | dict.fromkeys(_signs(entry), 1.0) for entry in entries]
    shared = ("any doubt", "title", "authors", "type", "no year", "no venue", "odd name")
    means = {f"list {name}": fmean(row.get(name, 0) for row in table) for name in shared}
    orders = list(map(_order, entries))
    counts = Counter(orders)
    return [
        row | means | {"usual order": counts[order] / len(entries)}
        for row, order in zip(table, orders, strict=True)
    ]


def _doubts(entry: Draft) -> dict[str, float]:
    doubts = {
        "type": 1 - entry.record.field_confidence.get("type", 1),
        "cut": 1 - entry.hit.sureness,
    }
    if entry.tagging:
        doubts |= {label: entry.tagging.doubts[index] for label, index in _DOUBTED.items()}
        doubts["prose"] = entry.tagging.prose
    doubts["any doubt"] = max(doubt for name, doubt in doubts.items() if name != Label.OTHER)
    # A small doubt tells much more than none, which only a logarithm shows.
    scaled = {name: log(1 + 1000 * doubt) / 7 for name, doubt in doubts.items()}
    return scaled | {f"much {name}": doubt for name, doubt in doubts.items()}


def _signs(entry: Draft) -> Iterator[str]:
    record, text = entry.record, entry.hit.text
    people = record.authors or record.editors
    counts = Counter(segment.label for segment in entry.segments)
    remarks = sum(s.end - s.start for s in entry.segments if s.label is Label.OTHER)
    signs = {
        "always": True,
        f"is {record.type}": True,
        "only declared": not entry.tagging,
        "declared": entry.hit.declared and entry.hit.declared.title,
        "bare": is_bare(record),
        "no year": not record.year,
        "no names": not people,
        "no venue": record.type in CONTAINED and not record.container,
        "odd name": any(map(_is_odd, people)),
        "long name": any(len(name.given.split()) > 1 and "." not in name.given for name in people),
        "many names": len(people) > 8,
        "editors": record.editors,
        "status": record.status,
        "pages": "-" in record.pages,
        "volume": record.volume,
        "short title": len(record.title) < 20,
        "stop in title": ". " in record.title,
        "bracket in title": "(" in record.title or "[" in record.title,
        "comma in venue": "," in record.container,
        "stop in venue": ". " in record.container and len(record.container) > 40,
        "short venue": 0 < len(record.container) < 10,
        "two venues": counts[Label.JOURNAL] + counts[Label.BOOKTITLE] > 1,
        "two dates": counts[Label.DATE] > 1,
        "two bylines": counts[Label.AUTHORS] > 1,
        "long remarks": remarks > 60,
        "long": len(text) > 400,
    }
    yield from (name for name, holds in signs.items() if holds)
    yield from (f"inferred {name}" for name in record.inferred)


def is_bare(record: Record) -> bool:
    """A title alone may be read right, and is still no record without a correction."""
    is_named = (record.authors or record.editors) and "authors" not in record.inferred
    return not (is_named or record.year or record.container or record.publisher or record.doi)


def _is_odd(name: Name) -> bool:
    """Such names mostly come from a list that was split in the wrong places."""
    words = f"{name.given} {name.family}".split()
    is_long = sum(len(word) > 2 and "." not in word for word in words) > 3
    return is_long or (not name.given and name.family.isascii()) or len(name.family) < 2


def _order(entry: Draft) -> tuple[Label, ...]:
    labels = (s.label for s in entry.segments if s.label in _ORDERED)
    return tuple(Label.JOURNAL if label is Label.BOOKTITLE else label for label in labels)
