"""Reading order: a page is cut at its gutters, again and again, and each part read downwards."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from extractor.papers.layout import Line
from extractor.papers.reading.lines import rows

# In multiples of the type size: narrower text is a label or a table cell, not a column.
_COLUMN_WIDTH = 6.5
_PROSE_WIDTH = 14
_BAND_GAP = 2.2
_MAX_DEPTH = 6
_MAX_GUTTERS = 8


class _Band(NamedTuple):
    """A strip of the page: two columns, or with `right` empty, text that is read across."""

    left: list[Line]
    right: list[Line]


def in_reading_order(pieces: list[Line]) -> list[Line]:
    """Takes a page's fragments in the order in which they are drawn, and gives whole lines."""
    drawn = {piece: position for position, piece in enumerate(pieces)}
    return _ordered(sorted(pieces, key=lambda piece: piece.baseline), drawn, _MAX_DEPTH)


def _ordered(pieces: list[Line], drawn: dict[Line, int], depth: int) -> list[Line]:
    cuts = (_bands(pieces, x, drawn) for x in (_gutters(pieces) if depth else ()))
    bands = max(cuts, key=_weight, default=[])
    if not _weight(bands):
        return rows(pieces)
    return [
        line for band in bands for part in band if part for line in _ordered(part, drawn, depth - 1)
    ]


def _gutters(pieces: list[Line]) -> list[float]:
    """Just left of where lines start, if other lines end before that."""
    wide = [piece for piece in pieces if piece.width > _COLUMN_WIDTH * piece.size]
    if len(wide) < 2:
        return []
    first_end = min(piece.right for piece in wide)
    starts = Counter(int(piece.left) for piece in pieces if piece.left > first_end)
    starts.update(int(piece.left) for piece in wide if piece.left > first_end)
    return [x - 1.5 for x, count in starts.most_common(_MAX_GUTTERS) if count > 1]


def _weight(bands: list[_Band]) -> float:
    sides = ([sum(piece.width for piece in side) for side in band] for band in bands if band.right)
    return sum(min(widths) + max(widths) / 10 for widths in sides)


def _bands(pieces: list[Line], x: float, drawn: dict[Line, int]) -> list[_Band]:
    strips: list[list[Line]] = [[]]
    for piece in pieces:
        if piece.left < x < piece.right:
            strips += [[piece], []]
        else:
            strips[-1].append(piece)
    bands: list[_Band] = []
    for strip in (part for whole in strips if whole for part in _stacked(whole, x, drawn)):
        band = _Band([p for p in strip if p.left < x], [p for p in strip if p.left >= x])
        if band.right and _are_columns(band, drawn):
            bands.append(band)
        elif bands and not bands[-1].right:
            bands[-1].left.extend(strip)
        else:
            bands.append(_Band(list(strip), []))
    return bands


def _stacked(strip: list[Line], x: float, drawn: dict[Line, int]) -> list[list[Line]]:
    """Cut where both columns pause, if the drawing order agrees: notes under a rule, say."""
    for index, (above, below) in enumerate(pairwise(strip), 1):
        if below.drop_from(above) > _BAND_GAP:
            upper_right = [drawn[piece] for piece in strip[:index] if piece.left >= x]
            lower_left = [drawn[piece] for piece in strip[index:] if piece.left < x]
            if upper_right and lower_left and max(upper_right) < min(lower_left):
                return [strip[:index], *_stacked(strip[index:], x, drawn)]
    return [strip]


def _are_columns(band: _Band, drawn: dict[Line, int]) -> bool:
    left, right = band
    if not left or not _stand_side_by_side(left, right):
        return False
    if not all(any(p.width > _COLUMN_WIDTH * p.size for p in side) for side in band):
        return False
    if all(sum(p.width > _PROSE_WIDTH * p.size for p in side) > 4 + len(side) / 8 for side in band):
        return True
    # Tables and labelled lists are drawn row by row, columns one after the other.
    sides = [side for _, side in sorted((drawn[p], side) for side in (0, 1) for p in band[side])]
    switches = sum(one != other for one, other in pairwise(sides))
    return len(sides) > 2 and switches <= 1 + len(sides) / 8


def _stand_side_by_side(left: list[Line], right: list[Line]) -> bool:
    top, bottom = (
        max(left[0].baseline, right[0].baseline),
        min(left[-1].baseline, right[-1].baseline),
    )
    return top <= bottom + 2 * left[0].size
