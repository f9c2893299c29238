"""Finding the names in an entry, wherever the layout puts them."""

import re
from typing import NamedTuple

from citation_styles import Name
from citation_styles.names import parse_names, repeats_previous
from extractor.pages.keywords import Keywords
from extractor.pages.passage import Passage, Range
from extractor.pages.shapes import classes_of, count_words, names_at, shape_of

_INTRODUCTION = re.compile(
    r"[\s.,;:|–—·”\"'»-]*(?:\(?\d{4}\)?[\s.,:]+)?(?:\(?(?:[Bb]y|[Vv]on|[Pp]ar) )?"
)
_BY = re.compile(r"(?<=[\d)])[,.] [Bb]y ")
_EDITORS = re.compile(
    r"[ ,]*\(?(?:eds?|editors?|hrsg|hgg?|dir|coords?|orgs?|a c(?:ura di)?|red)\b\.?\)?", re.I
)
_BEFORE_WITH = "([.,;:|–—-”\"'’»)?!"
_FULL_NAME = re.compile(r"[INJ]p*[NW]|N,?[IJ]")
# A list ends with the name behind its "and".
_LAST_NAME = re.compile(r"[^&]+&[IJNWsp]*[IN][IJp]*[NWs](?=,[^IJ&][^&]*$)")
_BRACKETED_NAMES = re.compile(r"(?:[^();d]|\([NI]+\))+(?=\))")
_BRACKETS = re.compile(r"\([^()]*\)")
# The last is a journal with its volume, as in "J. Algebra 12".
_VENUE_START = re.compile(r'[,."]i|V|(?<=[.,])I[NW]d')
_NOUNS = re.compile(r"[NW](?:,[NW])+[,&][NW](?=[.,:][^I])")
_REMARK = re.compile(r"\(w+\)$")
_STOP = re.compile(r'[,."(]w?')
_LONGEST_BYLINE = 3000


class Byline(NamedTuple):
    """`range` includes words such as "with" and "(eds.)"."""

    range: Range
    names: list[Name]
    are_editors: bool = False
    is_marked: bool = False


def names_authors(passage: Passage, keywords: Keywords) -> bool:
    """False for the entries of a personal list that leaves out its owner."""
    if repeats_previous(passage.text):
        return True
    for start, end in passage.lines():
        classes = classes_of(passage.text[start : min(end, start + _LONGEST_BYLINE)], keywords)
        run = names_at(classes, classes.startswith("y"))
        if run and (run.sure or classes[run.length : run.length + 1] in ':.(,"'):
            return True
        before_venue = _VENUE_START.split(classes, maxsplit=1)[0]
        later = (names_at(before_venue, stop.end()) for stop in _STOP.finditer(before_venue))
        if any(run and run.sure for run in later):
            return True
        if classes.startswith("i"):
            break
    return False


def ends_with_authors(passage: Passage) -> bool:
    """As in "Title, Journal 12, 2020, by A. Ash"."""
    return bool(_BY.search(passage.text))


def opens_with_nouns(passage: Passage, keywords: Keywords) -> bool:
    """ "Salz, Torf und Steuern" could be three family names, or begin a German title."""
    classes, _, ends = shape_of(passage.text[:200], keywords)
    nouns = _NOUNS.match(classes)
    return nouns is not None and "/" not in passage.text[: ends[nouns.end() - 1]]


