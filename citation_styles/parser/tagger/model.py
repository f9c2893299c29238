"""The tagger as the parser uses it."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from citation_styles.parser.labels import LABELS, Label
from citation_styles.parser.tagger import crf
from citation_styles.parser.tagger.batch import Batch, Doubles, Floats
from citation_styles.parser.tagger.features import Company, Vocabulary
from citation_styles.parser.tagger.network import LAYER_NAMES, Layer, Weights, label_scores
from citation_styles.parser.tokens import Tokens

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
# Larger arrays gain nothing: they leave the cache, and the allocator hands their pages back.
_BATCH_WORDS = 1000
_PROSE = LABELS.index(Label.PROSE)
_JOURNAL, _BOOKTITLE = LABELS.index(Label.JOURNAL), LABELS.index(Label.BOOKTITLE)
FORBIDDEN = -60.0
"""Added to a score, it rules the label out and keeps every sum finite."""


class Tagging(NamedTuple):
    """The best reading of a text as a reference, and the probability that it is none.

    For each label, `doubts` is the highest chance that a word has it wrongly or lacks it wrongly.
    `journal` is the chance that the container is a journal and no book, and `containers` each
    word's chance of being in the container.
    """

    labels: list[int]
    certainties: list[float]
    prose: float
    doubts: Sequence[float] = (0.0,) * len(LABELS)
    journal: float = 0.5
    containers: Sequence[float] = ()


class Tagger:
    def __init__(self, vocabulary: Vocabulary, weights: Weights) -> None:
        self.vocabulary = vocabulary
        self.weights = weights
        self._layers = [Layer.of(weights[name]) for name in LAYER_NAMES]
        self._threads = ThreadpoolController()

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            rows = dict(zip(arrays["keys"].tolist(), arrays["rows"].tolist(), strict=True))
            names = [name for name in arrays if name not in ("keys", "rows")]
            weights = {name: arrays[name].astype(np.float32) for name in names}
        weights["embedding"] *= weights.pop("scales")
        return cls(Vocabulary(rows), weights)

    def save(self, path: Path) -> None:
        keys, rows = np.array(sorted(self.vocabulary.rows.items()), np.uint32).T
        arrays: dict[str, Any] = {k: array.astype(np.float16) for k, array in self.weights.items()}
        # Most of the file is the embedding, for which a byte a weight is precise enough.
        embedding = self.weights["embedding"]
        scales = np.maximum(np.abs(embedding).max(axis=1, keepdims=True), 1e-9) / 127
        arrays |= {"embedding": np.rint(embedding / scales).astype(np.int8), "scales": scales}
        np.savez(path, allow_pickle=False, keys=keys, rows=rows.astype(np.uint16), **arrays)

    def score(self, references: Sequence[Tokens], company: Company | None = None) -> list[Floats]:
        """For each reference, the scores that `crf` decodes."""
        results = [np.empty((0, len(LABELS) + 1), np.float32)] * len(references)
        for indices, batch in _batches([len(tokens.words) for tokens in references]):
            rows = self.vocabulary.encode((references[index] for index in indices), company)
            # At these sizes a second BLAS thread only spins, and takes a core from another worker.
            with self._threads.limit(limits=1):
                scores = label_scores(self.weights, self._layers, rows, batch)
            for index, words in zip(indices, batch.references, strict=True):
                results[index] = scores[words]
        return results

    def marginals(self, scores: Sequence[Floats]) -> Doubles:
        """The probability of each label, for the words of all references in one array."""
        results = [np.empty((0, len(LABELS)))] * len(scores)
        for indices, batch in _batches(list(map(len, scores))):
            joined = np.concatenate([scores[index] for index in indices])
            marginals = crf.posterior(joined, self.weights["transitions"], batch).marginals
            for index, words in zip(indices, batch.references, strict=True):
                results[index] = marginals[words]
        return np.concatenate(results)

    def decode(self, scores: Sequence[Floats]) -> list[Tagging]:
        transitions = self.weights["transitions"]
        results = [Tagging([], [], 0.0)] * len(scores)
        for indices, batch in _batches(list(map(len, scores))):
            joined = np.concatenate([scores[index] for index in indices])
            for index, tagging in zip(indices, _decode(joined, transitions, batch), strict=True):
                results[index] = tagging
        return results


def _decode(scores: Floats, transitions: Floats, batch: Batch) -> Iterator[Tagging]:
    marginals = crf.posterior(scores, transitions, batch).marginals
    prose = marginals[:, _PROSE].copy()
    marginals[:, _PROSE], scores[:, _PROSE] = 0, -np.inf
    paths = _best_paths(scores, transitions, batch, marginals)
    marginals /= np.maximum(1 - prose, 1e-9)[:, None]
    journal = batch.totals(marginals[:, _JOURNAL]) + 1e-3
    journal /= journal + batch.totals(marginals[:, _BOOKTITLE]) + 1e-3
    # Journal or book is a question of type; either way the words are the container.
    marginals[:, _JOURNAL] += marginals[:, _BOOKTITLE]
    marginals[:, _BOOKTITLE] = 0
    containers = marginals[:, _JOURNAL].tolist()
    chosen = np.arange(len(paths)), np.where(paths == _BOOKTITLE, _JOURNAL, paths)
    labels, certainties = paths.tolist(), np.minimum(marginals[chosen], 1).tolist()
    marginals[chosen] = 1 - marginals[chosen]
    doubts = np.maximum.reduceat(marginals, batch.first_words).clip(0, 1).tolist()
    prose_shares = np.minimum(batch.totals(prose) / batch.lengths, 1).tolist()
    for n, words in enumerate(batch.references):
        whole = prose_shares[n], doubts[n], float(journal[n])
        yield Tagging(labels[words], certainties[words], *whole, containers[words])


def _best_paths(
    scores: Floats, transitions: Floats, batch: Batch, marginals: Doubles
) -> NDArray[np.intp]:
    """If the doubts about the likeliest labels sum to less than half, no other path can win."""
    paths: NDArray[np.intp] = marginals.argmax(axis=1)
    contested = batch.totals(1 - marginals[np.arange(len(paths)), paths]) >= 0.5
    if contested.any():
        words = contested[batch.owners]
        paths[words] = crf.best_paths(
            scores[words], transitions, Batch(batch.lengths[contested].tolist())
        )
    return paths


def _batches(lengths: Sequence[int]) -> Iterator[tuple[list[int], Batch]]:
    """The indices of the references that have words, grouped by length so that steps are few."""
    indices: list[int] = []
    words, total = 0, sum(lengths)
    even_share = total / (total // _BATCH_WORDS + 1)
    waiting = sorted(filter(lengths.__getitem__, range(len(lengths))), key=lengths.__getitem__)
    for index in waiting:
        indices.append(index)
        words += lengths[index]
        if words >= even_share or index == waiting[-1]:
            yield indices, Batch([lengths[index] for index in indices])
            indices, words = [], 0


@cache
def shipped_tagger() -> Tagger:
    return Tagger.load(WEIGHTS_FILE)
