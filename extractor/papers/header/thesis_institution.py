"""The institution on a thesis's title page, where it stands among the formulas of submission."""

import re
from collections.abc import Iterator, Set

from citation_styles.text.dates import YEAR_DIGITS
from extractor.papers.cue_phrases import terms
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title_groups import is_open_ended
from extractor.papers.layout import Line

# As in "B.Sc., Ostby University, 2005".
_EARLIER_DEGREE = re.compile(
    r"(?:[BMA]\. ?[A-Z][a-z]{0,2}\.|[BM](?:Sc|Eng|A|S)\b|Dipl\.|Bachelor|Master).{0,60}[,(]"
)
_YEAR = re.compile(rf",? \(?{YEAR_DIGITS}\b")
_CODE = re.compile(r"(?i)\bn[or]\.? ?\d")
_MAX_UNITS = 2


def granting_institution(sheet: Sheet, free: Set[Line]) -> str:
    """The first university among the `free` cells, with the units that are named near it."""
    named = list(_named(sheet, free))
    top = next((pair for pair in named if terms("university").occur_in(pair[1])), None)
    if top is None:
        return ""
    units = [
        pair
        for pair in named
        if not terms("university").occur_in(pair[1]) and terms("unit").occur_in(pair[1])
    ]
    near = sorted(units, key=lambda pair: abs(pair[0].baseline - top[0].baseline))[:_MAX_UNITS]
    return ", ".join(dict.fromkeys(pair[1] for pair in named if pair is top or pair in near))


def _named(sheet: Sheet, free: Set[Line]) -> Iterator[tuple[Line, str]]:
    joined = set()
    for cell in sheet.texts:
        if cell not in free or cell in joined or _is_about_person(cell.text):
            continue
        text, under = cell.unraised_text, sheet.below(cell)
        if not terms("institution").occur_in(text):
            continue
        if under and under in free and _runs_on(cell, under):
            text = f"{text} {under.unraised_text}"
            joined.add(under)
        if (name := _without_formulas(text)) and not _CODE.search(name):
            yield cell, name


def _is_about_person(text: str) -> bool:
    return terms("titles", "other_people").start(text) or bool(_EARLIER_DEGREE.match(text))


def _runs_on(cell: Line, under: Line) -> bool:
    if under.font != cell.font or under.drop_from(cell) > 1.7 or _is_about_person(under.text):
        return False
    is_cut = is_open_ended(cell.text) or terms("university").are(cell.text.rpartition(" ")[2])
    is_place = " " not in under.text and under.text.isalpha()
    return is_open_ended(cell.text) or (is_cut and (is_place or under.text.startswith("of ")))


def _without_formulas(text: str) -> str:
    """Without "submitted to the" before the name, and "in partial fulfilment" after it."""
    found = terms("institution").found_in(text)[0]
    start = found.start()
    for word in reversed(list(re.finditer(r"\S+[ -]?", text[:start]))):
        is_elided = word[0][-1] in "'’"
        if is_elided or word[0][0].islower() or terms("linking", "submission").are(word[0]):
            break
        start = word.start()
    ends = [m.start() for m in terms("thesis", "submission", "other_people").found_in(text)]
    ends += [year.start() for year in _YEAR.finditer(text)]
    name = text[start : min((end for end in ends if end >= found.end()), default=None)]
    while is_open_ended(name := name.rstrip(" ,.:;–—-")):
        name = name.rpartition(" ")[0]
    return name
