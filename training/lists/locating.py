"""Where on a page its labelled works stand. Labels are verbatim, but have no offsets."""

from bisect import bisect_right
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from citation_styles.text.folding import fold
from extractor.pages.dom.lines import Box, Line
from extractor.pages.features.table import Sheet
from extractor.pages.features.text import ONLY_YEARS, read_text
from extractor.pages.keywords import load_keywords
from training.lists.corpus import Page, Work

_BEFORE, MOST_ROWS_AFTER = 6, 9


class Place(NamedTuple):
    """The rows of a work's title, and of all its labelled fields."""

    work: Work
    title: range
    core: range


def plain(text: str) -> str:
    return fold(text).replace(" ", "")


class Locator:
    def __init__(self, page: Page, sheet: Sheet, shown: list[int]) -> None:
        self._page, self._sheet, self._shown = page, sheet, shown
        self._keywords = load_keywords()
        self._lines = [sheet.lines[number] for number in shown]
        self._texts = [plain(line.text) for line in self._lines]
        self._whole = "".join(self._texts)
        self._offsets = list(accumulate(map(len, self._texts), initial=0))
        self._depths = [0.0, *(_depth_between(*pair) for pair in pairwise(self._lines))]
        years = sum(bool(ONLY_YEARS.fullmatch(line.text)) for line in self._lines)
        self._years_are_fields = page.origin == "invented" or years >= max(0.8 * len(page.works), 2)
        self._ignored = {rows.start for title in page.ignored for rows in self.mentions(title)}
        self.places = self._cores(self._titles())

    def mentions(self, title: str) -> list[range]:
        wanted, found = plain(title), list[range]()
        for part in (wanted, wanted[:30], wanted[-30:]) if wanted else ():
            start = self._whole.find(part)
            while start >= 0 and len(found) < 60:
                first, last = (
                    bisect_right(self._offsets, at) for at in (start, start + len(part) - 1)
                )
                found.append(range(first - 1, last))
                start = self._whole.find(part, start + len(part))
            if found:
                break
        return found

    def _found(self, work: Work, row: int) -> dict[str, float]:
        """The fields that a row prints besides the title, each with its weight."""
        line = self._lines[row]
        text = self._texts[row].replace(plain(work.title), "")
        words = fold(line.text).split()
        names = [plain(name) for name in work.authors[:30]]
        found = {
            f"author {name}": 2 / len(names)
            for name in names
            if name in (text if len(name) > 3 or not name.isascii() else words)
        }
        reading = read_text(line.text, self._keywords).as_heading
        if ONLY_YEARS.fullmatch(line.text):
            if not self._years_are_fields or (
                0 < line.box.heading < 4 and self._page.origin != "invented"
            ):
                return {}
        elif "publications" in reading.keys and reading.unknown < 3:
            return {}
        for field, weight in (("container", 1.5), ("year", 0.8), ("pages", 0.8)):
            if (value := plain(getattr(work, field))[:40]) and value in text:
                found[field] = weight
        return found

    def _titles(self) -> list[tuple[Work, range]]:
        """Of the mentions of a title, the one that has most of the work's fields close by."""
        taken: dict[int, tuple[Work, range]] = {}
        previous = 0
        for work in sorted(self._page.works, key=lambda work: len(work.title) < 25):
            options = [rows for rows in self.mentions(work.title) if rows.start not in taken]
            if options:
                best = max(options, key=partial(self._fit, work, options, previous))
                taken[best.start], previous = (work, best), best.start
        return [taken[row] for row in sorted(taken)]

    def _fit(self, work: Work, mentions: list[range], previous: int, rows: range) -> float:
        near: dict[str, float] = {}
        around = range(max(rows.start - 2, 0), min(rows.stop + 3, len(self._lines)))
        for row in around if len(mentions) > 1 else ():
            for field, weight in self._found(work, row).items():
                near[field] = max(near.get(field, 0), weight * 0.97 ** abs(row - rows.start))
        restates = any(rows.start - 4 <= other.start < rows.start for other in mentions)
        is_folded = bool(self._lines[rows.start].box.folded)
        doubts = 0.7 * is_folded + 2 * restates + 0.1 * (rows.start < previous)
        return sum(near.values()) - doubts - 1e-4 * rows.start

    def _cores(self, titles: list[tuple[Work, range]]) -> list[Place]:
        """Neighbours compete for the lines between their titles, so all are settled at once."""
        chains: dict[int, tuple[float, list[Place]]] = {0: (0, [])}
        starts = [rows.start for _, rows in titles]
        between = [min(self._depths[a + 1 : b + 1]) for a, b in pairwise(starts)]
        for n, (work, rows) in enumerate(titles):
            low = max(starts[n - 1] + 1 if n else 0, rows.start - _BEFORE)
            high = min([*starts[n + 1 : n + 2], len(self._lines), rows.stop + MOST_ROWS_AFTER])
            title = range(rows.start, min(rows.stop, high))
            outer = max(between[max(n - 1, 0) : n + 1], default=self._depths[rows.start] - 1)
            found = {row: self._found(work, row) for row in range(low, high)}
            found |= {row: {} for row in self._ignored if row not in title}
            leap = 1 if len(self._texts[rows.start]) > len(work.title) + 40 else 0.3
            longer: dict[int, tuple[float, list[Place]]] = {}
            for first in range(low, title.start + 1):
                fitting = [chain for end, chain in chains.items() if end <= first]
                score, places = max(fitting, key=lambda c: c[0], default=(-1e9, []))
                fields: dict[str, float] = {}
                for row in range(first, high):
                    fields |= found[row]
                    score -= (leap if self._depths[row] <= outer else 0.03) * (row > first)
                    score -= 0.02 * (row < title.start)
                    total = score + sum(fields.values())
                    if row >= title[-1] and total > longer.get(row + 1, (-2e9,))[0]:
                        longer[row + 1] = (
                            total,
                            [*places, Place(work, title, range(first, row + 1))],
                        )
            chains = longer
        return max(chains.values(), key=lambda chain: chain[0])[1]


def _depth_between(before: Line, line: Line) -> float:
    """How deep in the tree two lines part. An empty line parts them more than a break does."""
    box = line.box
    while box.parent and not _holds(box, before):
        box = box.parent
    return box.depth + (0.6 if line.gap == 1 and line.box is before.box else 0.3 * (line.gap < 1))


def _holds(box: Box, line: Line) -> bool:
    inner = line.box
    return box.depth <= inner.depth and box.first <= inner.first and inner.end <= box.end
