"""The title of a page: large, high up, worded like a title, and followed by names."""

import math
import re
from typing import NamedTuple

from rapidfuzz import fuzz

from extractor.papers.header.bylines import read_byline
from extractor.papers.header.marks import marked_text
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.language import language_of
from extractor.papers.layout import Document, Line, same_size
from extractor.papers.passage import join_texts
from extractor.papers.vocabulary import HAN_OR_KANA, squeezed, terms

_TRAILING_MARKS = re.compile(r"[\s*⋆†‡§¶☆✩★\ufffd\ue000-\uf8ff]+$")
_DATE = re.compile(r"\b(?:19|20)\d\d\b")
_OPEN_END = re.compile(r"(?:[:,–—-]|\b(?i:of|for|and|in|on|the|with|to|an?|und|der|von|zur|de))$")
_MAX_LINES = 7
_MAX_LENGTH = 350
_MAX_CANDIDATES = 14


class Title(NamedTuple):
    text: str
    cells: list[Line]
    score: float

    @property
    def confidence(self) -> float:
        return min(0.98, 1 / (1 + math.exp(2.2 - 0.8 * self.score)))


def find_title(sheet: Sheet, document: Document, language: str) -> Title | None:
    groups = [
        group
        for group in _groups(sheet)
        if len(group) <= _MAX_LINES and 3 <= sum(map(str.isalpha, _text(group))) <= _MAX_LENGTH
    ]
    if not groups:
        return None
    groups.sort(key=lambda group: (-round(group[0].size), group[0].baseline))
    # A title need not be larger than the text, so what stands at the top is a candidate too.
    highest = sorted(groups, key=lambda group: group[0].baseline)[:6]
    candidates = groups[:_MAX_CANDIDATES] + [
        g for g in highest if g not in groups[:_MAX_CANDIDATES]
    ]
    worded = [(group, _wording_score(group, sheet, document)) for group in candidates]
    largest = max(
        (group[0].size for group, score in worded if score > -1), default=groups[0][0].size
    )
    scored = [(score + _layout_score(g, sheet, document, largest), g) for g, score in worded]
    score, cells = max(scored, key=lambda pair: pair[0] + _is_in(language, _text(pair[1])))
    text = _text(cells)
    if (label := terms("title_label").after_label(text)) and ":" in label[0] and label[1]:
        text = label[1]
    if subtitle := _subtitle(cells, sheet, document):
        separator = (
            " "
            if _OPEN_END.search(text) or text[-1] in ".?!" or not subtitle[0].text[0].isupper()
            else ": "
        )
        text, cells = join_texts([text + separator.strip(), _text(subtitle)]), cells + subtitle
    return Title(text, cells, score)


def _is_in(language: str, text: str) -> bool:
    """Of a title and its translation, the one in the paper's language is wanted."""
    return (
        language != "en"
        and language_of(text) != "en"
        and not text.isascii()
        or language != "en"
        and language_of(text) == language
    )


def _groups(sheet: Sheet) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for block in sheet.blocks(sheet.texts, step=2.45):
        groups.append([block[0]])
        for cell in block[1:]:
            if _starts_anew(groups[-1], cell):
                groups.append([])
            groups[-1].append(cell)
    return groups


def _starts_anew(group: list[Line], cell: Line) -> bool:
    """Whether a line of the same size is yet no part of the text above it."""
    last = group[-1]
    step = cell.drop_from(last)
    if len(group) > 1 and step > 1.3 * last.drop_from(group[-2]):
        return True
    if len(group) == 1 and (terms("genre").are(last.text) or _is_thesis_label(last.text)):
        return True
    if len(group) > _MAX_LINES or _OPEN_END.search(last.text):
        return False
    if terms("abstract", "author_label").are(cell.text) or (
        terms("genre").are(cell.text.strip("()")) and "(" in cell.text
    ):
        return True
    other_font = not {word.font.name for word in last.words} & {
        word.font.name for word in cell.words
    }
    if other_font and (
        last.font.bold != cell.font.bold or _differ_in_language(_text(group), cell.text)
    ):
        return True
    if cell.text[0].islower():
        return False
    odd = other_font or step > 1.7 or last.text.isupper() != cell.text.isupper()
    if _name_likelihood([cell]) > (0.6 if odd else 0.93) and (odd or cell.size < 13):
        return True
    if len(group) == 1 and cell.size < 15 and _name_likelihood(group) > 0.9:
        return True
    return odd and (
        _differ_in_language(_text(group), cell.text)
        or roles_of(cell.text).title < 0.15
        or roles_of(last.text).note > 0.8
    )


def _text(cells: list[Line]) -> str:
    texts = []
    for cell in cells:
        words = list(cell.words)
        # A superscript at the end is a footnote mark, unless it is a charge or an exponent.
        while len(words) > 1 and words[-1].raised and words[-1].text not in ("+", "2+"):
            words.pop()
        texts.append(_TRAILING_MARKS.sub("", Line(words, cell.page).text))
    return join_texts(texts)


def _name_likelihood(cells: list[Line]) -> float:
    byline = read_byline(marked_text(cells[0]))
    is_list = len(byline.people) > 1 or any(person.marks for person in byline.people)
    if byline.rest and not is_list and roles_of(byline.rest).affiliation < 0.5:
        return 0.0
    return byline.likelihood