def with_clause(passage: Passage, keywords: Keywords) -> Byline | None:
    """The co-authors in "(with A and B)", which leaves out the page's owner."""
    text = passage.text
    edges = {edge for span in passage.spans for edge in span[:2]}
    for phrase in keywords.with_phrase.finditer(text[:_LONGEST_BYLINE]):
        before = text[: phrase.start()].rstrip()
        is_bracketed = before.endswith(("(", "["))
        is_set_off = before[-1:] in _BEFORE_WITH or before[-1:].isdigit() or len(before) in edges
        is_in_title = any(
            start < phrase.start() and phrase.end() < end and kind != "italic"
            for start, end, kind in passage.spans
        )
        if not is_bracketed and (is_in_title or not (is_set_off or phrase.end() - 1 in edges)):
            continue
        if len(phrase[0].strip(" .:")) == 1 and not (phrase[0] == "w/ " or is_bracketed):
            continue
        if end := _end_of_names(passage, phrase.end(), keywords, is_bracketed=is_bracketed):
            names = parse_names(text[phrase.end() : end])
            closed = is_bracketed and text[end:].lstrip(" .").startswith((")", "]"))
            if closed:
                end += len(text[end:]) - len(text[end:].lstrip(" .")) + 1
            return Byline((len(before) - 1 if closed else phrase.start(), end), names)
    return None


def _end_of_names(passage: Passage, start: int, keywords: Keywords, *, is_bracketed: bool) -> int:
    line_end = next(end for _, end in passage.lines() if end >= start)
    # Italics that begin behind the first name are the venue's.
    line_end = min(
        [
            line_end,
            *(
                span.start
                for span in passage.spans
                if span.kind == "italic" and span.start > start + 3 and not is_bracketed
            ),
        ]
    )
    classes, _, ends = shape_of(passage.text[start:line_end], keywords)
    inner = _BRACKETED_NAMES.match(classes) if is_bracketed else None
    if inner and _is_only_names(inner[0]):
        return start + ends[inner.end() - 1]
    if run := names_at(classes):
        return start + ends[_without_journal(classes, run.length) - 1]
    return 0


def byline_around(passage: Passage, title: Range, keywords: Keywords) -> Byline | None:
    """The authors of an entry whose title is known."""
    marks = [mark for mark in passage.marks if mark.role == "authors"]
    marks = sorted(mark for mark in marks if mark.end <= title[0] or mark.start >= title[1])
    for index, mark in enumerate(marks[1:], 1):
        is_next_line = (mark.start - 1, mark.start, "break") in passage.spans
        if mark.start - marks[index - 1].end > 8 or (
            is_next_line and not _continues(passage, mark.start)
        ):
            marks = marks[:index]
            break
    if marks:
        start, end = marks[0].start, max(mark.end for mark in marks)
        classes = classes_of(passage.text[start:end], keywords)
        if "y" not in classes and "V" not in classes and classes.count("w") < 4:
            return _byline(passage, start, end)._replace(is_marked=True)
    found = [
        (rank, start, end)
        for low, high in _places(passage, title)
        for rank, start, end in _names_in(passage, low, high, title, keywords)
    ]
    if not found:
        return None
    _, start, end = max(found, key=lambda item: item[0])
    for _, next_start, next_end in found:
        if 0 < next_start - end <= 6 and _continues(passage, next_start):
            end = next_end
    return _byline(passage, start, end)


def _continues(passage: Passage, position: int) -> bool:
    """A long list of names may be broken into lines."""
    is_joined = passage.text[:position].rstrip().endswith((",", " and", "&"))
    return is_joined or passage.text.startswith(("and ", "& "), position)


def _places(passage: Passage, title: Range) -> list[Range]:
    """The lines, and what the title leaves of its own."""
    places = []
    for start, end in passage.lines():
        places += [(start, min(end, title[0])), (max(start, title[1]), end)]
        if by := _BY.search(passage.text, max(start, title[1]), end):
            places.append((by.start(), end))
    return [(start, end) for start, end in places if start < end]


