"""The network that labels lines, in NumPy. `training/lists` fits it.

Each layer lets a line see its neighbours, and what is usual for the lines that are set like it, for
its section and for its page. So the entries of one list correct each other.
"""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from extractor.pages.features.table import Floats, Integers, Table
from extractor.pages.features.words import HASH_MASK

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WEIGHTS = Path(__file__).with_name("weights.npz")
REACHES = (1, 2, 1, 3)
"""How far to either side each layer looks."""
KINDS = ("own", "others", "talk", "poster", "patent", "software", "supervised")
FIELDS = ("", "title", "authors", "venue")
# Where the first member has no more doubt than this, the others are not asked.
_NO_DOUBT = 0.03


class Role(IntEnum):
    """What a line is to an entry. Each entry has one line in which its title begins."""

    OUTSIDE = 0
    ASIDE = 1  # buttons, a badge, an abstract, a remark
    OPENING = 2  # the first line, before the title
    BEFORE_TITLE = 3
    OPENING_TITLE = 4
    LATER_TITLE = 5
    AFTER_TITLE = 6


TITLES = [Role.OPENING_TITLE, Role.LATER_TITLE]
_HEADS = np.repeat(range(3), (len(Role), len(KINDS), len(FIELDS)))
_IN_ONE_HEAD = np.equal.outer(_HEADS, _HEADS).astype(np.float32)


class Labels(NamedTuple):
    """Probabilities for each row of a table: of each Role; of each of KINDS, given that the line
    is in an entry; and of each of FIELDS, that the line holds nothing else."""

    roles: Floats
    kinds: Floats
    fields: Floats


class Network:
    """Several members, each fitted without a different part of the sites, whose answers are
    averaged. `vocabulary` holds the hashes that they know. `calibration` has a slope and an offset
    for the log odds of a hit's `own`, and for those of its `sureness`."""

    def __init__(
        self,
        vocabulary: Integers,
        members: Sequence[Mapping[str, Floats]],
        calibration: Floats | None = None,
    ) -> None:
        self.vocabulary = vocabulary
        self.members = members
        self._calibration = np.array([[1, 0], [1, 0]]) if calibration is None else calibration
        self._rows = np.zeros(HASH_MASK + 1, np.uint16)
        self._rows[vocabulary] = np.arange(1, len(vocabulary) + 1)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            arrays = dict(file)
        vocabulary, calibration = arrays.pop("vocabulary"), arrays.pop("calibration")
        members = zip(*(array.astype(np.float32) for array in arrays.values()), strict=True)
        return cls(
            vocabulary, [dict(zip(arrays, member, strict=True)) for member in members], calibration
        )

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {
            name: np.array([member[name] for member in self.members], np.float16)
            for name in self.members[0]
        }
        np.savez_compressed(
            path, vocabulary=self.vocabulary, calibration=self._calibration, **arrays
        )

    def calibrated(self, own: float, sureness: float) -> list[float]:
        """Certainty, which only a rule gives, stays."""
        return [
            round(1 / (1 + (1 / said - 1) ** slope * math.exp(-offset)), 3)
            for said, (slope, offset) in zip(
                (own, sureness), self._calibration.tolist(), strict=True
            )
        ]

    def label(self, table: Table) -> Labels:
        tokens, groups = count_tokens(table, self._rows, len(self.vocabulary) + 1), _Groups(table)
        answers = []
        for member in self.members:
            inputs = np.hstack([table.values, tokens @ member["tokens"]])
            answers.append(_answer(member, inputs, groups))
            if len(answers) == 1 and _doubt(_as_labels(answers[0])) < _NO_DOUBT:
                break
        return _as_labels(np.mean(answers, axis=0))


@cache
def shipped_network() -> Network:
    return Network.load(WEIGHTS)


def count_tokens(table: Table, places: NDArray[np.integer[Any]], size: int) -> "csr_array":
    """A row for each line, and a column for each of the `places` of known hashes.

    A long line weighs little more than a short one, and its ends count in full.
    """
    sizes = np.diff(table.starts, append=len(table.hashes))
    weights = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    weights[table.starts] = weights[table.starts - 1] = 0.5
    per_token = table.hashes.shape[1]
    starts = np.append(table.starts, len(table.hashes)) * per_token
    counts = weights.repeat(per_token), places[table.hashes].ravel(), starts
    return _sparse(*counts, size)


def _sparse(values: Floats, columns: NDArray[Any], starts: Integers, width: int) -> "csr_array":
    from scipy.sparse import csr_array  # Slow to load, and only needed where pages are read.

    return csr_array((values, columns, starts), (len(starts) - 1, width))


def _as_labels(answer: Floats) -> Labels:
    return Labels(*np.split(answer, [len(Role), len(Role) + len(KINDS)], axis=1))


def _doubt(labels: Labels) -> float:
    """The largest about any line, of those that may cite something other than others' works."""
    cited = labels.roles[:, Role.OPENING :]
    matters = cited.sum(axis=1) * (1 - labels.kinds[:, KINDS.index("others")])
    return float(np.minimum(matters, 1 - cited.max(axis=1) * labels.kinds.max(axis=1)).max())


class _Groups:
    """The rows of each look, of each section and of the page, numbered in that order."""

    def __init__(self, table: Table) -> None:
        numbers = np.vstack([table.groups, np.zeros_like(table.starts)])
        self._bounds = [0, *accumulate((numbers.max(axis=1) + 1).tolist())]
        self._of_rows = numbers + np.array(self._bounds[:-1])[:, None]
        self._order = self._of_rows.argsort(axis=None, kind="stable")
        starts = np.append(0, np.bincount(self._of_rows.ravel()).cumsum())
        rows = self._order % len(table.starts)
        self._sums = _sparse(np.ones(len(rows), np.float32), rows, starts, len(table.starts))

    def usual(self, values: Floats, gates: Floats, weights: Floats) -> Floats:
        """For each row: the gated means of its three groups, each through its own weights."""
        sums = self._sums
        sums.data = gates.T.take(self._order)
        means = sums @ values / (np.add.reduceat(sums.data, sums.indptr[:-1]) + 1)[:, None]
        parts = [
            means[a:b] @ own for (a, b), own in zip(pairwise(self._bounds), weights, strict=True)
        ]
        usual: Floats = np.concatenate(parts).take(self._of_rows, axis=0).sum(axis=0)
        return usual


def _answer(member: Mapping[str, Floats], inputs: Floats, groups: _Groups) -> Floats:
    state = inputs @ member["input"] + member["input_bias"]
    for layer, reach in enumerate(REACHES):
        normal = _normalised(state)
        before, own, after = member["around"][layer].reshape(3, state.shape[1], -1)
        mixed = normal @ own + member["around_bias"][layer]
        mixed[reach:] += normal[:-reach] @ before
        mixed[:-reach] += normal[reach:] @ after
        if layer:
            gates = 0.5 + 0.5 * np.tanh(normal @ member["gates"][layer - 1])
            mixed += groups.usual(normal, gates, member["usual"][layer - 1])
        state += np.maximum(mixed, 0) @ member["back"][layer]
    scores = _normalised(state) @ member["output"] + member["output_bias"]
    odds: Floats = np.exp(scores)
    odds /= odds @ _IN_ONE_HEAD
    return odds


def _normalised(state: Floats) -> Floats:
    normal: Floats = state / np.sqrt(np.vecdot(state, state) / len(state.T) + 1e-5)[:, None]
    return normal
