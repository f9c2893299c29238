"""The fitted weights behind an entry's type and confidence."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tagger.batch import Floats
from citation_styles.parser.tagger.features import key_of

MODELS_FILE = Path(__file__).with_name("models.npz")
ROWS = 2**13

Features = Mapping[str, float]


class TypeModel(NamedTuple):
    """A weight for each row and type, and one for each kind of vote, whatever type that names."""

    weights: Floats
    votes: Floats


class Models(NamedTuple):
    types: TypeModel
    confidence: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(TypeModel(arrays["types"], arrays["votes"]), arrays["confidence"])

    def save(self, path: Path) -> None:
        types, votes = self.types
        np.savez_compressed(path, types=types, votes=votes, confidence=self.confidence)


@cache
def shipped_models() -> Models:
    return Models.load(MODELS_FILE)


def hashed(table: Sequence[Features]) -> tuple[NDArray[np.intp], Floats, NDArray[np.intp]]:
    """The row and value of every feature, and where each entry's begin. No word is kept."""
    rows = np.array([key_of(name) % ROWS for features in table for name in features])
    values = np.array([value for features in table for value in features.values()], np.float32)
    return rows, values, np.cumsum([0, *map(len, table)])


def weigh(table: Sequence[Features], weights: Floats) -> Floats:
    """(entry, column of `weights`). Every entry must have a feature."""
    rows, values, starts = hashed(table)
    return np.add.reduceat(weights[rows] * values[:, None], starts[:-1])
