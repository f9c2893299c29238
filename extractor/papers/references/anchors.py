"""The places where the text cites its references."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from citation_styles import Record
from citation_styles.text.dates import YEAR_DIGITS
from citation_styles.text.folding import fold
from extractor.papers.cue_phrases import squeezed
from extractor.papers.layout import Document, Page
from extractor.papers.paper import Anchor
from extractor.papers.passage import Passage, is_set_apart

# Reviews mark the references that they recommend with dots.
_NUMBER = r"\d{1,4}[•\ufffd]{0,2}"
_NUMBERS = rf"{_NUMBER}(?:\s?(?:[,;–—−-]|--|\],? ?[–-] ?\[)\s?{_NUMBER})*"
_NUMERIC_STYLES = (
    re.compile(rf"[\[［] ?({_NUMBERS})(?:[,:] [^\[\]]{{1,30}})? ?[\]］]"),
    re.compile(rf"(?<=\s)\((?:refs?\.? )?({_NUMBERS})\)"),
    re.compile(rf"\{{({_NUMBERS})\}}"),
)
_NUMBER_OR_RANGE = re.compile(r"(\d+)(?:\]?,?\s?(?:[–—−-]|--)\s?\[?(\d+))?")
_SUPERSCRIPT = re.compile(rf"[\[(]?({_NUMBERS})[\])]?[,.]?")
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]{1,150})[\]})]")
_KEY = re.compile(r"[^\s,;][^,;]*")
_YEAR = re.compile(rf"(?<![\d./-])({YEAR_DIGITS})([a-z](?:, ?[a-z]\b)*)?(?![\w])")
_NAME = re.compile(r"[^\W\d_]+(?:[-’'][^\W\d_]{2,})*")
_BETWEEN_NAME_AND_YEAR = re.compile(
    r"[\w’'&/,. -]*[\s,(\[{（]*(?:\d{4}[a-z]?(?::? ?[\d–-]+)?[,;] ?)*"
)
_SENTENCE_END = re.compile(r"[.?!][”’\")]?(?:\d[\d,–-]*)? (?=[^\W\d_a-z]|[“‘\"„])|。")
_ABBREVIATION = re.compile(
    r"(?:\b(?:al|cf|vs|[Ee]qs?|[Ff]igs?|[Rr]efs?|Dr|Prof|[Vv]gl|bzw|St|No|Sec)|\b\w)$"
)
_NAME_REACH = 70
_MAX_RANGE = 50
_MAX_CONTEXT = 400


class _Mention(NamedTuple):
    start: int
    end: int
    reference: int


def find_anchors(body: Passage, references: Sequence[Record], document: Document) -> list[Anchor]:
    """A paper keeps to one way of citing, so the one that reaches the most references wins."""
    labels = {
        squeezed(reference.custom["label"]): index
        for index, reference in enumerate(references)
        if "label" in reference.custom
    }
    ways = [_by_name(body.text, references)]
    if any(label.isdecimal() for label in labels):
        ways += [_by_number(body.text, style, labels) for style in _NUMERIC_STYLES]
        ways.append(_by_superscript(body, labels))
    elif labels:
        ways.append(_by_key(body.text, labels))
    mentions = max(map(list, ways), key=lambda found: len({m.reference for m in found}))
    breaks = _sentence_starts(body, document.leading) if mentions else []
    return [_anchor(mention, body, breaks, document.pages) for mention in sorted(set(mentions))]


def _numbers(text: str, offset: int, labels: dict[str, int]) -> list[_Mention]:
    """Nothing, unless all the numbers are labels: "[0, 1]" is an interval."""
    mentions = []
    for found in _NUMBER_OR_RANGE.finditer(text):
        first, last = int(found[1]), int(found[2] or found[1])
        if not 0 <= last - first <= _MAX_RANGE or found[1] not in labels or str(last) not in labels:
            return []
        for number in (n for n in range(first, last + 1) if str(n) in labels):
            start, end = found.span(1 if number == first else 2 if number == last else 0)
            mentions.append(_Mention(offset + start, offset + end, labels[str(number)]))
    return mentions


def _by_number(text: str, style: re.Pattern[str], labels: dict[str, int]) -> Iterator[_Mention]:
    for found in style.finditer(text):
        if not re.search(
            r"(?i)\b(?:eqs?|equations?)\.? $", text[max(found.start() - 12, 0) : found.start()]
        ):
            yield from _numbers(found[1], found.start(1), labels)


def _by_superscript(body: Passage, labels: dict[str, int]) -> Iterator[_Mention]:
    runs: list[list[int]] = []
    for start, word in body.words():
        if word.raised:
            if runs and start - runs[-1][1] <= 1:
                runs[-1][1] = start + len(word.text)
            else:
                runs.append([start, start + len(word.text)])
    for start, end in runs:
        # An exponent follows a variable, a unit or a number; a citation follows a word.
        follows_word = re.search(
            r"(?:[^\W\d_]{3}|[.,;:)”’]) ?$", body.text[max(start - 4, 0) : start]
        )
        if follows_word and (found := _SUPERSCRIPT.fullmatch(body.text, start, end)):
            yield from _numbers(found[1], found.start(1), labels)


def _by_key(text: str, labels: dict[str, int]) -> Iterator[_Mention]:
    for group in _BRACKETED.finditer(text):
        whole = squeezed(group[1])
        if whole in labels:
            yield _Mention(*group.span(1), labels[whole])
            continue
        for key in _KEY.finditer(text, *group.span(1)):
            if (index := labels.get(squeezed(key[0]))) is not None:
                yield _Mention(*key.span(), index)


def _by_name(text: str, references: Sequence[Record]) -> Iterator[_Mention]:
    by_year = _by_year_and_name(references)
    for year in _YEAR.finditer(text):
        known = by_year.get(year[1], {})
        for name in _NAME.finditer(text, max(year.start() - _NAME_REACH, 0), year.start()):
            between = text[name.end() : year.start()]
            if name[0].islower() or fold(name[0]) not in known or not _is_one_citation(between):
                continue
            # In "Quill 1999, 2001" the name goes with the first year only.
            start = year.start() if _YEAR.search(between) else name.start()
            end = year.end() + (
                "(" in text[start : year.end()] and text.startswith(")", year.end())
            )
            for letter in re.findall("[a-z]", year[2] or "") or [""]:
                index = _one_of(known[fold(name[0])], references, between, year[1] + letter)
                if index is not None:
                    yield _Mention(start, end, index)
            break


def _by_year_and_name(references: Sequence[Record]) -> dict[str, dict[str, list[int]]]:
    """Indexes of the references, by their year and the last word of their first family name."""
    indexes: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, reference in enumerate(references):
        names = reference.authors or reference.editors
        lead = (names[0].family or names[0].literal) if names else reference.raw.partition(" ")[0]
        if reference.year and (words := _NAME.findall(lead)):
            indexes[str(reference.year)][fold(words[-1])].append(index)
    return indexes


def _is_one_citation(between: str) -> bool:
    """Co-authors and earlier years may stand between a name and its year, or a single word."""
    if not _BETWEEN_NAME_AND_YEAR.fullmatch(between) or re.search(r"\d{4}\w?[,;] [^\d]", between):
        return False
    words = [word for word in _NAME.findall(between) if word.islower() and len(word) > 3]
    is_close = len(between) < 14 or re.search(r"[(\[{（]", between) is not None
    return len(words) <= is_close


def _one_of(
    indexes: list[int], references: Sequence[Record], between: str, year: str
) -> int | None:
    """Of one first author's works in one year, the one that is meant; None if two fit equally."""
    if len(indexes) == 1:
        return indexes[0]

    def fit(index: int) -> int:
        reference = references[index]
        others = [fold(name.family) for name in reference.authors[1:]]
        named = sum(f" {family} " in f" {fold(between)} " for family in others)
        is_short_form = bool(re.search(r"et al|u\. ?a\.", between))
        has_right_count = len(others) > 1 if is_short_form else named == len(others)
        return 4 * (len(year) > 4 and year in reference.raw) + 2 * named + has_right_count

    best, second = sorted(indexes, key=fit, reverse=True)[:2]
    return best if fit(best) > fit(second) else None


def _sentence_starts(body: Passage, leading: float) -> list[int]:
    text = body.text
    starts = {0, len(text)}
    for found in _SENTENCE_END.finditer(text):
        if found[0][0] != "." or not _ABBREVIATION.search(
            text[max(found.start() - 6, 0) : found.start()]
        ):
            starts.add(found.end())
    for (above, line), start in zip(pairwise(body.lines), body.starts[1:], strict=True):
        if text[start - 1] == " " and is_set_apart(above, line, leading):
            starts.add(start)
    return sorted(starts)


def _anchor(mention: _Mention, body: Passage, breaks: list[int], pages: Sequence[Page]) -> Anchor:
    start = max(breaks[bisect_right(breaks, mention.start) - 1], mention.start - _MAX_CONTEXT)
    end = min(breaks[bisect_right(breaks, mention.end - 1)], mention.end + _MAX_CONTEXT)
    return Anchor(
        text=body.text[mention.start : mention.end],
        reference=mention.reference,
        sentence=body.text[start:end].rstrip(),
        offset=mention.start - start,
        place=body.place(mention.start, mention.end, pages),
    )
