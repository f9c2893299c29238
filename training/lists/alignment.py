"""From the places of a page's works to the roles that each of its lines may have.

Labels say nothing of talks or reading lists. So a line gets a set of roles, which is large where
little is known.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extractor.pages.features.outline import find_headings, headings_above
from extractor.pages.features.table import Floats, Integers
from extractor.pages.features.text import FLAGS, read_text
from extractor.pages.features.words import classes_of
from extractor.pages.keywords import OTHER_KINDS
from extractor.pages.links import is_button
from extractor.pages.lists.cutting import own_box
from extractor.pages.lists.hits import passage_of
from extractor.pages.lists.network import FIELDS, KINDS, Role
from training.lists.locating import MOST_ROWS_AFTER, Locator, Place, plain

_UNCITED = [Role.OUTSIDE, Role.ASIDE]
_ASIDE_FLAGS = sum(
    1 << FLAGS.index(flag)
    for flag in ("abstract", "note_label", "prize", "opens with a remark", "only a label")
)


class Targets(NamedTuple):
    """For each row: the `roles` and `kinds` allowed, how firmly the roles are known, its field
    or -1, and whether it is surely no part of an own publication."""

    roles: NDArray[np.bool_]
    firmness: Floats
    kinds: NDArray[np.bool_]
    fields: Integers
    is_foreign: NDArray[np.bool_]


class Aligner(Locator):
    def targets(self) -> Targets:
        count = len(self._lines)
        targets = Targets(
            np.zeros((count, len(Role)), bool),
            np.ones(count, np.float32),
            np.ones((count, len(KINDS)), bool),
            np.full(count, -1),
            np.ones(count, bool),
        )
        targets.roles[:, Role.OUTSIDE] = True
        if self._page.origin != "invented":
            self._doubt(targets)
        edges = [
            0,
            *(n for place in self.places for n in (place.core.start, place.core.stop)),
            count,
        ]
        for n, place in enumerate(self.places):
            self._label(place, range(edges[2 * n], edges[2 * n + 3]), targets)
        return targets

    def _doubt(self, targets: Targets) -> None:
        """What is not labelled may yet be a talk, somebody else's work, or a repeat."""
        lines = self._sheet.lines
        above = headings_above(find_headings(lines, self._keywords), len(lines))
        targets.roles[:, Role.ASIDE] = True
        targets.firmness[:] = 0.4
        has_kind = np.zeros(len(self._shown), bool)
        for row, number in enumerate(self._shown):
            keys = [h.keys for h in (self._sheet.heading, *above[number]) if h.keys][-1:]
            kinds = [key for key in OTHER_KINDS if keys and key in keys[0]]
            if kinds and "publications" not in keys[0]:
                has_kind[row] = True
                targets.kinds[row] = [kind in kinds for kind in KINDS]
            is_cited = has_kind[row] or (keys and keys[0] & {"readings", "references", "course"})
            if is_cited and len(lines[number].text) > 30:
                targets.firmness[row] = 0
            classes = classes_of(lines[number].text[:600], self._keywords)
            is_formal = len(classes) > 14 and 20 * classes.count("s") < len(classes)
            if is_formal and "y" in classes and set(classes) & set('IV"K'):
                targets.firmness[max(row - 1, 0) : row + 1] = 0
        cores = {place.title.start for place in self.places}
        repeats = [work.title for work in self._page.works if len(work.title) > 20]
        for title in (*self._page.ignored, *repeats):
            for rows in self.mentions(title):
                is_prose = classes_of(self._lines[rows.start].text, self._keywords).count("s") > 2
                if rows.start not in cores and (title in self._page.ignored or not is_prose):
                    near = slice(max(rows.start - 1, 0), rows.stop + 2)
                    targets.firmness[near] = 0
                    targets.is_foreign[near] = has_kind[near]

    def _label(self, place: Place, room: range, targets: Targets) -> None:
        work, title, core = place

        def allow(row: int, roles: Sequence[Role]) -> None:
            targets.roles[row] = [role in roles for role in Role]
            targets.firmness[row], targets.is_foreign[row] = 1, False

        for row in core:
            found = self._found(work, row)
            if row == title.start:
                role = Role.OPENING_TITLE if row == core.start else Role.LATER_TITLE
            elif row < title.start:
                role = Role.OPENING if row == core.start else Role.BEFORE_TITLE
            else:
                role = Role.AFTER_TITLE
            if found or row in title:
                allow(row, [role])
                targets.kinds[row] = [kind == work.kind for kind in KINDS]
                targets.fields[row] = FIELDS.index(self._field(place, row, found))
            else:
                allow(row, self._unlabelled(row, role))
        for row, is_inside in self._following(core, room):
            roles = self._unlabelled(row, Role.AFTER_TITLE)
            is_next = targets.roles[row - 1, Role.OPENING :].any()
            if is_inside:
                allow(row, roles if is_next else [Role.ASIDE, *roles])
            elif self._is_buttons(row):
                allow(row, [Role.ASIDE])
            elif self._page.origin == "invented":
                allow(row, _UNCITED)
        box = own_box(self._sheet.lines, [self._shown[row] for row in core], self._numbers(room))
        for row in range(room.start, core.start):
            if box and self._shown[row] >= box.first:
                allow(row, _UNCITED)

    def _numbers(self, rows: range) -> range:
        return range(self._shown[rows.start], self._shown[rows[-1]] + 1)

    def _following(self, core: range, room: range) -> list[tuple[int, bool]]:
        """The rows that may still be the entry's, and whether the markup holds them with it."""
        after = self._depths[core.stop : room.stop + 1] if room.stop < len(self._lines) else []
        outer = max(
            min(after, default=0), min(self._depths[core.start - 1 : core.start + 1], default=0)
        )
        if len(core) == 1:
            outer = max(outer, self._depths[core.start])
        rows, is_inside = [], True
        for row in range(core.stop, min(room.stop, core.stop + MOST_ROWS_AFTER)):
            is_inside = is_inside and self._depths[row] > outer
            if row in self._ignored or (is_inside and self._is_next_item(row, core)):
                break
            if not is_inside and (self._lines[row].box.heading or row > core.stop + 2):
                break
            rows.append((row, is_inside))
        return rows

    def _is_next_item(self, row: int, core: range) -> bool:
        box, first = self._lines[row].box, self._lines[core.start].box
        is_sibling = box is not first and box.parent is first.parent and box.tag == first.tag
        return is_sibling and len(core) == 1 and box.tag in ("li", "p") and box.peers > 5

    def _is_buttons(self, row: int) -> bool:
        line = self._lines[row]
        rest = passage_of(line, "", self._keywords).text
        is_linked = line.share("link") > 0.6 and len(line.text) < 25 * len(line.anchors)
        is_named = len(line.text) < 40 and is_button(line.text, self._keywords)
        return is_named or (bool(line.anchors) and (len(plain(rest)) < 3 or is_linked))

    def _unlabelled(self, row: int, cited: Role) -> list[Role]:
        """A line of an entry without any labelled field: a publisher, a remark, an abstract."""
        line = self._lines[row]
        classes = classes_of(line.text, self._keywords)
        is_aside = (
            self._page.origin == "invented"
            or self._is_buttons(row)
            or len(line.text) > 220
            or len(plain(line.text)) < 4
            or classes.count("s") > 1
            or read_text(line.text, self._keywords).flags & _ASIDE_FLAGS
            or line.role() in ("abstract", "bibtex", "noise")
            or line.box.folded is not self._lines[row - 1].box.folded
        )
        if is_aside:
            return [Role.ASIDE]
        is_detail = set(classes) & set("Vydu") and classes.count("w") < 5
        return [cited] if is_detail else [cited, Role.ASIDE]

    def _field(self, place: Place, row: int, found: dict[str, float]) -> str:
        line = self._lines[row]
        if row in place.title:
            text = plain(passage_of(line, "", self._keywords).text)
            return "title" if text == plain(place.work.title) else ""
        names = sum(field.startswith("author") for field in found)
        if names:
            words = len(line.text.split())
            return "authors" if names == len(found) and words <= 4 * names + 2 else ""
        return "venue" if "container" in found else ""
