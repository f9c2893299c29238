"""The network that labels lines, in NumPy. `training/lists` fits it.

Each layer lets a line see its neighbours, and what is usual for the lines that are set like it, for
its section and for its page. So the entries of one list correct each other.
"""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from extractor.pages.features.table import Floats, Integers, Table
from extractor.pages.features.words import HASH_MASK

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
        tokens, weights = self._rows[table.hashes], token_weights(table)[:, None]
        groups = [*map(_Groups, (*table.groups, np.zeros_like(table.starts)))]
        answers = []
        for member in self.members:
            embedded = member["tokens"].take(tokens.T, axis=0).sum(axis=0) * weights
            inputs = np.hstack([table.values, np.add.reduceat(embedded, table.starts)])
            answers.append(_answer(member, inputs, groups))
            if len(answers) == 1 and _doubt(answers[0]) < _NO_DOUBT:
                break
        return Labels(*(np.mean(heads, axis=0) for heads in zip(*answers, strict=True)))


@cache
def shipped_network() -> Network:
    return Network.load(WEIGHTS)


def token_weights(table: Table) -> Floats:
    """A long line weighs little more than a short one, and its ends count in full."""
    sizes = np.diff(table.starts, append=len(table.hashes))
    weights = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    weights[table.starts] = weights[table.starts - 1] = 0.5
    return weights


def _doubt(labels: Labels) -> float:
    """The largest about any line, of those that may cite something other than others' works."""
    cited = labels.roles[:, Role.OPENING :]
    matters = cited.sum(axis=1) * (1 - labels.kinds[:, KINDS.index("others")])
    return float(np.minimum(matters, 1 - cited.max(axis=1) * labels.kinds.max(axis=1)).max())


class _Groups:
    def __init__(self, numbers: Integers) -> None:
        self.numbers = numbers
        self._order = np.argsort(numbers, kind="stable")
        self._starts = np.flatnonzero(np.diff(numbers[self._order], prepend=-1))

    def mean(self, values: Floats, weights: Floats) -> Floats:
        total: Floats = np.add.reduceat((values * weights).take(self._order, axis=0), self._starts)
        total /= np.add.reduceat(weights[self._order], self._starts) + 1
        return total


def _answer(member: Mapping[str, Floats], inputs: Floats, groups: list[_Groups]) -> Labels:
    state = inputs @ member["input"] + member["input_bias"]
    for layer, reach in enumerate(REACHES):
        normal = _normalised(state)
        padded = np.zeros((len(state) + 2 * reach, state.shape[1]), np.float32)
        padded[reach:-reach] = normal
        around = np.hstack([padded[: -2 * reach], normal, padded[2 * reach :]])
        mixed = around @ member["around"][layer] + member["around_bias"][layer]
        if layer:
            gates = 0.5 + 0.5 * np.tanh(normal @ member["gates"][layer - 1])
            for n, group in enumerate(groups):
                usual = group.mean(normal, gates[:, n, None])
                mixed += (usual @ member["usual"][layer - 1, n]).take(group.numbers, axis=0)
        state += np.maximum(mixed, 0) @ member["back"][layer]
    scores = _normalised(state) @ member["output"] + member["output_bias"]
    heads = np.split(np.exp(scores), [len(Role), len(Role) + len(KINDS)], axis=1)
    return Labels(*(head / head.sum(axis=1, keepdims=True) for head in heads))


def _normalised(state: Floats) -> Floats:
    normal: Floats = state / np.sqrt(np.vecdot(state, state) / len(state.T) + 1e-5)[:, None]
    return normal
