"""The runs of lines on a page that could each be a title, and their text."""

import re
from functools import lru_cache

from citation_styles.text.language import language_by_words
from extractor.papers.cue_phrases import HAN_OR_KANA, terms
from extractor.papers.header.bylines import read_byline
from extractor.papers.header.marks import marked_text
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.layout import Line
from extractor.papers.passage import join_texts

MAX_LINES = 7

_TRAILING_MARKS = re.compile(r"[\s*⋆†‡§¶☆✩★\ufffd\ue000-\uf8ff]+$")
_CHARGES = ("+", "2+")
_DOUBLE_SPACING = 2.45


def is_open_ended(text: str) -> bool:
    """Whether a line must go on, since it ends with a colon, an article or the like."""
    last = text.rpartition(" ")[2]
    return text.endswith(tuple(":,–—-")) or (
        last.isalpha() and " " in text and terms("linking").are(last)
    )


def groups_on(sheet: Sheet) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for block in sheet.blocks(sheet.texts, step=_DOUBLE_SPACING):
        groups.append([block[0]])
        for cell in block[1:]:
            if _starts_anew(groups[-1], cell) or _opens_byline(groups[-1], cell, sheet):
                groups.append([])
            groups[-1].append(cell)
    return groups


def text_of(cells: list[Line]) -> str:
    """Without footnote marks."""
    texts = []
    for cell in cells:
        words = list(cell.words)
        while len(words) > 1 and words[-1].raised and words[-1].text not in _CHARGES:
            words.pop()
        texts.append(_TRAILING_MARKS.sub("", Line(words, cell.page).text))
    return join_texts(texts)


def name_likelihood(cell: Line) -> float:
    return _name_likelihood(marked_text(cell))


@lru_cache(maxsize=512)
def _name_likelihood(marked: str) -> float:
    byline = read_byline(marked)
    is_list = len(byline.people) > 1 or any(person.marks for person in byline.people)
    is_address = not byline.rest[:1].islower() and roles_of(byline.rest).affiliation >= 0.5
    if byline.rest and not is_list and not is_address:
        return 0.0
    return byline.likelihood


def is_thesis_label(text: str) -> bool:
    """True for "Master's Thesis in Physics", but not for a title that mentions a thesis."""
    found = terms("thesis").found_in(text)
    if not found or found[0].start() > 22 or re.search(r"(?i)\bof\b", text[: found[0].start()]):
        return False
    rest = text[found[0].end() :]
    return len(found) > 1 or len(rest) < 6 or rest.lstrip()[:1].islower() or text.isupper()


def differ_in_language(one: str, other: str) -> bool:
    if bool(HAN_OR_KANA.search(one)) != bool(HAN_OR_KANA.search(other)):
        return True
    languages = {language_by_words(one), language_by_words(other)} - {""}
    return len(languages) == 2 and "en" in languages and len(other) > 0.5 * len(one)


def _opens_byline(group: list[Line], cell: Line, sheet: Sheet) -> bool:
    """In a typescript, only the address under it shows that a line is a name."""
    under = sheet.below(cell)
    return (
        under is not None
        and under.font == cell.font
        and not is_open_ended(group[-1].text)
        and terms("university").occur_in(under.text)
        and name_likelihood(cell) > 0.6
    )


def _starts_anew(group: list[Line], cell: Line) -> bool:
    """Whether a line of the same size is yet no part of the text above it."""
    last = group[-1]
    if len(group) > 1 and cell.drop_from(last) > 1.3 * last.drop_from(group[-2]):
        return True
    if len(group) == 1 and (
        terms("genre", "title_label").are(last.text) or is_thesis_label(last.text)
    ):
        return not cell.text[0].islower()
    chapter = terms("chapter").after_label(last.text)
    if (chapter and 0 < len(chapter[1]) < 4) or terms("running_title").start(cell.text):
        return True
    if terms("author_label").are(last.text) and len(group) == 1 and cell.font != last.font:
        return True
    if len(group) > MAX_LINES or is_open_ended(last.text):
        return False
    if terms("abstract", "author_label").are(cell.text):
        return True
    return _differs_in_kind(group, cell)


def _differs_in_kind(group: list[Line], cell: Line) -> bool:
    last = group[-1]
    other_font = {w.font.name for w in last.words}.isdisjoint(w.font.name for w in cell.words)
    is_translation = differ_in_language(text_of(group), cell.text)
    if other_font and (last.font.bold != cell.font.bold or is_translation):
        return True
    if cell.text[0].islower():
        return False
    if cell.text.startswith("(") and terms("genre").are(cell.text):
        return True
    if (
        len(group) == 1
        and (cell.size < 15 or cell.drop_from(last) > 1.9)
        and name_likelihood(last) > 0.9
    ):
        return True
    if other_font or cell.drop_from(last) > 1.7 or last.text.isupper() != cell.text.isupper():
        is_other_wording = roles_of(cell.text).title < 0.15 or roles_of(last.text).note > 0.8
        is_alike = cell.font == last.font and last.text.isupper() == cell.text.isupper()
        is_name = name_likelihood(cell) > (0.85 if is_alike else 0.6)
        return is_translation or is_name or (is_other_wording and not (is_alike and cell.size > 14))
    return cell.size < 13 and name_likelihood(cell) > 0.93
