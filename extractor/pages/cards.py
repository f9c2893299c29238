"""Where most cards of a list hold one entry, a card cut in two is mended."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterator

from extractor.pages.dom.lines import Box
from extractor.pages.parts import Kind, Part

_MIN_CARDS = 4
_MIN_SHARE = 0.7
_MAX_CLIMB = 5
_MAX_RUNS = 3


def one_run_per_card(runs: list[list[Part]], headings: Container[Part]) -> list[list[Part]]:
    if sum(len(run) > 1 for run in runs) < _MIN_CARDS:
        return runs
    held: dict[Box, list[int]] = defaultdict(list)
    for index, run in enumerate(runs):
        if run[0] not in headings and any(part.kind is Kind.TEXT for part in run):
            for box in _boxes_around(run):
                held[box].append(index)
    cards = Counter(map(_look, held))
    whole = Counter(
        _look(box) for box, inside in held.items() if len(inside) == 1 and box.end - box.first > 1
    )
    joined: set[int] = set()
    for box, inside in held.items():
        is_card = whole[_look(box)] >= max(_MIN_CARDS, _MIN_SHARE * cards[_look(box)])
        openings = {_opening(runs[index]) for index in inside}
        if (
            is_card
            and len(inside) == len(openings) <= _MAX_RUNS
            and inside[-1] - inside[0] < len(inside)
        ):
            joined.update(inside[1:])
    mended: list[list[Part]] = []
    for index, run in enumerate(runs):
        if index in joined:
            mended[-1] = mended[-1] + run
        else:
            mended.append(run)
    return mended


def _boxes_around(run: list[Part]) -> Iterator[Box]:
    box: Box | None = run[0].line.box
    for _ in range(_MAX_CLIMB):
        if box is None:
            return
        if box.end > run[-1].index:
            yield box
        box = box.parent


def _look(box: Box) -> Hashable:
    return box.shape, box.parent and box.parent.shape, box.depth


def _opening(run: list[Part]) -> Hashable:
    """Two entries in one box begin alike; an entry and its afterthought do not."""
    first = next(part for part in run if part.kind is Kind.TEXT)
    return first.line.box.shape, bool(first.names) or first.lead, bool(first.title)
