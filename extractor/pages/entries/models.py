"""The fitted weights behind an entry's type and confidence."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citation_styles.parser.tagger.batch import Floats

MODELS_FILE = Path(__file__).with_name("models.npz")
ROWS = 2**16

Features = Collection[str]


class TypeModel(NamedTuple):
    """A weight for each row and type, and one for each kind of vote, whatever type that names."""

    weights: Floats
    votes: Floats

    def scores(self, table: Sequence[Features], votes: Floats) -> Floats:
        """(entry, type). Every entry must have a feature."""
        rows, starts = hashed(table)
        weighed: Floats = np.add.reduceat(self.weights[rows], starts[:-1]) + self.votes @ votes
        return weighed


class Network(NamedTuple):
    """A weighted sum of the features, and of a few hidden units."""

    direct: Floats
    hidden: Floats
    output: Floats

    def scores(self, table: Floats) -> Floats:
        weighed: Floats = table @ self.direct + np.tanh(table @ self.hidden) @ self.output
        return weighed


class Models(NamedTuple):
    types: TypeModel
    confidence: Network

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            types = TypeModel(*(arrays[name] for name in TypeModel._fields))
            return cls(types, Network(*(arrays[name] for name in Network._fields)))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **self.types._asdict(), **self.confidence._asdict())


@cache
def shipped_models() -> Models:
    return Models.load(MODELS_FILE)


def hashed(table: Sequence[Features]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The row of every feature, and where each entry's begin. No word is kept."""
    names = "\n".join(chain.from_iterable(table)).encode(errors="replace").split(b"\n")
    return np.fromiter(map(crc32, names), np.intp) % ROWS, np.cumsum([0, *map(len, table)])
