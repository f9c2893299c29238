"""Doubtful lines, read again in the light of the page's other lines."""

import re
from collections import Counter
from collections.abc import Hashable
from itertools import pairwise

from extractor.pages.dom.lines import Line
from extractor.pages.keywords import Keywords
from extractor.pages.parts import Kind, Part, read_each_line
from extractor.pages.shapes import classes_of
from extractor.pages.signs import Sign

_FULL_NAMES = re.compile(r"NI*p*NN?(?:[,;&]+NI*p*[NW]N?)*[,(]?y?\)?[.:]?")
_NAME_SEPARATOR = re.compile(r"[,;]? (?:[a-z]{1,3}|&) |[,;] ")
_CLOSING_YEAR = re.compile(r"[,( ]*\d{4}\W*$|[.:]$")
_TITLES_PER_CHATTY_ONE = 4


def read_parts(lines: list[Line], keywords: Keywords) -> list[Part]:
    parts = read_each_line(lines, keywords)
    _find_chatty_titles(parts)
    _find_stressed_bylines(parts, keywords)
    _confirm_names(parts)
    _find_titles_like_names(parts)
    return parts


def _find_chatty_titles(parts: list[Part]) -> None:
    """ "Do we need this?" reads like running text, but may be set as the titles around it are."""
    if not any(part.as_text for part in parts):
        return
    plain = Counter(_setting(part) for part in parts if part.kind is Kind.TEXT and part.title)
    chatty = Counter(_setting(part.as_text) for part in parts if part.as_text)
    for part in parts:
        if not (text := part.as_text):
            continue
        is_marked = text.names is Sign.SURE or text.lead or (text.dated and text.venue is Sign.SURE)
        is_usual = plain[_setting(text)] >= _TITLES_PER_CHATTY_ONE * chatty[_setting(text)]
        if is_usual and (is_marked or _is_signed_title(part, parts)):
            parts[part.index] = text


def _setting(part: Part) -> tuple[Hashable, ...]:
    box = part.line.box
    return box.shape, box.depth, part.lead, part.dated, part.numbered, part.names is Sign.SURE


def _is_signed_title(part: Part, parts: list[Part]) -> bool:
    """It stands beside bare names, and does not end as a sentence does."""
    beside = parts[max(part.index - 1, 0) : part.index + 2]
    is_signed = any(other.names is Sign.SURE and not other.title for other in beside)
    return is_signed and not part.line.text.endswith((".", "!", "。", "．"))


def _find_stressed_bylines(parts: list[Part], keywords: Keywords) -> None:
    """Names in a heading or in bold pass for a title, unless one recurs in different company."""
    bylines = {
        part: frozenset(_NAME_SEPARATOR.split(_CLOSING_YEAR.sub("", part.line.text)))
        for part in parts
        if part.kind is Kind.TEXT
        and (part.line.box.heading or part.lead == "b")
        and _FULL_NAMES.fullmatch(classes_of(part.line.text, keywords))
    }
    companies = Counter(name for names in set(bylines.values()) if len(names) > 1 for name in names)
    for part, names in bylines.items():
        if any(companies[name] > 1 for name in names):
            part.names, part.title = Sign.SURE, Sign.NONE
            part.people = tuple(word for name in sorted(names) for word in name.split())


def _confirm_names(parts: list[Part]) -> None:
    """Two capitalised words are a name if the page's lists of authors hold them too."""
    known = {word for part in parts if part.names is Sign.SURE for word in part.people}
    unsure = [part for part in parts if part.names is Sign.WEAK and len(part.people) > 1]
    pairs = Counter(pair for part in unsure for pair in set(pairwise(part.people)))
    for part in unsure:
        recurs = any(pairs[pair] > 2 for pair in pairwise(part.people)) and len(part.people) > 2
        if recurs or sum(word in known for word in part.people) > 1:
            part.names = Sign.SURE
    for part in parts:
        stands_out = part.lead.strip("i") or part.line.box.heading
        if part.names is Sign.WEAK and stands_out and not (part.title or part.venue):
            part.title = Sign.SURE if part.words > 3 else Sign.WEAK


def _find_titles_like_names(parts: list[Part]) -> None:
    """ "Tides and Human Memory" is a title where titles are set so, and no other line has them."""
    stressed = [part for part in parts if part.kind is Kind.TEXT and part.lead in ("l", "b", "bl")]
    doubtful = [part for part in stressed if part.people and not part.title and part.words > 2]
    if not doubtful:
        return
    mentions = Counter(word for part in parts for word in set(part.people))
    titles = Counter(
        _setting(part)[:-1] for part in stressed if part.title is Sign.SURE and not part.people
    )
    others = Counter(_setting(part)[:-1] for part in doubtful)
    for part in doubtful:
        is_usual = titles[_setting(part)[:-1]] >= max(3, others[_setting(part)[:-1]])
        is_one_phrase = part.line.share("link") > 0.6 and len(part.line.anchors) == 1
        is_one_phrase = is_one_phrase or part.line.share("bold") > 0.9
        is_unknown = all(mentions[word] == 1 for word in part.people)
        if is_usual and is_one_phrase and is_unknown and not set(part.line.text) & set(".,"):
            part.names, part.title, part.people = Sign.NONE, Sign.SURE, ()
