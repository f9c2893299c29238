"""From the labels of lines to entries: the likeliest cuts that give each entry one title."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from extractor.pages.dom.lines import Box, Line
from extractor.pages.features.outline import WORK_KEYS
from extractor.pages.features.table import COLUMNS, Floats, Table
from extractor.pages.lists.network import FIELDS, KINDS, TITLES, Labels, Role

# The states are the roles, and one more: an aside before the title.
_EARLY_ASIDE = len(Role)
_UNTITLED = [Role.OPENING, Role.BEFORE_TITLE, _EARLY_ASIDE]
_TITLED = [*TITLES, Role.AFTER_TITLE, Role.ASIDE]
_BEFORE: dict[int, Sequence[int]] = {
    Role.OUTSIDE: [Role.OUTSIDE, *_TITLED],
    Role.ASIDE: _TITLED,
    Role.OPENING: [Role.OUTSIDE, *_TITLED],
    Role.BEFORE_TITLE: _UNTITLED,
    Role.OPENING_TITLE: [Role.OUTSIDE, *_TITLED],
    Role.LATER_TITLE: _UNTITLED,
    Role.AFTER_TITLE: _TITLED,
    _EARLY_ASIDE: _UNTITLED,
}
_STEPS = np.array([[0 if old in olds else -np.inf for old in _BEFORE] for olds in _BEFORE.values()])
# Doubtful entries are cut too, so that they can be judged as a whole and explained.
_OUTSIDE_ODDS = 0.3
_HEADING_COLUMNS = [
    COLUMNS.index(name)
    for name in (
        "tag:heading",
        "text:only keywords",
        *(f"text:{key}" for key in sorted({"publications", *WORK_KEYS})),
    )
]
_SURE_FIELD = 0.9
_MAX_ASIDES = 12


@dataclass(slots=True)
class Cut:
    """`reference` are the numbers of the lines that cite the work, and `extent` takes in its
    buttons and abstract too. `fields` names the lines that hold one field and nothing else.

    `kind` is the likeliest of KINDS; for `own` and `sureness` see Hit.
    """

    reference: list[int]
    extent: range
    fields: dict[int, str] = field(default_factory=dict)
    kind: str = "own"
    own: float = 1.0
    sureness: float = 1.0
    exists: float = 1.0
    """The probability that some entry has its title here, however it is cut."""


def cut_entries(lines: Sequence[Line], table: Table, labels: Labels) -> list[Cut]:
    titled = labels.roles[:, TITLES].sum(axis=1)
    if titled.max() < _OUTSIDE_ODDS / 2:
        return []
    roles = labels.roles.copy()
    roles[_plain_headings(table), Role.OPENING :] = 0
    path, shown = _likeliest_path(roles), table.shown
    # A line's role is wrong only if that changes the entry's text.
    cited = labels.roles[:, [Role.BEFORE_TITLE, Role.LATER_TITLE, Role.AFTER_TITLE]].sum(axis=1)
    opening = labels.roles[:, [Role.OPENING, Role.OPENING_TITLE]].sum(axis=1)
    sure_fields = sure_fields_of(table, labels)
    entries = []
    for rows in _runs(path):
        reference = [row for row in rows if Role.ASIDE < path[row] < _EARLY_ASIDE]
        title = next(row for row in reference if path[row] in TITLES)
        kinds = labels.kinds[reference].mean(axis=0)
        following = cited[reference[-1] + 1 : reference[-1] + 2]
        agreement = [opening[rows[0]], *cited[reference[1:]], *(1 - following)]
        numbers = [shown[row] for row in reference]
        entries.append(
            Cut(
                numbers,
                range(shown[rows[0]], shown[rows[-1]] + 1),
                {number: sure_fields[number] for number in numbers if number in sure_fields},
                KINDS[int(kinds.argmax())],
                own=_short_of_certain(kinds[0]),
                sureness=_short_of_certain(min(titled[title], *agreement)),
                exists=float(max(titled[title], (opening + cited)[reference].mean())),
            )
        )
    _widen(entries, lines)
    return entries


def _plain_headings(table: Table) -> NDArray[np.bool_]:
    """A heading that only names works or their status must stay one: much depends on it."""
    is_heading, is_plain, *keys = table.values[:, _HEADING_COLUMNS].T > 0
    plain: NDArray[np.bool_] = is_heading & is_plain & np.any(keys, axis=0)
    return plain


def _short_of_certain(probability: float) -> float:
    return min(max(float(probability), 1e-4), 1 - 1e-4)


def sure_fields_of(table: Table, labels: Labels) -> dict[int, str]:
    rows, fields = np.nonzero(labels.fields[:, 1:] > _SURE_FIELD)
    return {table.shown[row]: FIELDS[n + 1] for row, n in zip(rows, fields, strict=True)}


def _likeliest_path(roles: Floats) -> list[int]:
    outside = _OUTSIDE_ODDS * (roles[:, Role.OUTSIDE] + roles[:, Role.ASIDE])
    aside = roles[:, Role.ASIDE] + _OUTSIDE_ODDS * roles[:, Role.OUTSIDE] / 2
    scores = np.log(np.column_stack([outside, aside, roles[:, Role.OPENING :], aside]) + 1e-6)
    best, origins = _STEPS[Role.OUTSIDE].copy(), []
    best[1:] = -np.inf
    for row in scores:
        options = _STEPS + best
        origins.append(options.argmax(axis=1))
        best = options.max(axis=1) + row
    path = [int((best + _STEPS[Role.OUTSIDE]).argmax())]
    for origin in reversed(origins[1:]):
        path.append(int(origin[path[-1]]))
    return path[::-1]


def _runs(path: list[int]) -> Iterator[range]:
    first = None
    for row, state in enumerate([*path, Role.OUTSIDE]):
        if state in (Role.OUTSIDE, Role.OPENING, Role.OPENING_TITLE):
            if first is not None:
                yield range(first, row)
            first = row if state else None


def _widen(entries: list[Cut], lines: Sequence[Line]) -> None:
    """What shares a box with one entry alone is that entry's: a picture's link, a line of icons."""
    for n, entry in enumerate(entries):
        low = entries[n - 1].reference[-1] + 1 if n else 0
        high = entries[n + 1].reference[0] if n + 1 < len(entries) else len(lines)
        start, stop = entry.extent.start, entry.extent.stop
        if box := own_box(lines, entry.reference, range(low, high)):
            start, stop = min(start, box.first), max(stop, box.end)
            if box.tag == "li" and box.peers > 1 and box.parent:
                # What follows a list is not its last entry's.
                stop = min(stop, box.parent.end)
        while stop < high and not lines[stop].text:
            stop += 1
        entry.extent = range(start, stop)
        if n:
            earlier = entries[n - 1].extent
            entries[n - 1].extent = range(earlier.start, min(earlier.stop, start))


def own_box(lines: Sequence[Line], reference: Sequence[int], room: range) -> Box | None:
    """The largest box around a reference that stays within `room` and heads no section."""
    first, last = reference[0], reference[-1]
    found, box = None, lines[first].box
    while box.parent and box.first >= room.start and box.end <= room.stop:
        before = lines[box.first : first]
        if len(before) > 3 or any(line.box.heading and line.share("link") < 0.7 for line in before):
            break
        if box.end - last > _MAX_ASIDES:
            break
        if box.end > last and (box.peers > 1 or box.tag in ("li", "tr", "p")):
            found = box
        box = box.parent
    return found
