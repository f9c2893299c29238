"""An entry as words and the gaps between them. Gap `i` lies before word `i`."""

import re
from collections import defaultdict
from functools import cached_property

from citation_styles import Record
from citation_styles.text.dates import YEAR
from citation_styles.text.folding import fold
from extractor.pages.hit import Hit
from harvester.catalogue.teaching.places import WORD, field_places

Context = tuple[str, ...]
"""One way to recognise a gap: by its punctuation, its markup, or the words beside it."""

_ALIKE = str.maketrans("“”„«»‘’‚'–—‐，：（）", '"""""""""---,:()')
_BRACKETS = {"(": ")", "[": "]", "“": "”", "„": "“", "«": "»", "（": "）", "「": "」", '"': '"'}


class Layout:
    def __init__(self, hit: Hit, record: Record) -> None:
        self.text, self.record = hit.text, record
        self.section = [fold(heading) for heading in hit.headings if not YEAR.search(heading)]
        self._matches = list(WORD.finditer(hit.text))
        self.words = [fold(match[0]) for match in self._matches]
        self.shapes = [_shape(match[0]) for match in self._matches]
        ends = [0, *(match.end() for match in self._matches)]
        starts = [*(match.start() for match in self._matches), len(hit.text)]
        self.gaps = [self._gap(hit, *edges) for edges in zip(ends, starts, strict=True)]
        self.places = self.places_of(record)

    def places_of(self, record: Record) -> dict[str, range]:
        """The words of each field. Names count from the first to the last."""
        places: dict[str, range] = {}
        for field, words, _, _ in field_places(self.text, record):
            known = places.get(field, words)
            places[field] = range(min(known.start, words.start), max(known.stop, words.stop))
        return places

    def text_of(self, words: range) -> str:
        """With the marks that belong to the first and last word."""
        start, end = self._matches[words.start].start(), self._matches[words.stop - 1].end()
        text = self.text
        while end < len(text) and (text[end] in "?!+" or _closes(text[start:end], text[end])):
            end += 1
        closing = _BRACKETS.get(text[start - 1], "") if start else ""
        if closing and closing in text[start:end] and text[start - 1] not in text[start:end]:
            start -= 1
        return " ".join(text[start:end].split())

    def contexts(self, gap: int) -> list[Context]:
        marks = self.gaps[gap]
        left, left_shape = (self.words[gap - 1], self.shapes[gap - 1]) if gap else ("^", "^")
        is_last = gap == len(self.words)
        right, right_shape = ("$", "$") if is_last else (self.words[gap], self.shapes[gap])
        found = [
            ("after word", left, marks),
            ("before word", marks, right),
            ("after shape", left_shape, marks),
            ("before shape", marks, right_shape),
            ("between shapes", left_shape, marks, right_shape),
            ("gap", marks),
        ]
        return [*found, *(("mark", mark) for mark in dict.fromkeys(marks) if mark != " ")]

    @cached_property
    def gaps_by_context(self) -> dict[Context, list[int]]:
        found = defaultdict(list)
        for gap in range(len(self.gaps)):
            for context in self.contexts(gap):
                found[context].append(gap)
        return dict(found)

    def outline(self, words: range) -> str:
        """The punctuation of these words, with each run of plain words as one letter."""
        parts = (self.gaps[i] + self.shapes[i] for i in words)
        return re.sub(r"[aA](?: [aA])+", "w", "".join(parts) + self.gaps[words.stop])

    @cached_property
    def skeleton(self) -> list[str]:
        """The fields in their order, and the outline of what lies between them."""
        fields = {words.start: (field, words) for field, words in self.places.items()}
        parts: list[str] = []
        position = 0
        while position < len(self.words):
            field, words = fields.get(position, (self.shapes[position].lower(), range(0)))
            if self.gaps[position] != " " or parts[-1:] != [field]:
                parts += [self.gaps[position], field]
            position += len(words) or 1
        return parts

    @cached_property
    def imprint(self) -> set[str]:
        """The words that may tell of its venue."""
        own = {i for field in ("title", "authors") for i in self.places.get(field, ())}
        return {word for i, word in enumerate(self.words) if i not in own and not word.isdigit()}

    @cached_property
    def traits(self) -> set[Context]:
        """What a reader would notice about the part that is neither title nor authors."""
        own = {i for field in ("title", "authors") for i in self.places.get(field, ())}
        gaps = (gap for gap in range(len(self.gaps)) if not {gap - 1, gap} <= own)
        found = {c for gap in gaps for c in self.contexts(gap) if c[0] == "between shapes"}
        return found | {(word,) for word in self.imprint}

    @staticmethod
    def _gap(hit: Hit, start: int, end: int) -> str:
        text = hit.text[start:end]
        marks = "".join(text.translate(_ALIKE).split())
        for first, last, kind in hit.spans:
            if kind == "break":
                marks += "¶" * (start <= first <= end)
            else:
                marks += "⟩" * (start <= last <= end) + "⟨" * (start <= first <= end)
        return "".join(sorted(marks, key="¶⟩⟨".find)) or text[:1]


def _shape(word: str) -> str:
    if word.isdigit():
        return "Y" if YEAR.fullmatch(word) else "9"
    if word.isupper():
        return "I" if len(word) == 1 else "C"
    return "A" if word[0].isupper() else "a"


def _closes(text: str, mark: str) -> bool:
    if mark == '"':
        return text.count(mark) % 2 == 1
    openers = (opener for opener, closer in _BRACKETS.items() if closer == mark)
    return any(text.count(opener) > text.count(mark) for opener in openers)
