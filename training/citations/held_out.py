"""Reading each labelled page with models that have not seen its site."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.model import Tagger
from extractor.pages import PageOptions
from extractor.pages.entries import Draft
from extractor.pages.entries.confidence import confidence_features, is_bare, set_confidences
from extractor.pages.entries.models import Features, Models, TypeModel
from extractor.pages.entries.parsing import complete, records_of, tag_entries
from extractor.pages.entries.types import set_types, type_evidence
from extractor.pages.keywords import load_keywords
from training.citations.alignment import plain
from training.citations.judging import RIGHT_TYPES, judge
from training.citations.lists import Page
from training.citations.regression import fit_confidence, fit_types
from training.citations.typed_entries import bare_titles, typed_lists

_TAUGHT_TYPES = {label: types[0] for label, types in RIGHT_TYPES.items()}
_TAUGHT_TYPES |= {"preprint": "article", "other": "document"}
_INVENTED_IMPORTANCE = 0.3


class ReadPage(NamedTuple):
    page: Page
    entries: list[Draft]


def fit_models(
    pages: Sequence[Page], taggers: dict[int, Tagger], seed: int
) -> tuple[Models, list[ReadPage]]:
    """`taggers` are by the fold that they have not seen. Returns the models fitted on all pages,
    and the pages as the models of the other folds read them.
    """
    read = [
        ReadPage(page, tag_entries(page.hits, PageOptions(), {}, taggers[page.fold]))
        for page in pages
    ]
    types = _type_models(read, taggers, seed)
    for page, entries in read:
        set_types(entries, types[page.fold])
        complete(entries, load_keywords())
    # Only pages whose labels give type, volume and pages can tell whether a record is clean.
    rows = [
        (item.page.fold, features, all(verdicts.values()) and not is_bare(entry.record))
        for item in read
        if item.entries and all("type" in labels for labels in item.page.labels["entries"])
        for entry, features, verdicts in zip(
            item.entries, confidence_features(item.entries), _verdicts(item), strict=True
        )
        if verdicts and "entry" not in verdicts
    ]
    for hits, tagger in zip(bare_titles(), cycle(taggers.values())):
        entries = tag_entries(hits, PageOptions(), {}, tagger)
        set_types(entries, types[None])
        rows += [(-1, features, False) for features in confidence_features(entries)]
    confidence = {}
    for fold in types:
        _, table, clean = zip(*(row for row in rows if row[0] != fold), strict=True)
        confidence[fold] = fit_confidence(table, np.array(clean))
    for page, entries in read:
        if entries:
            set_confidences(entries, confidence[page.fold])
    return Models(types[None], confidence[None]), read


def _type_models(
    read: Sequence[ReadPage], taggers: dict[int, Tagger], seed: int
) -> dict[int | None, TypeModel]:
    lessons = []
    for page, entries in read:
        types = [labels and labels.get("type") for labels in page.entries]
        # The entries of a long list say much the same.
        importance = min(1.0, (10 / max(len(entries), 1)) ** 0.5)
        lessons += [(page.fold, *row, importance) for row in _type_rows(entries, types)]
    for examples, tagger in zip(typed_lists(seed), cycle(taggers.values())):
        hits, labels = zip(*examples, strict=True)
        entries = tag_entries(hits, PageOptions(), {}, tagger)
        lessons += [(-1, *row, _INVENTED_IMPORTANCE) for row in _type_rows(entries, labels)]
    models = {}
    for fold in (*taggers, None):
        _, table, votes, taught, weights = zip(*(r for r in lessons if r[0] != fold), strict=True)
        models[fold] = fit_types(table, np.array(votes), taught, np.array(weights))
    return models


def _type_rows(
    entries: Sequence[Draft], types: Sequence[Any]
) -> list[tuple[Features, Floats, str]]:
    printed = [n for n, entry in enumerate(entries) if entry.tagging and entry.record.title]
    rows = zip(printed, *type_evidence([entries[n] for n in printed]), strict=True)
    return [(features, votes, _TAUGHT_TYPES[types[n]]) for n, features, votes in rows if types[n]]


def _verdicts(read: ReadPage) -> Iterator[dict[str, bool]]:
    """Empty for what the labels ignore, and for a record without a title."""
    ignored = list(map(plain, read.page.labels.get("ignore", ())))
    for entry, labels in zip(read.entries, read.page.entries, strict=True):
        if entry.record.title and labels:
            yield judge(entry.record, labels)
        elif entry.record.title and not any(title in plain(entry.hit.text) for title in ignored):
            yield {"entry": False}
        else:
            yield {}


def predictions(read: Sequence[ReadPage]) -> Iterator[dict[str, Any]]:
    """For each page its held-out records, each with its hit and the verdicts on its fields."""
    for item in read:
        page, records = item.page, records_of(item.entries)
        yield {
            "page": f"{page.path.parent.name}/{page.path.name}",
            "fold": page.fold,
            "entries": len(page.labels["entries"]),
            "records": [
                {"record": record.to_csl(), "hit": hit.to_json(), "right": verdicts}
                for record, hit, verdicts in zip(records, page.hits, _verdicts(item), strict=True)
                if record
            ],
        }
