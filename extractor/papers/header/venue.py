"""Where and when a paper appeared, from its masthead, running heads and dates."""

import datetime
import re
from collections.abc import Iterator
from itertools import pairwise

from citation_styles.text.dates import MONTH_NAME, YEAR_DIGITS
from extractor.papers.cue_phrases import terms
from extractor.papers.header.roles import roles_of
from extractor.papers.paper import Paper

_YEAR = rf"(?<![\d./-])({YEAR_DIGITS})(?![\d-]|\.\d)"
_MONTH = rf"{MONTH_NAME}\.?"
ARXIV_STAMP = re.compile(r"arXiv:\S+ *(?:\[[\w.-]+\])? *\d{1,2} \w{3} (\d{4})")
COPYRIGHT = re.compile(rf"(?:[©Ⓒª]|\ufffd ?c?|(?i:\(c\)|\bcopyright)|^c\b)\D{{0,70}}?{_YEAR}")
VOLUME = re.compile(
    r"\b(?i:vol(?:ume)?|band|bd|jg)\b\.? ?\d+"
    rf"|\b\d{{1,4}} ?\({YEAR_DIGITS}\)"
    rf"|\(?{YEAR_DIGITS}\)?(?: [A-Za-z]+)? ?[,;:]? ?(?i:vol\. ?)?\d{{1,4}} ?[:(,]"
    rf"|\b\d{{1,4}}[,:] ?e?\d+(?:[–-]\d+)? \({YEAR_DIGITS}\)"
    rf"|\({YEAR_DIGITS}\)$|\b\d{{1,3}}, {YEAR_DIGITS}$|\bv\. ?\d+,"
)
_JOURNAL_LINE = re.compile(rf"([^\W\d_][^\d|@:]{{3,90}}?)[\s,.|•]*(?:{VOLUME.pattern})")
_BARRED_LINE = re.compile(rf"([A-Z][^\d|]{{2,50}}) \| .*\b{YEAR_DIGITS}\b")
_VOLUME_LINE = re.compile(rf"(?:(?:{_MONTH} )?\d{{4}}, )?(?i:vol(?:ume|\.)) ?\d")
_BEFORE_JOURNAL = re.compile(r"^(?:[^/]{3,40} / |.{3,25} et al\.,? |Citation: |[\d–]+ (?:\| )?)")
_PROCEEDINGS = re.compile(
    r"(?:Proceedings of|Proc\. |(?:\d{4} )?(?:IEEE|ACM|\d+(?:st|nd|rd|th))\b.{0,80}"
    r"(?:Conference|Symposium|Workshop)).*?(?=, (?:pages|pp)|[.,]?$)"
)
_DATE = re.compile(
    rf"\b{_MONTH},? (?:\d{{1,2}}(?:th|st|nd|rd)?,? )?{_YEAR}"
    rf"|\b\d\d?\.\d\d?\.({YEAR_DIGITS})\b|^\D{{0,25}}{_YEAR}$"
)


def read_venue_and_year(paper: Paper, lines: list[str]) -> None:
    venues = [_venue_in(text, above) for above, text in pairwise(["", *lines])]
    if venue := next(filter(None, venues), ""):
        paper.venue, paper.confidence["venue"] = venue, 0.7
    next_year = datetime.datetime.now(datetime.UTC).year + 1
    years = [
        (confidence, int(year))
        for text, venue in zip(lines, venues, strict=True)
        for confidence, year in _years_in(text, names_venue=bool(venue))
        if int(year) <= next_year
    ]
    if years:
        paper.confidence["year"], paper.year = max(years)


def _years_in(text: str, *, names_venue: bool) -> Iterator[tuple[float, str]]:
    """Each with the confidence that it is the year of publication."""
    if names_venue and (found := re.search(_YEAR, text)):
        yield 0.95, found[1]
    if found := COPYRIGHT.search(text):
        yield 0.85, found[1]
    if found := ARXIV_STAMP.search(text):
        yield 0.75, found[1]
    if len(text) < 90 and (found := _DATE.search(text)) and not terms("other_date").occur_in(text):
        yield 0.4 if terms("history").occur_in(text) else 0.7, next(filter(None, found.groups()))


def _venue_in(text: str, above: str) -> str:
    if found := _PROCEEDINGS.search(text):
        return found[0] if found.start() < 25 else ""
    text = _BEFORE_JOURNAL.sub("", text)
    if _VOLUME_LINE.match(text):
        is_name = 3 < len(above) < 70 and not any(map(str.isdigit, above))
        return above if is_name else ""
    found = _JOURNAL_LINE.match(text) or _BARRED_LINE.match(text)
    name = found[1].strip(" ,(") if found else ""
    if not name[:1].isupper() or name.count(" ") > 9 or "et al" in name:
        return ""
    roles = roles_of(name)
    is_other = terms("history", "thanks", "thesis").occur_in(name) or re.fullmatch(_MONTH, name)
    return "" if is_other or roles.affiliation > 0.8 or roles.prose > 0.8 else name