def _is_thesis_label(text: str) -> bool:
    found = terms("thesis").found_in(text)
    return bool(found) and (len(text) < 32 or len(found) > 1 or found[0].start() < 14)


def _wording_score(group: list[Line], sheet: Sheet, document: Document) -> float:
    text = _text(group)
    if (label := terms("title_label").after_label(text)) and ":" in label[0] and label[1]:
        return 4.0
    headings = terms(
        "abstract", "summary", "introduction", "contents", "genre", "keywords", "references"
    )
    if headings.are(text.lstrip("1I. ")) or _is_thesis_label(text) or "@" in text:
        return -6.0
    roles = roles_of(text)
    score = 0.0
    if not HAN_OR_KANA.search(text):
        score = 1.2 * roles.title - 1.2 * roles.note - roles.affiliation - 0.8 * roles.prose
        score -= 1.5 * (" " not in text) + 0.5 * (text.count(" ") == 1)
        score -= 1.2 * text[0].islower()
    score -= 2.5 * _name_likelihood(group) ** 2
    if masthead := terms("masthead").found_in(text):
        score -= 3.5 if len(text) < 70 or masthead[0].start() == 0 else 1.0
    if len(text) < 70 and terms("institution").occur_in(text) and roles.affiliation > 0.3:
        score -= 2.5
    if _is_journal_name(group, sheet):
        score -= 3.0
    hint = squeezed(document.title_hint)
    if len(hint) > 15 and fuzz.ratio(hint, squeezed(text)[: len(hint) + 3]) > 88:
        score += 1.5
    return score


def _is_journal_name(group: list[Line], sheet: Sheet) -> bool:
    """A journal's name is repeated in small print, followed by its volume or year."""
    name = squeezed(_text(group))
    if len(name) > 70:
        return False
    pattern = re.compile(rf"{re.escape(name)}(?:vol|volume|band)?\d\d")
    others = (cell for cell in sheet.page.margins + sheet.cells[:12] if cell not in group)
    under = sheet.below(group[-1])
    return bool(under and "homepage" in under.text.lower()) or any(
        cell.size < 0.8 * group[0].size
        and pattern.match(squeezed(cell.text))
        and _DATE.search(cell.text)
        for cell in others
    )


def _layout_score(group: list[Line], sheet: Sheet, document: Document, largest: float) -> float:
    first, body = group[0], document.body_font
    score = 4.0 * min(first.size / largest, 1.05) ** 2 - 2.5
    score += min(max(3 * (first.size / body.size - 1), -1.5), 1.0)
    score += 0.5 * first.font.bold + 0.3 * first.text.isupper()
    prose_above = sum(
        len(cell.text) > 45
        and cell.baseline < first.baseline
        and cell.overlaps(first)
        and cell.size >= 0.9 * body.size
        for cell in sheet.cells
    )
    score += 1.5 - first.baseline / sheet.page.height - min(0.2 * prose_above, 2.0)
    following = [cell for cell, _ in zip(sheet.under(group[-1]), range(4), strict=False)]
    near = [_name_likelihood([cell]) * 0.75**rank for rank, cell in enumerate(following)]
    if over := sheet.above(first):
        near.append(0.6 * _name_likelihood([over]))
    return score + 1.8 * max(near, default=0.0)


def _subtitle(title: list[Line], sheet: Sheet, document: Document) -> list[Line]:
    first = sheet.below(title[-1])
    if not first or first.baseline - title[-1].baseline > 2.9 * title[-1].size:
        return []
    cells = next((group for group in _groups(sheet) if group[0] is first), [])
    text = _text(cells) if cells else ""
    if not text or len(cells) > 3 or first.size > title[0].size * 1.05:
        return []
    others = terms(
        "abstract", "summary", "introduction", "keywords", "author_label", "other_people", "genre"
    )
    if (
        others.are(text)
        or (others.start(text) and ":" in text[:20])
        or (terms("author_label").start(text) and len(text) < 30)
        or "@" in text
    ):
        return []
    if terms("masthead", "thesis", "other_people").occur_in(text) or re.match(r"[1I]\.? ", text):
        return []
    if _differ_in_language(_text(title), text) or _name_likelihood(cells) > 0.5:
        return []
    if HAN_OR_KANA.search(text):
        return (
            cells
            if first.size > 1.2 * document.body_font.size
            and not read_byline(marked_text(first)).people
            else []
        )
    roles = roles_of(text)
    if _OPEN_END.search(_text(title)) and roles.affiliation < 0.5:
        return cells
    stands_out = (
        first.size > 1.08 * document.body_font.size
        or first.font.bold
        or same_size(first.size, title[0].size)
    )
    is_close = first.baseline - title[-1].baseline < 1.7 * title[-1].size
    return cells if stands_out and roles.title + roles.prose > (0.4 if is_close else 0.6) else []


def _differ_in_language(one: str, other: str) -> bool:
    if bool(HAN_OR_KANA.search(one)) != bool(HAN_OR_KANA.search(other)):
        return True
    first, second = language_of(one), language_of(other)
    return (
        bool(first and second)
        and first != second
        and "en" in (first, second)
        and len(other) > 0.5 * len(one)
    )
