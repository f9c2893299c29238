"""References of any lengths side by side, to be read a word at a time from both ends.

Outside a recurrence, arrays have a row for each word, one reference after the other. For a
recurrence they are packed as (direction, word, ...): all first words, then all second words, and
so on. The longest reference leads in each step, so that those which have ended drop off its end
and no work goes into padding.
"""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
_Number = TypeVar("_Number", bound=np.floating[Any])


class Batch:
    """`references` are slices of an array of words, and `steps` slices of a packed one."""

    def __init__(self, lengths: Sequence[int]) -> None:
        """Each reference must have a word."""
        self.lengths = np.array(lengths)
        self.references = _slices(self.lengths)
        self.owners = np.arange(len(lengths)).repeat(self.lengths)
        self.last_words = self.lengths.cumsum() - 1
        self.first_words = self.last_words + 1 - self.lengths
        words = np.arange(len(self.owners))
        times = np.array(
            (words - self.first_words[self.owners], self.last_words[self.owners] - words)
        )
        widths = np.bincount(times[0])
        self.steps = _slices(widths)
        ranks = (-self.lengths).argsort(kind="stable").argsort()
        places = (widths.cumsum() - widths)[times] + ranks[self.owners]
        places[1] += len(words)
        self._places = places.T
        self._words = np.empty_like(places)
        self._words.put(places, words)

    def pack(self, values: NDArray[_Number]) -> NDArray[_Number]:
        """From (word, value) to packed, with the same values for both directions."""
        packed: NDArray[_Number] = values.take(self._words, axis=0)
        return packed

    def unpack(self, packed: NDArray[_Number]) -> NDArray[_Number]:
        """From packed to (word, direction, value)."""
        values: NDArray[_Number] = packed.reshape(-1, packed.shape[2]).take(self._places, axis=0)
        return values

    def totals(self, values: Doubles) -> Doubles:
        """From a number for each word to the sum for each reference."""
        return np.add.reduceat(values, self.first_words)


def _slices(lengths: NDArray[np.intp]) -> list[slice]:
    return list(starmap(slice, pairwise([0, *lengths.cumsum().tolist()])))
