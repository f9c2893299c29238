"""Reading each labelled page with models that have not seen its site."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from citation_styles.parser.tagger.model import Tagger
from extractor.pages import PageOptions
from extractor.pages.entries import Entry
from extractor.pages.entries.confidence import confidence_features, set_confidences
from extractor.pages.entries.models import Models, TypeModel
from extractor.pages.entries.parsing import complete, records_of, tag_entries
from extractor.pages.entries.types import set_types, type_features, type_votes
from extractor.pages.keywords import load_keywords
from training.citations.alignment import plain
from training.citations.judging import RIGHT_TYPES, judge
from training.citations.lists import Page
from training.citations.regression import fit_confidence, fit_types

_TAUGHT_TYPES = {label: types[0] for label, types in RIGHT_TYPES.items()}
_TAUGHT_TYPES |= {"preprint": "article", "other": "document"}


class ReadPage(NamedTuple):
    page: Page
    entries: list[Entry]


def fit_models(pages: Sequence[Page], taggers: dict[int, Tagger]) -> tuple[Models, list[ReadPage]]:
    """`taggers` are by the fold that they have not seen. Returns the models fitted on all pages,
    and the pages as the models of the other folds read them.
    """
    read = [
        ReadPage(page, tag_entries(page.hits, PageOptions(), {}, taggers[page.fold]))
        for page in pages
    ]
    types = _type_models(read, [*taggers, None])
    for page, entries in read:
        set_types(entries, types[page.fold])
        complete(entries, load_keywords())
    # Only pages whose labels give type, volume and pages can tell whether a record is clean.
    rows = [
        (item.page.fold, features, all(verdicts.values()))
        for item in read
        if item.entries and all("type" in labels for labels in item.page.labels["entries"])
        for features, verdicts in zip(
            confidence_features(item.entries), _verdicts(item), strict=True
        )
        if verdicts and "entry" not in verdicts
    ]
    confidence = {}
    for fold in types:
        _, table, clean = zip(*(row for row in rows if row[0] != fold), strict=True)
        confidence[fold] = fit_confidence(table, np.array(clean))
    for page, entries in read:
        if entries:
            set_confidences(entries, confidence[page.fold])
    return Models(types[None], confidence[None]), read


def _type_models(read: Sequence[ReadPage], folds: list[int | None]) -> dict[int | None, TypeModel]:
    rows = []
    for page, entries in read:
        pairs = zip(entries, page.entries, strict=True)
        printed = [
            (entry, labels) for entry, labels in pairs if entry.tagging and entry.record.title
        ]
        votes = type_votes([entry for entry, _ in printed])
        # The entries of a long list say much the same.
        importance = min(1.0, (10 / max(len(printed), 1)) ** 0.5)
        rows += [
            (page.fold, type_features(entry), vote, _TAUGHT_TYPES[labels["type"]], importance)
            for (entry, labels), vote in zip(printed, votes, strict=True)
            if labels and "type" in labels
        ]
    models = {}
    for fold in folds:
        _, table, kept, types, weights = zip(*(row for row in rows if row[0] != fold), strict=True)
        models[fold] = fit_types(table, np.array(kept), types, np.array(weights))
    return models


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
