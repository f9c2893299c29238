"""One table of generic features for the lines of a page: all that the network sees."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citation_styles import Name
from citation_styles.text.dates import YEAR
from extractor.pages.declared.matching import source_lines
from extractor.pages.dom.lines import Line
from extractor.pages.features import setting
from extractor.pages.features.outline import PLAIN_LEVEL, Heading, find_headings, headings_above
from extractor.pages.features.text import FLAGS, HEADING_KEYS, bits_of, read_text
from extractor.pages.features.words import CLASS_BITS, CLASSES, HASH_BITS, HASH_MASK, word_hash
from extractor.pages.keywords import Keywords

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

COLUMNS = (
    *setting.COLUMNS,
    *(f"word:{kind}" for kind in CLASSES),
    *(f"text:{flag}" for flag in FLAGS),
    *(
        f"{which}:{key}"
        for which in ("inner", "outer", "last", "page", "any")
        for key in HEADING_KEYS
    ),
    *("is heading", "under year", "inner plain", "inner vague", "inner far", "subdivided"),
    *("page:vague", "owner:known", "owner:named", "owner:in section"),
    *("names:top", "names:top share", "names:page top", "names:page share", "names:recur"),
    *("dated in section", "repeated", "restates", "alike", "after a menu"),
)
_LONGEST_LINE = 200_000
_SHORTEST_MENU = 6
_NAME_CLASSES = [CLASSES.index(kind) for kind in "NAC"]


class Sheet(NamedTuple):
    """A page or document as lines, with what its title says and whose it is."""

    lines: list[Line]
    heading: Heading
    owner: Name | None


class Table(NamedTuple):
    """Row n describes the line `shown[n]`, whose tokens are `hashes[starts[n]:starts[n + 1]]`.

    `groups` numbers each row's look and section, within which the network compares lines.
    """

    shown: list[int]
    values: Floats
    hashes: Integers
    starts: Integers
    groups: Integers


def read_table(sheet: Sheet, keywords: Keywords) -> Table | None:
    """None if the page has nothing but menus."""
    lines = sheet.lines
    if not (shown := _worth_reading(lines)):
        return None
    texts = [read_text(lines[index].text, keywords) for index in shown]
    codes = np.frombuffer(b"".join(text.codes for text in texts), np.int64)
    sizes = np.array([len(text.codes) // 8 for text in texts])
    starts, rows = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(shown)), sizes)
    classes = codes % (1 << CLASS_BITS)
    counts = np.bincount(rows * len(CLASSES) + classes, minlength=len(shown) * len(CLASSES))
    counts = counts.reshape(len(shown), -1)
    settings, looks = setting.read_settings(lines, shown)
    outline, sections = _outline(sheet, shown, keywords)
    groups = np.array([_numbered(looks), _numbered(sections)])
    is_dated = counts[:, CLASSES.index("y")] > 0
    values = np.column_stack(
        [
            settings,
            np.log1p(counts) / 2,
            _unpacked([text.flags for text in texts], len(FLAGS)),
            outline,
            *_names(sheet.owner, codes, rows, groups[1], is_dated),
            *_repeats([lines[index].text for index in shown]),
            np.log1p(np.minimum(np.bincount(groups[0])[groups[0]], 30)) / 2,
            np.diff(shown, prepend=0) > 1,
        ]
    )
    return Table(shown, values.astype(np.float32), _hashes(codes, starts, sizes), starts, groups)


def _worth_reading(lines: list[Line]) -> list[int]:
    """Without source code, footers and menus, whether the markup calls them so or not."""
    # A missing end tag can put a list inside a menu.
    trapped = (line.box.chrome and len(line.text) > 60 and YEAR.search(line.text) for line in lines)
    reads_chrome = sum(map(bool, trapped)) >= 3
    source = source_lines(lines)
    kept = [
        index
        for index, line in enumerate(lines)
        if (reads_chrome or not line.box.chrome)
        and index not in source
        and 0 < len(line.text) <= _LONGEST_LINE
    ]
    runs = ((flag, list(run)) for flag, run in groupby(kept, lambda n: _is_menu_item(lines[n])))
    return [n for is_menu, run in runs if not is_menu or len(run) < _SHORTEST_MENU for n in run]


def _is_menu_item(line: Line) -> bool:
    return len(line.text) < 40 and line.share("link") > 0.9


def _hashes(codes: Integers, starts: Integers, sizes: Integers) -> Integers:
    """For each token its word, its ending, and the classes of it and one or two before."""
    classes = codes % (1 << CLASS_BITS)
    pairs = classes + len(CLASSES) * np.roll(classes, 1)
    triples = pairs + len(CLASSES) ** 2 * (1 + np.roll(classes, 2))
    words = codes >> CLASS_BITS
    hashes: Integers = np.column_stack([words & HASH_MASK, words >> HASH_BITS, pairs, triples])
    # The tokens around a line stand for its first and last words.
    ends = starts + sizes - 1
    hashes[starts + 1, 3] = 0
    hashes[starts] = 3 * hashes[np.minimum(starts + 1, ends)] + 1
    hashes[starts, 3] = 3 * hashes[np.minimum(starts + 3, ends), 3] + 1
    hashes[ends, :2] = 5 * hashes[ends - 1, :2] + 2
    hashes &= HASH_MASK
    return hashes


def _outline(sheet: Sheet, shown: list[int], keywords: Keywords) -> tuple[Floats, list[int]]:
    """What the headings above each line say, and where its section begins."""
    headings = find_headings(sheet.lines, keywords)
    above = headings_above(headings, len(sheet.lines))
    nothing = Heading("", frozenset(), 0)
    last, stack = nothing, None
    anywhere = nothing.keys.union(*(heading.keys for heading in headings if heading.unknown < 3))
    keys, facts, sections = [], [], []
    for index in shown:
        if above[index] is not stack:
            stack = above[index]
            *outer, inner = [nothing, *(heading for heading in stack if heading.keys)]
            last = inner if inner.start > last.start else last
            outer_keys = nothing.keys.union(*(heading.keys for heading in outer))
            bits = [
                *map(bits_of, (inner.keys, outer_keys, last.keys, sheet.heading.keys, anywhere))
            ]
            is_under_year = any(heading.is_year for heading in stack)
            # A long heading may be an entry's title.
            subjects = [h.start for h in stack if h.unknown <= 3 and not (h.keys or h.is_year)]
            section = max([inner.start, *subjects])
        keys.append(bits)
        sections.append(section)
        facts.append(
            (
                any(heading.start == index for heading in above[index][-1:]),
                is_under_year,
                inner.level == PLAIN_LEVEL,
                min(inner.unknown, 6) / 3,
                min(index - inner.start, 100) / 100,
                section != inner.start,
                min(sheet.heading.unknown, 6) / 3,
            )
        )
    return np.hstack([_unpacked(keys, len(HEADING_KEYS)), np.array(facts, np.float32)]), sections


def _names(
    owner: Name | None,
    codes: Integers,
    rows: Integers,
    sections: Integers,
    is_dated: NDArray[np.bool_],
) -> list[NDArray[np.generic]]:
    """In a list of one's own works the owner recurs, or someone else does."""
    count = len(sections)
    words = codes >> CLASS_BITS & HASH_MASK
    family = word_hash(owner.family.split()[-1]) if owner and owner.family else -1
    names_owner = np.bincount(rows, words == family, count) > 0
    dated = np.bincount(sections, is_dated)[sections]
    owners = np.bincount(sections, names_owner)[sections]
    is_name = np.isin(codes % (1 << CLASS_BITS), _NAME_CLASSES)
    mentions = np.unique(rows[is_name] << HASH_BITS | words[is_name])
    lines, names = mentions >> HASH_BITS, mentions & HASH_MASK
    columns = [np.full(count, bool(owner)), names_owner, np.minimum(owners / (dated + 1), 1)]
    for group in (sections, np.zeros_like(sections)):
        _, which, totals = np.unique(
            group[lines] << HASH_BITS | names, return_inverse=True, return_counts=True
        )
        in_line, in_group = np.zeros(count), np.zeros(count)
        np.maximum.at(in_line, lines, totals[which] - 1.0)
        np.maximum.at(in_group, group, in_line)
        top = in_group[group]
        columns += [
            in_line / (top + 1),
            np.minimum(top / (np.bincount(group, is_dated)[group] + 1), 1),
        ]
    recurring = np.bincount(lines, totals[which] > 1, count) / (np.bincount(lines, None, count) + 1)
    return [*columns, recurring, np.log1p(np.minimum(dated, 30)) / 2]


def _repeats(texts: list[str]) -> tuple[list[bool], list[bool]]:
    """Whether a line stands on the page several times, and whether it quotes one just before."""
    uses = Counter(texts)
    restates = [
        len(text) > 50 and any(len(old) > 25 and old in text for old in texts[max(n - 4, 0) : n])
        for n, text in enumerate(texts)
    ]
    return [uses[text] > 2 for text in texts], restates


def _unpacked(numbers: Sequence[int] | Sequence[list[int]], bits: int) -> Floats:
    unpacked = np.array(numbers, np.int64)[..., None] >> np.arange(bits) & 1
    return unpacked.reshape(len(numbers), -1).astype(np.float32)


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
