"""The probability that a record needs no correction.

The model is fitted on records of sites that the tagger and the type model had not seen. The order
of the features is that of its weights: changing them means fitting again.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from citation_styles import Name, Record
from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger.batch import Doubles, Floats
from extractor.pages.entries.draft import Draft
from extractor.pages.entries.models import Network
from extractor.pages.entries.types import CONTAINED, TYPES

_DOUBTED = [
    LABELS.index(Label(name))
    for name in ("title", "authors", "editors", "journal", "date", "volume", "pages", "other")
]
_ORDERED = (Label.AUTHORS, Label.TITLE, Label.JOURNAL, Label.BOOKTITLE)
_INFERRED = ("authors", "year", "type")
_YEAR = re.compile(r"(?:19|20)\d\d")
_RANGE = re.compile(r"\d ?[-–]+ ?\d")


def set_confidences(entries: Sequence[Draft], model: Network) -> None:
    chances = 1 / (1 + np.exp(-model.scores(confidence_features(entries))))
    for entry, chance in zip(entries, chances.tolist(), strict=True):
        entry.record.confidence = chance if entry.record.title else 0.0


def confidence_features(entries: Sequence[Draft]) -> Floats:
    """For the entries of one list, which is more often misread as a whole than in one place."""
    records = [entry.record for entry in entries]
    doubts = np.array(list(map(_doubts, entries)), np.float32).clip(0, 1)
    doubts = np.column_stack((doubts, doubts[:, :-1].max(axis=1)))
    # A small doubt tells much more than none, which only a logarithm shows.
    scaled = np.log1p(1000 * doubts) / 7
    present = np.array(list(map(_present, records)), np.float32)
    lengths = np.log1p([(len(r.title), len(r.container), len(r.raw)) for r in records])
    columns = (
        np.ones(len(entries)),
        doubts,
        scaled,
        np.broadcast_to(scaled.mean(axis=0), scaled.shape),
        present,
        (1 - present) * present.mean(axis=0),
        (lengths - lengths.mean(axis=0)).clip(0, 2),
        (lengths.mean(axis=0) - lengths)[:, 0].clip(0, 2),
        list(map(_signs, entries)),
        _familiar_names(entries),
        _share_alike(list(map(_order, entries))),
        _share_alike([(entry.record.type, *entry.hit.headings) for entry in entries]),
        _share_alike([record.container or index for index, record in enumerate(records)]) > 0,
        np.full(len(entries), len(entries) ** -0.5),
    )
    return np.column_stack(columns).astype(np.float32)


def is_bare(record: Record) -> bool:
    """A title alone may be read right, and is still no record without a correction."""
    is_named = (record.authors or record.editors) and "authors" not in record.inferred
    return not (is_named or record.year or record.container or record.publisher or record.doi)


def _doubts(entry: Draft) -> list[float]:
    tagging = entry.tagging
    return [
        1 - entry.record.field_confidence.get("type", 1),
        1 - entry.hit.sureness,
        tagging.prose if tagging else 0,
        *(tagging.doubts[label] if tagging else 0 for label in _DOUBTED),
    ]


def _present(record: Record) -> list[bool]:
    people = record.authors or record.editors
    return list(map(bool, (people, record.year, record.container, record.volume, record.pages)))


def _signs(entry: Draft) -> list[bool]:
    record, text = entry.record, entry.hit.text
    title, venue, people = record.title, record.container, record.authors or record.editors
    labels = [segment.label for segment in entry.segments]
    remarks = " ".join([text[a:b] for a, b, label, _ in entry.segments if label is Label.OTHER])
    unread = f"{remarks} {title} {venue}"
    signs = (
        *(record.type == name for name in TYPES),
        *(name in record.inferred for name in _INFERRED),
        not entry.tagging,
        entry.hit.declared and entry.hit.declared.title,
        is_bare(record),
        record.type in CONTAINED and not venue,
        any(map(_is_odd, people)),
        any(" " in name.given and "." not in name.given for name in people),
        any(" " in name.family for name in people),
        len(people) > 8,
        record.editors,
        record.status,
        record.doi,
        record.publisher,
        record.series,
        not title.isascii(),
        max(title, default="") > "\u0370",
        len(title) < 20,
        ". " in title,
        ", " in title,
        "(" in title or "[" in title,
        title[-1:] in ")]" or title[-1:].isdigit() or title[:1].isdigit() or title[:1].islower(),
        "," in venue,
        ". " in venue and len(venue) > 40,
        0 < len(venue) < 10,
        labels.count(Label.JOURNAL) + labels.count(Label.BOOKTITLE) > 1,
        labels.count(Label.DATE) > 1,
        labels.count(Label.AUTHORS) > 1,
        len(remarks) > 60,
        any(year != str(record.year) for year in _YEAR.findall(unread)),
        not record.pages and _RANGE.search(unread),
        not record.volume and record.issue,
    )
    return list(map(bool, signs))


def _is_odd(name: Name) -> bool:
    """Such names mostly come from a list that was split in the wrong places."""
    is_long = name.given.count(" ") + name.family.count(" ") > 2 and "." not in name.given
    return is_long or (not name.given and name.family.isascii()) or len(name.family) < 2


def _familiar_names(entries: Sequence[Draft]) -> list[tuple[float, float, float]]:
    """For each entry: how usual the name is that it lacks, the same if it prints that name
    nonetheless, and the share of its names that other entries have too.
    """
    families = [{n.family for n in e.record.authors or e.record.editors} for e in entries]
    counts = Counter(family for names in families for family in sorted(names))
    usual, count = counts.most_common(1)[0] if counts else ("", 0)
    rows = []
    for entry, names in zip(entries, families, strict=True):
        lacks = (usual not in names) * count / len(entries)
        known = sum(counts[name] > 1 for name in names) / max(len(names), 1)
        rows.append((lacks, lacks * (usual in entry.hit.text), known))
    return rows


def _share_alike(values: Sequence[Hashable]) -> Doubles:
    counts = Counter(values)
    return np.array([(counts[value] - 1) / len(values) for value in values])


def _order(entry: Draft) -> tuple[Label, ...]:
    labels = (s.label for s in entry.segments if s.label in _ORDERED)
    return tuple(Label.JOURNAL if label is Label.BOOKTITLE else label for label in labels)
