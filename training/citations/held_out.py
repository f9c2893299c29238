"""Reading each labelled page with models that have not seen its site."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from citation_styles.parser.tagger.model import Tagger
from extractor.pages import PageOptions
from extractor.pages.entries import Draft
from extractor.pages.entries.confidence import confidence_features, is_bare, set_confidences
from extractor.pages.entries.models import Models, Network, TypeModel
from extractor.pages.entries.parsing import complete, records_of, tag_entries
from extractor.pages.entries.types import set_types, type_evidence
from extractor.pages.keywords import load_keywords
from training.citations.alignment import plain
from training.citations.judging import RIGHT_TYPES, judge
from training.citations.lists import Page
from training.citations.regression import calibrated, fit_confidence, fit_types
from training.pages import FOLDS

_TAUGHT_TYPES = {label: types[0] for label, types in RIGHT_TYPES.items()}
_TAUGHT_TYPES |= {"preprint": "article", "other": "document"}
_WRITTEN_IMPORTANCE = 0.6
_ALL = FOLDS
"""In place of a fold that is left out: none is."""


class ReadPage(NamedTuple):
    page: Page
    entries: list[Draft]

    @property
    def importance(self) -> float:
        """Of each entry. Those of a long list say much the same."""
        share = 1 if self.page.is_real else _WRITTEN_IMPORTANCE
        return float(share * min(1, 10 / len(self.entries)) ** 0.5)


def tag_pages(pages: Sequence[Page], taggers: Sequence[Tagger]) -> list[ReadPage]:
    """`taggers` are by the part that they have not seen."""
    return [
        ReadPage(page, tag_entries(page.hits, PageOptions(), taggers[page.part])) for page in pages
    ]


def fit_models(read: Sequence[ReadPage], seed: int) -> Models:
    """The models fitted on all pages. Each page's entries are finished by those of other folds."""
    read = [item for item in read if item.entries]
    types = _type_models(read)
    for page, entries in read:
        set_types(entries, types[page.source.fold])
        complete(entries, load_keywords())
    confidence = _confidence_models(read, seed)
    for page, entries in read:
        set_confidences(entries, confidence[page.source.fold])
    return Models(types[_ALL], confidence[_ALL])


def _type_models(read: Sequence[ReadPage]) -> list[TypeModel]:
    rows = []
    for item in read:
        pairs = [
            (entry, _TAUGHT_TYPES[labels["type"]])
            for entry, labels in zip(item.entries, item.page.entries, strict=True)
            if entry.tagging and entry.record.title and labels and "type" in labels
        ]
        evidence = zip(*type_evidence([entry for entry, _ in pairs]), pairs, strict=True)
        rows += [
            (item.page.source.fold, features, votes, taught, item.importance)
            for features, votes, (_, taught) in evidence
        ]
    models = []
    for fold in range(FOLDS + 1):
        _, table, votes, taught, weights = zip(*(r for r in rows if r[0] != fold), strict=True)
        models.append(fit_types(table, np.array(votes), taught, np.array(weights)))
    return models


def _confidence_models(read: Sequence[ReadPage], seed: int) -> list[Network]:
    # Only pages whose labels give type, volume and pages can tell whether a record is clean.
    rows = [
        (
            features,
            all(verdicts.values()) and not is_bare(entry.record),
            item.importance,
            item.page.source.fold,
            item.page.is_real,
        )
        for item in read
        if all("type" in labels for labels in item.page.source.labels["entries"])
        for entry, features, verdicts in zip(
            item.entries, confidence_features(item.entries), _verdicts(item), strict=True
        )
        if verdicts
    ]
    table, clean, importance, folds, is_real = map(np.array, zip(*rows, strict=True))
    models = [
        fit_confidence(table[kept], clean[kept], importance[kept], seed)
        for kept in (folds != fold for fold in range(FOLDS + 1))
    ]
    scores = np.choose(folds, [model.scores(table) for model in models[:FOLDS]])
    return calibrated(models, scores[is_real], clean[is_real], importance[is_real])


def _verdicts(read: ReadPage) -> Iterator[dict[str, bool]]:
    """Empty for what the labels ignore or call others', and for a record without a title."""
    page = read.page.source.labels
    others = [*page.get("ignore", ()), *(other["title"] for other in page.get("others", ()))]
    ignored = list(map(plain, others))
    for entry, labels in zip(read.entries, read.page.entries, strict=True):
        if entry.record.title and labels:
            yield judge(entry.record, labels)
        elif entry.record.title and not any(title in plain(entry.hit.text) for title in ignored):
            yield {"entry": False}
        else:
            yield {}


def predictions(read: Sequence[ReadPage]) -> Iterator[dict[str, Any]]:
    """For each page its held-out records, each with its hit, its labels, and the verdicts."""
    for item in read:
        page, source = item.page, item.page.source
        rows = zip(records_of(item.entries), page.hits, page.entries, _verdicts(item), strict=True)
        yield {
            "page": f"{source.origin}/{source.name}.html",
            "fold": source.fold,
            "language": page.language,
            "entries": len(source.labels["entries"]),
            "records": [
                {"record": record.to_csl(), "hit": hit.to_json(), "labels": labels, "right": right}
                for record, hit, labels, right in rows
                if record
            ],
        }
