"""How clearly a line shows names, a title, and a venue or date."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from citation_styles import Span
from citation_styles.names import repeats_previous
from extractor.pages.dom.lines import Line
from extractor.pages.keywords import Keywords
from extractor.pages.shapes import Shape, classes_of, count_words, is_title_like, names_at

LOCATOR = re.compile(r"d\(d\)|[dy][-:;]d|V\.?:?d|[,.]Id|,i:|u")
"""Volume, pages or an address, in word classes."""

_PIECE = re.compile(r'[^.,;()"]+')
_QUOTED = re.compile(r'"[^"]*?(?:K|[NWwC][^"]*?[NWwC]|C)[^"]*"')
_CLAUSE_START = re.compile(r'(?<=[,.;"()-])[^,.;"()-]|(?<=[wW])I(?=I*N[,&])')
_WITH_POSITION = re.compile(r'(?<![^(,.;"dy])[fwWNiKC.]')
_VENUE_START = re.compile(r'[,."]i|V')
_NOT_AUTHORS = re.compile(r"[,(]*V\.|\.?d|\.[NWV]\.|,V\.?d")
# One capitalised phrase and a year, as in "Earth Surface Computing, 2020".
_BARE_VENUE = re.compile(
    r"[NWJfp&i:]{1,8}(?:\([JN]\))?[,.(]*(?:(?:d(?:\(d\))?[,.(]*)?y|d\(d\):w?)[).,(d-]*"
)
# A word or two before a venue, as in "Sea law, 3rd ed., Kiel 2012".
_SHORT_TITLE = re.compile(r',[NW][NWwfp&."]*,(?:i|[^y]*V)')
# As in "A. Ash (ed.): Title" and "(ed. with A. Ash), Title".
_EDITORS_ROLE = re.compile(r"^(?:,\(V\.?\):|\(V\.,\))")
# As in "Section 12 of the Act, in: …".
_BEFORE_IN = re.compile(r"[,:.()y]*[NWwJd][^V:]+[,.]i:")
_VOLUME = re.compile(r",? \d{1,3}\b")
_MAX_SPANS = 12


class Sign(IntEnum):
    NONE = 0
    WEAK = 1
    SURE = 2


class Signs(NamedTuple):
    """`people` are the capitalised words among the names, except those that follow "with"."""

    names: Sign = Sign.NONE
    title: Sign = Sign.NONE
    venue: Sign = Sign.NONE
    people: tuple[str, ...] = ()
    has_coauthors: bool = False


class _Names(NamedTuple):
    """The tokens from `start` to `end` are names."""

    start: int
    end: int
    sign: Sign
    follows_with: bool = False


def read_signs(line: Line, body: str, shape: Shape, keywords: Keywords) -> Signs:
    """`body` is the line without its numbering, label and buttons; `shape` describes it."""
    classes = shape.classes
    names = max(_possible_names(line, body, shape, keywords), key=lambda found: found.sign)
    rest = f"{classes[: names.start]},{classes[names.end :]}"
    venue = Sign.WEAK if "y" in rest else Sign.NONE
    if "V" in rest or LOCATOR.search(rest) or rest.lstrip("(,").startswith("i"):
        venue = Sign.SURE
    opens_with_venue = not names.sign and ("V" in classes[:3] or classes.startswith("i"))
    title = _title_in_words(_EDITORS_ROLE.sub("", rest) if names.sign else rest)
    if title is not Sign.SURE and _stresses_a_title(line, keywords, at_start=opens_with_venue):
        title = Sign.SURE
    if title is Sign.SURE and _might_be_venue(line, names, rest):
        title = Sign.WEAK
    if title is Sign.SURE and "y" not in rest and not LOCATOR.search(rest):
        if _PIECE.fullmatch(rest.strip(",.")):
            venue = min(venue, Sign.WEAK)
    elif not title and count_words(rest) and (not venue or rest.lstrip(',.:(y)"')[:1] in "NWwKCJ"):
        title = Sign.WEAK if names.sign or not venue or _SHORT_TITLE.match(rest) else Sign.NONE
    tokens = range(names.start, names.end) if not names.follows_with else ()
    people = tuple(body[shape.starts[n] : shape.ends[n]] for n in tokens if classes[n] in "NC")
    return Signs(names.sign, title, venue, people, names.follows_with)


def _possible_names(line: Line, body: str, shape: Shape, keywords: Keywords) -> Iterator[_Names]:
    classes = shape.classes
    yield _Names(0, 0, Sign.NONE)
    yield from _coauthors(body, shape, keywords)
    if ditto := repeats_previous(body):
        yield _Names(0, sum(end <= ditto for end in shape.ends), Sign.SURE)
    first = 1 if classes.startswith("y") or body.startswith(("by ", "By ")) else 0
    first += classes.startswith(("y-", "y:"))
    venue = _VENUE_START.search(classes, 3)
    later = _CLAUSE_START.finditer(classes, 2, venue.start() if venue else len(classes))
    for start in (first, *(clause.start() for clause in later)):
        if not (run := names_at(classes, start)):
            continue
        end = start + run.length
        is_one = not set(classes[start:end]) & set("&;e") and classes[start:end].count(",") < 2
        is_abbreviated = body.startswith("J. ", shape.starts[start]) or start > first
        if (
            is_one
            and is_abbreviated
            and _NOT_AUTHORS.match(classes, end - (classes[end - 1] == "d"))
        ):
            continue
        is_quoted = classes.count('"', 0, start) % 2 and classes[start - 1] == '"'
        if start > first and (
            is_quoted or ("y" in classes[:start] and "I" not in classes[start:end])
        ):
            continue
        is_delimited = classes[end : end + 1] in '.,:("'
        if run.sure and not _might_be_title(line, classes[start:end], is_later=start > first):
            yield _Names(start, end, Sign.SURE)
            return
        if is_delimited and (end >= len(classes) - 1 or "y" in classes):
            is_last_words = start > first and count_words(classes[end:]) == 0
            has_more = start > first or count_words(classes[end:]) > 3 or end >= len(classes) - 1
            if has_more and not is_last_words:
                yield _Names(start, end, Sign.WEAK)


def _might_be_title(line: Line, run: str, *, is_later: bool) -> bool:
    """ "Coastal Storms and Sandy Beaches" has the shape of two names."""
    if set(run) & set("IJeC") or run.count(",") + run.count(";") > 2:
        return False
    is_stressed = line.box.heading or (len(line.spans) == 1 and line.share("bold") > 0.7)
    return bool(is_stressed) or (("W" in run or "s" in run) and (is_later or "," not in run))


def _coauthors(body: str, shape: Shape, keywords: Keywords) -> Iterator[_Names]:
    for opening in _WITH_POSITION.finditer(shape.classes):
        first = opening.start()
        if phrase := keywords.with_phrase.match(body, shape.starts[first]):
            start = bisect_left(shape.starts, phrase.end())
            if (run := names_at(shape.classes, start)) and (run.sure or len(phrase[0]) > 3):
                yield _Names(first, start + run.length, Sign.SURE, follows_with=True)


def _title_in_words(classes: str) -> Sign:
    if _QUOTED.search(classes) or _BEFORE_IN.match(classes):
        return Sign.SURE
    best = Sign.NONE
    for found in _PIECE.finditer(classes):
        piece = found[0].lstrip(":-y")
        words, lower = count_words(piece), piece.count("w")
        if piece.startswith("i") or "V" in piece:
            head = piece.partition("V")[0]
            is_sentence = head.count("w") >= 3 or lower >= 4 or count_words(head) > 6
            return Sign.SURE if is_sentence and piece[0] not in "iV" else best
        if words >= 3:
            is_numbered = "d" in piece or "y" in piece or _is_number_next(classes, found.end())
            if words >= 7 or lower >= 2 or "K" in piece or not is_numbered:
                return Sign.SURE
            best = Sign.WEAK
    return best


def _might_be_venue(line: Line, names: _Names, rest: str) -> bool:
    """A lone capitalised phrase before a year, with or without names before it."""
    if not names.sign:
        return bool(_BARE_VENUE.fullmatch(rest, 1)) and not (line.box.heading and "d" not in rest)
    phrases = [piece for piece in _PIECE.findall(rest) if set(piece) & set("NWwK")]
    is_linked = any(kind == "link" and end - start > 25 for start, end, kind in line.spans)
    is_dated = "y" in rest.lstrip(",.(")[2:]
    is_lone = len(phrases) == 1 and phrases[0].count("w") < 3 and '"' not in rest
    return not names.start and is_lone and is_dated and not is_linked


def _is_number_next(classes: str, position: int) -> bool:
    return classes[position : position + 4].lstrip(".,(I)").startswith(("d", "y", "V."))


def _stresses_a_title(line: Line, keywords: Keywords, *, at_start: bool) -> bool:
    whole = [Span(0, len(line.text), "bold")]
    for start, end, kind in whole if line.box.heading else line.spans[:_MAX_SPANS]:
        if end - start <= 10 or (at_start and start):
            continue
        classes = classes_of(line.text[start:end], keywords)
        might_be_journal = kind == "italic" or _VOLUME.match(line.text, end) or "d:d" in classes
        if is_title_like(classes) and (classes.count("w") > 2 or not might_be_journal):
            return True
    return False
