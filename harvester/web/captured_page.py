"""A list's page as it was captured, cut into its entries and what was passed over.

Only its text, emphasis and headings are kept, so nothing of it can run or load anything.
"""

import zlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from citation_styles.text.folding import fold
from extractor.pages import Hit, TextLine, page_lines, parse_html
from harvester.catalogue.query.list_review import ListEntry
from harvester.catalogue.review.redrawing import joined, part_of
from harvester.catalogue.teaching.places import WORD, words_of
from harvester.core.captures import WarcPointer
from harvester.sources.archives.evidence import read_capture

# What is left of a line beside an entry is its label or its links, unless it has this many words.
_WORDS_OF_AN_ENTRY = 8
_RUN = 3
_MAX_SKIPPED_WORDS = 40
_MENU_LINES, _MENU_WORDS = 6, 12


class Block(NamedTuple):
    """An entry, a heading, or text that was passed over. `id` names it in forms."""

    id: str
    text: Hit
    entry: ListEntry | None = None
    heading_level: int = 0


def read_lines(pointer: WarcPointer) -> list[TextLine]:
    """For a worker process. A document or a bibliography has none."""
    capture = read_capture(pointer)
    if b"%PDF" in capture.body[:1024] or "html" not in (capture.media_type or "html"):
        return []
    return page_lines(parse_html(capture.body, capture.url, capture.content_type))


def blocks_of(lines: Sequence[TextLine], entries: Sequence[ListEntry]) -> list[Block]:
    """All of the page, and every entry. One that the lines lack follows the entry before it."""
    parts = [Hit(text=line.text, spans=list(line.spans), links=list(line.links)) for line in lines]
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line.text) + 1)
    text = " ".join(line.text for line in lines)
    placed: list[tuple[int, Block]] = []
    covered: dict[int, list[tuple[int, int]]] = defaultdict(list)
    position = 0
    for entry, place in zip(entries, _places(text, entries), strict=True):
        if place:
            position = place[0]
            for index in range(
                bisect_right(starts, place[0]) - 1, bisect_right(starts, place[1] - 1)
            ):
                covered[index].append((place[0] - starts[index], place[1] - starts[index]))
        hit = entry.sighting.hit or Hit(text=entry.sighting.text)
        placed.append((position, Block(entry.sighting.key, hit, entry)))
    for index, line in enumerate(lines):
        for start, end in _uncovered(line.text, covered[index]):
            part = part_of(parts[index], start, end)
            id_ = f"{starts[index] + start:x}-{zlib.crc32(part.text.encode(errors='replace')):x}"
            placed.append((starts[index] + start, Block(id_, part, None, line.heading_level)))
    return [block for _, block in sorted(placed, key=lambda pair: pair[0])]


def _uncovered(text: str, covered: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    position = 0
    for start, end in [*sorted(covered), (len(text), len(text))]:
        words = list(WORD.finditer(text, position, max(start, position)))
        if not covered and text.strip():
            yield 0, len(text)
        elif len(words) >= _WORDS_OF_AN_ENTRY:
            yield words[0].start(), len(text[:start].rstrip())
        position = max(position, end)


def _places(text: str, entries: Sequence[ListEntry]) -> Iterator[tuple[int, int] | None]:
    """Where each entry stands in the text, which has labels and links that the entry may lack."""
    matches = list(WORD.finditer(text))
    words = [fold(match[0]) for match in matches]
    index = defaultdict(list)
    for start, length in product(range(len(words)), range(1, _RUN + 1)):
        if start + length <= len(words):
            index[tuple(words[start : start + length])].append(start)
    taken: set[int] = set()
    for entry in entries:
        own = words_of(entry.sighting.text)
        length = min(len(own), _RUN)
        runs = [
            (at, offset)
            for offset in range(len(own) - length + 1)
            for at in index.get(tuple(own[offset : offset + length]), ())
            if at not in taken
        ]
        if found := _longest_chain(runs):
            span = range(found[0], found[1] + length)
            taken.update(span)
            yield matches[span[0]].start(), matches[span[-1]].end()
        else:
            yield None


def _longest_chain(runs: list[tuple[int, int]]) -> tuple[int, int] | None:
    """From the most words that stand as in the entry, outwards across what the entry leaves out."""
    if not runs:
        return None
    shift = Counter(at - offset for at, offset in runs).most_common(1)[0][0]
    core = [run for run in runs if run[0] - run[1] == shift]
    first, last = core[0], core[-1]
    for at, offset in runs:
        if offset > last[1] and 0 <= at - offset - (last[0] - last[1]) <= _MAX_SKIPPED_WORDS:
            last = at, offset
    for at, offset in reversed(runs):
        if offset < first[1] and 0 <= first[0] - first[1] - (at - offset) <= _MAX_SKIPPED_WORDS:
            first = at, offset
    return first[0], last[0]


def in_stretches(blocks: Sequence[Block]) -> Iterator[tuple[bool, list[Block]]]:
    """The blocks in runs, each with whether it looks like a menu: many short lines, few numbers."""

    def is_short(block: Block) -> bool:
        is_plain = not (block.entry or block.heading_level)
        return is_plain and len(block.text.text.split()) <= _MENU_WORDS

    for are_short, run in groupby(blocks, is_short):
        some = list(run)
        numbered = sum(any(map(str.isdigit, block.text.text)) for block in some)
        yield are_short and len(some) >= _MENU_LINES and 4 * numbered < len(some), some


def new_entries(blocks: Sequence[Block], chosen: Sequence[Block], as_one: bool) -> list[Hit]:
    """What was passed over gets the headings above it, and the owner of the page's entries."""
    owner = next((block.text.owner for block in blocks if block.entry), None)
    known = {heading for block in blocks for heading in block.text.headings}
    wanted, headings, hits = {block.id for block in chosen}, list[str](), []
    for block in blocks:
        if block.entry:
            headings = block.text.headings
        elif block.id not in wanted and (block.heading_level or block.text.text in known):
            headings = [block.text.text]
        if block.id in wanted:
            hits.append(joined([block.text]))
            hits[-1].headings, hits[-1].owner = headings, owner
    return [joined(hits)] if as_one else hits
