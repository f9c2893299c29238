"""Text that keeps its emphasis and marks while it is cut and joined."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from citation_styles import Span
from extractor.pages.hit import Mark

Range = tuple[int, int]


class Passage(NamedTuple):
    text: str
    spans: Sequence[Span] = ()
    marks: Sequence[Mark] = ()

    def without(self, ranges: Iterable[Range]) -> "Passage":
        cuts = _merged(ranges)
        if not cuts:
            return self
        starts = [start for start, _ in cuts]
        kept = zip([0, *(end for _, end in cuts)], [*starts, len(self.text)], strict=True)
        removed = list(accumulate((end - start for start, end in cuts), initial=0))

        def moved(position: int) -> int:
            count = bisect_right(starts, position)
            return (
                position - removed[count] + (max(cuts[count - 1][1] - position, 0) if count else 0)
            )

        spans = (Span(moved(start), moved(end), kind) for start, end, kind in self.spans)
        marks = (Mark(moved(start), moved(end), role) for start, end, role in self.marks)
        return Passage(
            "".join(self.text[start:end] for start, end in kept),
            [span for span in spans if span.start < span.end],
            [mark for mark in marks if mark.start < mark.end],
        )

    def only(self, start: int, end: int) -> "Passage":
        return self.without([(0, start), (end, len(self.text))])

    def stripped(self) -> "Passage":
        text = self.text
        if text and " " not in (text[0], text[-1]):
            return self
        return self.only(len(text) - len(text.lstrip(" ")), len(text.rstrip(" ")))

    def then(self, other: "Passage", *, on_new_line: bool = False) -> "Passage":
        """This passage and `other`, with a space between them."""
        if not self.text or not other.text:
            return self if self.text else other
        offset = len(self.text) + 1
        line_break = [Span(offset - 1, offset, "break")] * on_new_line
        spans = (Span(start + offset, end + offset, kind) for start, end, kind in other.spans)
        marks = (Mark(start + offset, end + offset, role) for start, end, role in other.marks)
        return Passage(
            f"{self.text} {other.text}", [*self.spans, *line_break, *spans], [*self.marks, *marks]
        )


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        elif start < end:
            merged.append((start, end))
    return merged