def _names_in(
    passage: Passage, low: int, high: int, title: Range, keywords: Keywords
) -> list[tuple[int, int, int]]:
    """The names that open the text from `low` to `high`, ranked by how surely they are authors."""
    text = passage.text
    introduction = _INTRODUCTION.match(text, low, high)
    start = introduction.end() if introduction else low
    high = _before_italic_venue(passage, start, high, keywords)
    classes, _, ends = shape_of(text[start:high], keywords)
    run = names_at(classes)
    is_whole_line = (low, high) in passage.lines()
    if is_whole_line and _is_list_of_names(classes):
        return [(5, start, high)]
    if not run:
        is_before_title = low == 0 and 0 <= title[0] - high <= 1
        return [(0, start, high)] if is_before_title and _is_only_names(classes) else []
    length = _without_journal(classes, run.length)
    names, rest = classes[:length], classes[length:]
    end = start + ends[length - 1]
    is_italic = any(a <= start and end <= b and kind == "italic" for a, b, kind in passage.spans)
    follows_by = text[low:start].endswith("by ")
    if (not follows_by and _is_journal(text[start:high], names, rest)) or (
        is_italic and rest.strip(".") and "I" not in names
    ):
        return []
    if run.sure and _is_only_names(classes) and not set(rest) & set("d.(") and length == run.length:
        return [(5, start, high)]
    if not run.sure and _REMARK.sub("", rest).strip(".,:;y()") and low != title[1]:
        return []
    return [(1 + 2 * run.sure + (not rest.strip(".,")), start, end)]


def _before_italic_venue(passage: Passage, start: int, end: int, keywords: Keywords) -> int:
    """In "A. Ash, <i>Marine Policy</i>" the italics are no name, as their common word shows."""
    for low, high, kind in passage.spans:
        if kind == "italic" and start + 3 < low < end and passage.text[low - 2] == ",":
            classes = classes_of(passage.text[low:high], keywords)
            if (
                "W" in classes
                and "I" not in classes
                and not set(passage.text[high:end]) & set(",&")
            ):
                return low - 2
    return end


def _without_journal(classes: str, length: int) -> int:
    """In "A. Ash, B. Birch, Acta Numerica 12" the last name is none."""
    if closed := _LAST_NAME.match(classes, 0, length):
        return closed.end()
    head, comma, last = classes[:length].rpartition(",")
    if not comma or not _FULL_NAME.search(head):
        return length
    is_followed = length < len(classes.rstrip(".,"))
    all_initialled = head.count("I") > head.count(",") / 2 and "NN" not in head
    is_unlike = is_followed and all_initialled and not set(last) & set("IJe&")
    is_numbered = classes[length : length + 3].lstrip(".,").startswith("d") or (
        classes.startswith((".N.", ".V", ".W."), length) and len(last) <= 2
    )
    return len(head) if is_unlike or (is_numbered and "&" not in last) else length


def _is_list_of_names(classes: str) -> bool:
    """Three or more short capitalised phrases and nothing else; a name may be a common word."""
    chunks = [chunk for chunk in re.split("[,;&]", _BRACKETS.sub("", classes).rstrip(".")) if chunk]
    if len(chunks) < 3 or set(classes) & set("Vyu:") or "." in chunks[-1][:-1]:
        return False
    named = sum(bool(set(chunk) & set("NIC")) and len(chunk) <= 5 for chunk in chunks)
    return 4 * named >= 3 * len(chunks) and len(chunks[-1]) <= 5


def _is_only_names(classes: str) -> bool:
    words = count_words(classes)
    others = sum(map(classes.count, "WwVfsiKu"))
    return words > 0 and 5 * others <= words and "y" not in classes


def _is_journal(text: str, run: str, rest: str) -> bool:
    """ "J. Algebra 12" and "Acta Numerica, 2020" have the shape of one name."""
    if set(run) & set(",&;e"):
        return not set(run) & set("IJ,") and "d" in run[-1] + rest[:2]
    if text.startswith("J. ") and rest.startswith((".", "d")):
        return not rest.startswith((".i", ".V")) and "d" in rest[:8]
    return "I" not in run and ("d" in run or rest.lstrip(",.(y)").startswith(("d", "V")))


def _byline(passage: Passage, start: int, end: int) -> Byline:
    role = _EDITORS.match(passage.text, end)
    names = parse_names(passage.text[start:end])
    return Byline((start, role.end() if role else end), names, are_editors=bool(role))
