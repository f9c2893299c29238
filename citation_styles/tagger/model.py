"""The tagger as the parser uses it."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from citation_styles.labels import LABELS, Label
from citation_styles.tagger import crf
from citation_styles.tagger.features import Vocabulary
from citation_styles.tagger.network import Floats, Weights, label_scores, make_batch
from citation_styles.tokens import Tokens

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_BATCH_SIZE = 48
_BATCH_WORDS = 4096
_MAX_PADDING = 200
# BLAS multiplies eight columns at a time, and takes as long for seven as for sixteen.
_LANES = 8
_PROSE = LABELS.index(Label.PROSE)
_CONTAINERS = [LABELS.index(Label.JOURNAL), LABELS.index(Label.BOOKTITLE)]
_NAME_SEPARATOR = "\n"


class Tagging(NamedTuple):
    """The best reading of a text as a reference, and the probability that it is none."""

    labels: list[int]
    certainties: list[float]
    prose: float


class Tagger:
    def __init__(self, vocabulary: Vocabulary, weights: Weights) -> None:
        self.vocabulary = vocabulary
        self.weights = weights
        self._threads = ThreadpoolController()

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            names = arrays["features"].tobytes().decode().split(_NAME_SEPARATOR)
            weights = {key: arrays[key].astype(np.float32) for key in arrays if key != "features"}
        weights["embedding"] *= weights.pop("scales")
        return cls(Vocabulary(names), weights)

    def save(self, path: Path) -> None:
        names = np.frombuffer(_NAME_SEPARATOR.join(self.vocabulary.names).encode(), np.uint8)
        arrays: dict[str, Any] = {k: array.astype(np.float16) for k, array in self.weights.items()}
        # Most of the file is the embedding, for which a byte a weight is precise enough.
        embedding = self.weights["embedding"]
        scales = np.maximum(np.abs(embedding).max(axis=1, keepdims=True), 1e-9) / 127
        arrays |= {"embedding": np.rint(embedding / scales).astype(np.int8), "scales": scales}
        np.savez(path, allow_pickle=False, features=names, **arrays)

    def score(self, references: Sequence[Tokens]) -> list[Floats]:
        """For each reference, a score for each word and label."""
        results: dict[int, Floats] = {}
        # At these sizes a second BLAS thread only spins, and takes a core from another worker.
        with self._threads.limit(limits=1):
            for indices in _batches([len(tokens.words) for tokens in references]):
                encoded = [self.vocabulary.encode(references[index]) for index in indices]
                scores = label_scores(self.weights, make_batch(encoded))
                for column, index in enumerate(indices):
                    results[index] = scores[: len(encoded[column]), column]
        return [results[index] for index in range(len(references))]

    def decode(self, scores: Sequence[Floats], bias: Floats | float = 0) -> list[Tagging]:
        """`bias` is added to the scores for one label following another."""
        transitions = self.weights["transitions"] + bias
        results: dict[int, Tagging] = {}
        for indices in _batches([len(reference) for reference in scores]):
            taggings = self._decode_batch([scores[index] for index in indices], transitions)
            results.update(zip(indices, taggings, strict=True))
        return [results[index] for index in range(len(scores))]

    def _decode_batch(self, references: list[Floats], transitions: Floats) -> Iterator[Tagging]:
        lengths = np.array([len(reference) for reference in references])
        scores = np.zeros((lengths.max() + 1, len(references), len(LABELS)), np.float32)
        for column, reference in enumerate(references):
            scores[: len(reference), column] = reference
        padding = np.arange(len(scores))[:, None] >= lengths
        crf.pin_padding(scores, padding)
        marginals = crf.posterior(scores, transitions).marginals
        prose = marginals[:, :, _PROSE].sum(axis=0) / np.maximum(lengths, 1)
        scores[:, :, _PROSE] = crf.FORBIDDEN
        paths = crf.best_paths(scores, transitions)
        # Journal or book is a question of type; either way the words are the container.
        marginals[:, :, _CONTAINERS] = marginals[:, :, _CONTAINERS].sum(axis=2, keepdims=True)
        certainties = np.take_along_axis(marginals, paths[:, :, None], axis=2)[:, :, 0]
        certainties = np.minimum(certainties / np.maximum(1 - marginals[:, :, _PROSE], 1e-9), 1)
        for path, certainty, length, probability in zip(
            paths.T.tolist(), certainties.T.tolist(), lengths, prose.tolist(), strict=True
        ):
            yield Tagging(path[:length], certainty[:length], min(probability, 1.0))


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices, grouped by length so that little work goes into padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        while _is_full(list(map(lengths.__getitem__, batch)), lengths[index]):
            size = len(batch) // _LANES * _LANES or len(batch)
            yield batch[:size]
            batch = batch[size:]
        batch.append(index)
    if batch:
        yield batch


def _is_full(lengths: list[int], next_length: int) -> bool:
    words = sum(lengths)
    padding = next_length * len(lengths) - words
    return len(lengths) == _BATCH_SIZE or padding > _MAX_PADDING or words > _BATCH_WORDS


@cache
def shipped_tagger() -> Tagger:
    return Tagger.load(WEIGHTS_FILE)
