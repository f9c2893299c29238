"""A labelled entry of a real list as an example.

The labels give the title, family names, year, venue, volume and pages as printed, but not where
they stand, and nothing of the other fields. So many words get several possible labels.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from citation_styles.parser import cue_words
from citation_styles.parser.labels import Label
from citation_styles.parser.references import readable
from citation_styles.parser.tokens import BREAK_BEFORE, Tokens, tokenize
from citation_styles.text.dates import is_year
from citation_styles.text.folding import fold
from extractor.pages import Hit
from training.citations.examples import LINE_BREAK, Example, Piece

Labels = Mapping[str, Any]
"""One of a label file's `entries`."""

_CONTAINERS = frozenset({Label.JOURNAL, Label.BOOKTITLE})
_CONTAINER_OF = {
    **dict.fromkeys(("article", "review"), frozenset({Label.JOURNAL})),
    **dict.fromkeys(("conference", "chapter"), frozenset({Label.BOOKTITLE})),
}
_UNLABELLED = frozenset(Label) - {Label.TITLE, Label.AUTHORS, Label.PROSE, *_CONTAINERS}
_GIVEN_NAME_WORDS = 4


def plain(text: object) -> str:
    return fold(str(text or "")).replace(" ", "")


class _Words:
    """The words of a hit, and the labels that each may still have."""

    def __init__(self, tokens: Tokens, text: str) -> None:
        self.tokens = tokens
        self.plain = [plain(text[a:b]) for a, b in zip(tokens.starts, tokens.ends, strict=True)]
        self.options = [_UNLABELLED] * len(self.plain)
        self.taken = [False] * len(self.plain)

    def find(self, value: object, start: int = 0) -> Iterator[range]:
        """The runs of free words that spell `value`."""
        wanted = plain(value)
        for first in range(start, len(self.plain) if wanted else 0):
            spelt, end = "", first
            while end < len(self.plain) and not self.taken[end] and wanted.startswith(spelt):
                spelt, end = spelt + self.plain[end], end + 1
                # Japanese glues "and others" and the like to a name.
                is_glued = wanted > "\u3040" and spelt.startswith(wanted)
                if spelt == wanted or (is_glued and len(spelt) - len(wanted) < 4):
                    yield range(first, end)
                    break

    def fix(self, words: range, labels: frozenset[Label]) -> None:
        for word in words:
            self.options[word], self.taken[word] = labels, True

    def allow(self, words: Sequence[int], labels: frozenset[Label]) -> None:
        for word in words:
            if 0 <= word < len(self.taken) and not self.taken[word]:
                self.options[word] |= labels

    def place(self, runs: Sequence[range], labels: frozenset[Label]) -> None:
        """The field is one of `runs`, and nowhere else."""
        if runs:
            self.options = [options - labels or options for options in self.options]
        if len(runs) == 1:
            self.fix(runs[0], labels)
        for run in runs:
            self.allow(run, labels)


def aligned(hit: Hit, labels: Labels) -> Example | None:
    """None if the hit does not print the title, or prints only some of the names."""
    text = readable(hit.text)
    words = _Words(tokenize(text, hit.spans), text)
    titles = list(words.find(labels["title"]))
    if not titles:
        return None
    for title in titles:
        words.fix(title, frozenset({Label.TITLE}))
    names = _names(words, labels["authors"], titles[0])
    if names is None:
        return None
    # A heading may repeat the title of the whole reference below it.
    nearest = min(titles, key=lambda title: abs(title.start - (names.stop if names else 0)))
    for title in titles:
        if title != nearest:
            words.fix(title, _UNLABELLED | _CONTAINERS | {Label.TITLE})
    _place_names(words, names, labels.get("type"))
    _place_container(words, labels, text)
    _place_numbers(words, labels)
    return Example(_pieces(hit, text, words))


def _names(words: _Words, families: Sequence[str], title: range) -> range | None:
    """From the first family name to the last, where they stand closest together."""
    if not families:
        return range(0)
    lists = []
    for first in words.find(families[0]):
        last: range | None = first
        for family in families[1:]:
            last = last and next(words.find(family, last.stop), None)
        if last and not first.start < title.start < last.stop:
            lists.append(range(first.start, last.stop))
    return min(lists, key=len, default=None)


def _place_names(words: _Words, names: range, kind: str | None) -> None:
    roles = frozenset(
        {Label.AUTHORS, Label.EDITORS} if kind in (None, "edited") else {Label.AUTHORS}
    )
    if names:
        words.fix(names, roles)
        for step, edge in ((-1, names.start), (1, names.stop - 1)):
            for word in range(edge + step, edge + step * (_GIVEN_NAME_WORDS + 1), step):
                if not 0 <= word < len(words.taken) or words.taken[word]:
                    break
                words.allow([word], roles)


def _place_container(words: _Words, labels: Labels, text: str) -> None:
    kind = labels.get("type")
    if runs := list(words.find(labels["container"])):
        containers = _CONTAINER_OF.get(kind or "", _CONTAINERS)
        words.fix(runs[0], containers)
        for run in runs[1:]:
            words.allow(run, containers)
    elif labels["container"] or kind in ("preprint", "other") or cue_words.PREPRINT.search(text):
        words.allow(range(len(words.taken)), _CONTAINERS)


def _place_numbers(words: _Words, labels: Labels) -> None:
    if re.search(r"\w\W+\w", labels.get("pages") or ""):
        words.place(list(words.find(labels["pages"])), frozenset({Label.PAGES}))
    years = [run for run in words.find(labels["year"]) if len(run) == 1]
    volumes = [run for run in words.find(labels.get("volume")) if run not in years or years[1:]]
    words.place(volumes, frozenset({Label.VOLUME}))
    for index, word in enumerate(words.plain):
        if is_year(word) and word != str(labels["year"]) and not words.taken[index]:
            words.options[index] -= {Label.DATE}
    if len(years) == 1 and not words.taken[years[0].start]:
        words.fix(years[0], frozenset({Label.DATE}))


def _pieces(hit: Hit, text: str, words: _Words) -> list[Piece]:
    """A piece for each run of words that are alike, and one for each gap between such runs."""
    tokens, hints = words.tokens, [h for h in (*hit.spans, *hit.marks) if h[2] != "break"]
    characters = list(text.replace(LINE_BREAK, " "))
    for start, end, kind in hit.spans:
        if kind == "break" and start < end:
            characters[start] = LINE_BREAK

    def kind_of(word: int) -> tuple[frozenset[Label], tuple[tuple[int, int, str], ...], int]:
        start, end = tokens.starts[word], tokens.ends[word]
        line = sum(bool(hint & BREAK_BEFORE) for hint in tokens.hints[: word + 1])
        return words.options[word], tuple(h for h in hints if h[0] < end and h[1] > start), line

    pieces, position = [], 0
    for (options, covering, _), run in groupby(range(len(tokens.words)), kind_of):
        indices = list(run)
        start, end = tokens.starts[indices[0]], tokens.ends[indices[-1]]
        before = tuple(kind for low, _, kind in covering if low < position)
        label = Label.OTHER if Label.OTHER in options else min(options)
        emphasis = tuple(kind for _, _, kind in covering)
        pieces.append(Piece("".join(characters[position:start]), emphasis=before))
        pieces.append(Piece("".join(characters[start:end]), label, emphasis, options - {label}))
        position = end
    return [piece for piece in (*pieces, Piece("".join(characters[position:]))) if piece.text]
