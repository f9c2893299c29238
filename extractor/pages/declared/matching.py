"""Joining what a page declares to what it prints."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from citation_styles import Name, Record
from citation_styles.text.folding import fold
from extractor.pages.declared.bibliography import read_bibliography
from extractor.pages.declared.coins import read_coins
from extractor.pages.dom.lines import Line
from extractor.pages.hit import Hit

_BIBTEX_START = re.compile(r"@[A-Za-z]{4,15} ?\{")
_RIS_FIELD = re.compile(r"^(TY|ER|[AT][1-3UIB]|[JPSEVI][OFYPLSD]|DO|UR|KW|PB|SN|CY|Y1) -(?: |$)")
_MAX_BIBTEX_LINES = 80
_KEY_WORDS = 3
_SHORTEST_LIST = 3
_CITED_AS_A_WEB_PAGE = re.compile(r"\s*@(?:online|misc|electronic|software|manual)", re.IGNORECASE)


def source_lines(lines: Sequence[Line]) -> dict[int, str]:
    """The lines of BibTeX and RIS blocks, by their numbers."""
    found = {}
    open_braces = lines_left = 0
    for index, line in enumerate(lines):
        text = line.text
        if text[:1] == "@" and _BIBTEX_START.match(text):
            open_braces, lines_left = 0, _MAX_BIBTEX_LINES
        if text[2:4] == " -" and _RIS_FIELD.match(text):
            found[index] = _RIS_FIELD.sub(r"\1  - ", text)
        elif lines_left:
            found[index] = text
            open_braces += text.count("{") - text.count("}")
            lines_left = lines_left - 1 if open_braces > 0 else 0
    return found


def records_in(lines: Sequence[Line]) -> Iterator[Record]:
    """The BibTeX and RIS blocks and the COinS spans among a page's lines."""
    source = source_lines(lines)
    for is_source, run in groupby(range(len(lines)), source.__contains__) if source else ():
        if is_source:
            yield from read_bibliography("\n".join(map(source.__getitem__, run)))
    for line in lines:
        yield from filter(None, map(read_coins, line.declarations))


def own_work(records: list[Record], titles: Iterable[str]) -> Record | None:
    """The declared work after which the page is named. A blog's "cite this post" is none."""
    folded = [fold(title) for title in titles]
    for record in records:
        title = fold(record.title)
        is_named = any(title in text and 3 * len(title) > len(text) for text in folded)
        is_web_page = _CITED_AS_A_WEB_PAGE.match(record.raw) and "arxiv" not in record.raw.lower()
        if is_named and record.authors and not is_web_page:
            return record
    return None


def are_mostly_by(owner: Name | None, records: list[Record]) -> bool:
    """As on a page that holds nothing but its owner's BibTeX."""
    if not owner or len(records) < _SHORTEST_LIST:
        return False
    families = ({fold(name.family) for name in record.authors} for record in records)
    return 2 * sum(fold(owner.family) in names for names in families) > len(records)


def attach(records: list[Record], hits: list[Hit]) -> list[Record]:
    """Give each hit the record whose title it prints. Returns the records that no hit prints."""
    waiting: dict[tuple[str, ...], list[tuple[str, Record]]] = defaultdict(list)
    for record in records:
        title = fold(record.title)
        waiting[tuple(title.split()[:_KEY_WORDS])].append((f" {title} ", record))
    printed: set[int] = set()
    for hit in hits if records else ():
        text = f" {fold(hit.text)} "
        words = text.split()
        keys = dict.fromkeys(
            tuple(words[start : start + length])
            for start in range(len(words))
            for length in range(1, _KEY_WORDS + 1)
        )
        matches = [pair for key in keys for pair in waiting.get(key, ()) if pair[0] in text]
        if matches:
            # A chapter prints the title of its book too, and a preprint that of its article.
            _, best = max(matches, key=lambda pair: _fit(pair[1], text))
            abstract = best.abstract or (hit.declared.abstract if hit.declared else "")
            hit.declared = replace(best, abstract=abstract)
            printed.update(id(record) for _, record in matches)
    return [record for record in records if id(record) not in printed]


def _fit(record: Record, text: str) -> tuple[int, int]:
    details = (str(record.year), record.container, record.pages, *map(str, record.authors[:1]))
    agreeing = sum(bool(detail) and fold(detail) in text for detail in details)
    return agreeing, len(record.title)
