"""Finding in one entry the words that answer to those of a field in another.

Every simple way to describe where the field starts and ends in the example gets a vote.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from harvester.catalogue.teaching.layout import Context, Layout

Landmarks = Mapping[str, int]

_AT_LANDMARK = 8.0
_WEIGHTS = {"after word": 2.0, "before word": 2.0}
_IF_CONFIRMED, _IF_REFUTED = 4.0, 0.2


class Way(NamedTuple):
    """From a landmark, the gap with this context that is `steps` on, or if negative, back."""

    landmark: str
    context: Context = ()
    steps: int = 0

    def follow(self, layout: Layout, landmarks: Landmarks) -> int | None:
        origin = landmarks.get(self.landmark)
        if origin is None or not self.steps:
            return origin
        gaps = layout.gaps_by_context.get(self.context, ())
        if self.steps > 0:
            index = bisect_right(gaps, origin) + self.steps - 1
        else:
            index = bisect_left(gaps, origin) + self.steps
        return gaps[index] if 0 <= index < len(gaps) else None


class Known(NamedTuple):
    """An entry in which a person has settled where the field lies."""

    layout: Layout
    landmarks: Landmarks
    words: range


class Found(NamedTuple):
    """The shares of the votes that its start and its end got."""

    words: range
    start_share: float
    end_share: float


class Bounds:
    def __init__(self, example: Known, others: Sequence[Known]) -> None:
        self._starts = _weighed(
            [(k.layout, k.landmarks, k.words.start) for k in (example, *others)]
        )
        self._ends = _weighed(
            [
                (k.layout, {**k.landmarks, "own start": k.words.start}, k.words.stop)
                for k in (example, *others)
            ]
        )

    def find(self, layout: Layout, landmarks: Landmarks) -> Found | None:
        start, start_share = _vote(self._starts, layout, landmarks, range(len(layout.words)))
        possible = range(start + 1, len(layout.gaps))
        end, end_share = _vote(self._ends, layout, {**landmarks, "own start": start}, possible)
        return (
            Found(range(start, end), start_share, end_share) if start_share and end_share else None
        )


def landmarks_of(layout: Layout, title: range | None = None) -> Landmarks:
    """The edges of the entry, of the fields as they were read, and of the title as it should be."""
    found = {"start": 0, "end": len(layout.words)}
    for field, words in layout.places.items():
        found |= {f"{field} start": words.start, f"{field} end": words.stop}
    return found | ({"right title end": title.stop} if title else {})


def _weighed(known: Sequence[tuple[Layout, Landmarks, int]]) -> dict[Way, float]:
    weights = dict(_ways(*known[0]))
    for layout, landmarks, gap in known[1:]:
        for way in weights:
            if (reached := way.follow(layout, landmarks)) is not None:
                weights[way] *= _IF_CONFIRMED if reached == gap else _IF_REFUTED
    total = sum(weights.values())
    return {way: weight / total for way, weight in weights.items()}


def _ways(layout: Layout, landmarks: Landmarks, gap: int) -> Iterator[tuple[Way, float]]:
    for landmark, origin in landmarks.items():
        if origin == gap:
            yield Way(landmark), _AT_LANDMARK
            continue
        # A landmark behind another field says little about this one.
        passed = {at for at in landmarks.values() if min(origin, gap) < at < max(origin, gap)}
        for context in layout.contexts(gap):
            gaps = layout.gaps_by_context[context]
            if origin < gap:
                steps = gaps.index(gap) - bisect_right(gaps, origin) + 1
            else:
                steps = gaps.index(gap) - bisect_left(gaps, origin)
            if abs(steps) <= 2:
                weight = _WEIGHTS.get(context[0], 1.0) / (abs(steps) * (1 + len(passed))) ** 2
                yield Way(landmark, context, steps), weight


def _vote(
    ways: Mapping[Way, float], layout: Layout, landmarks: Landmarks, possible: range
) -> tuple[int, float]:
    votes: dict[int, float] = defaultdict(float)
    for way, weight in ways.items():
        if (gap := way.follow(layout, landmarks)) is not None and gap in possible:
            votes[gap] += weight
    return max(votes.items(), key=lambda vote: vote[1], default=(0, 0.0))
