"""Lines joined into running text that still knows where its characters stand."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from citation_styles import Span
from citation_styles.text.identifiers import DOI_START
from extractor.papers.cue_phrases import HAN_OR_KANA, terms
from extractor.papers.layout import Line, Page, Word
from extractor.papers.paper import Place

_HYPHEN_BETWEEN_LETTERS = re.compile(r"-(?<=[^\W\d_]-)([^\W\d_]+)")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_OPEN_LINK = re.compile(rf"(?:https?:|www\.|\b{DOI_START}|\b10\.$|@)\S*$")
_LINK_GOES_ON = re.compile(r"[a-z\d/]\S*[\d/.]\S|\d+\b|[a-z]{2,4}\b[.,)]?$")
_SPACE_IN_UNSPACED_SCRIPT = re.compile(f"(?<={HAN_OR_KANA.pattern}) (?={HAN_OR_KANA.pattern})")
_ASCENT, _DESCENT = 0.8, 0.22


def compounds_in(lines: Sequence[Line]) -> set[str]:
    """The hyphenated words that stand inside lines: their hyphen is kept at a line's end, too."""
    text = "\n".join(line.text for line in lines).lower()
    return {
        f"{before[0]}-{found[1]}"
        for found in _HYPHEN_BETWEEN_LETTERS.finditer(text)
        if (before := _LAST_WORD.search(text[max(found.start() - 25, 0) : found.start()]))
    }


def paragraphs_of(lines: Sequence[Line], leading: float) -> list[list[Line]]:
    paragraphs = [list(lines[:1])]
    for above, line in pairwise(lines):
        if is_set_apart(above, line, leading) or _is_new_paragraph(above, line):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def is_set_apart(above: Line, line: Line, leading: float) -> bool:
    """Whether a change of type or a gap parts two lines, as around a heading or a footnote."""
    if abs(above.size - line.size) > 0.6:
        return True
    has_gap = line.baseline - above.baseline > 1.25 * max(leading, 1.15 * line.size)
    return not line.text[0].islower() and (has_gap or above.font.bold != line.font.bold)


def _is_new_paragraph(above: Line, line: Line) -> bool:
    is_indented = 0.6 * line.size < line.left - above.left < 5 * line.size
    is_after_short_line = above.width < line.width - 3 * line.size
    return above.text[-1] in ".?!:。" and (is_indented or is_after_short_line)


def join_texts(texts: Sequence[str], compounds: Set[str] = frozenset()) -> str:
    parts, _ = _joined([text for text in texts if text], compounds)
    return _SPACE_IN_UNSPACED_SCRIPT.sub("", "".join(parts))


class Passage:
    """`text` has the lines' text with hyphenation undone; `starts` are their offsets in it."""

    def __init__(self, lines: Sequence[Line], compounds: Set[str]) -> None:
        self.lines = lines
        parts, self.starts = _joined([line.text for line in lines], compounds)
        self.text = "".join(parts)

    def words(self) -> Iterator[tuple[int, Word]]:
        for start, line in zip(self.starts, self.lines, strict=True):
            for offset, word in line.located_words():
                yield start + offset, word

    def emphasis(self, skip: int = 0) -> list[Span]:
        """The italic and bold stretches of `text[skip:]`."""
        spans: list[Span] = []
        for start, word in self.words():
            if start >= skip and (word.font.italic or word.font.bold):
                end = min(start + len(word.text), len(self.text))
                span = Span(start - skip, end - skip, "italic" if word.font.italic else "bold")
                if spans and spans[-1].kind == span.kind and span.start - spans[-1].end <= 1:
                    span = span._replace(start=spans.pop().start)
                spans.append(span)
        return spans

    def place(self, start: int, end: int, pages: Sequence[Page]) -> Place | None:
        """The box around `text[start:end]`, as far as that is on one line."""
        index = bisect_right(self.starts, start) - 1
        line, origin = self.lines[index], self.starts[index]
        return place_of([line], pages, _x_at(line, start - origin), _x_at(line, end - origin))


def place_of(
    lines: Sequence[Line],
    pages: Sequence[Page],
    left: float | None = None,
    right: float | None = None,
) -> Place | None:
    """The box around the lines that are in the same column as the first."""
    first = lines[0]
    column = [
        line
        for line in lines
        if line.page == first.page and line.baseline >= first.baseline and line.left <= first.right
    ]
    return pages[first.page].place(
        min(line.left for line in column) if left is None else left,
        first.baseline - _ASCENT * first.size,
        max(line.right for line in column) if right is None else right,
        column[-1].baseline + _DESCENT * column[-1].size,
    )


def _x_at(line: Line, offset: int) -> float:
    for start, word in line.located_words():
        if offset <= start + len(word.text):
            return word.left + (word.right - word.left) * max(offset - start, 0) / len(word.text)
    return line.right


def _joined(texts: Sequence[str], compounds: Set[str]) -> tuple[list[str], list[int]]:
    parts: list[str] = []
    starts: list[int] = []
    length = 0
    for index, text in enumerate(texts):
        parts.append(_before(text, texts[index + 1], compounds) if index + 1 < len(texts) else text)
        starts.append(length)
        length += len(parts[-1])
    return parts, starts


def _before(text: str, following: str, compounds: Set[str]) -> str:
    """A line's text as it reads when `following` is put directly after it."""
    last = text[-1]
    if last in "/.-_=" and _OPEN_LINK.search(text.rpartition(" ")[2]):
        return text if last in "-_" or _LINK_GOES_ON.match(following) else text + " "
    if last == "-" and len(text) > 1 and text[-2] != " ":
        head, tail = _LAST_WORD.search(text[-26:-1]), _FIRST_WORD.match(following)
        if not head or not tail or f"{head[0]}-{tail[0]}".lower() in compounds:
            return text
        if (
            tail[0].islower()
            and terms("suspending").are(tail[0])
            and following[tail.end() :][:1] == " "
        ):
            return text + " "
        is_one_word = len(head[0]) > 1 and tail[0][0].isupper() == head[0].isupper()
        return text[:-1] if is_one_word else text
    if last in "–—" and text[-2:-1] != " ":
        return text
    return text if HAN_OR_KANA.match(last) and HAN_OR_KANA.match(following) else text + " "
