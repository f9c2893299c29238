"""The title of a page: large, high up, worded like a title, and next to names."""

import math
import re
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz

from citation_styles.text.dates import YEAR
from citation_styles.text.language import language_by_words
from extractor.papers.cue_phrases import HAN_OR_KANA, squeezed, terms
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title_groups import (
    MAX_LINES,
    differ_in_language,
    groups_on,
    is_open_ended,
    is_thesis_label,
    name_likelihood,
    text_of,
)
from extractor.papers.layout import Document, Line, same_size
from extractor.papers.passage import join_texts

_FIRST_SECTION = re.compile(r"^[1I]\.? ")
_CODE = re.compile(r"\S*\d\d\S*|\W.*\W(?<![”“\"’»?])")
_SECTION_NUMBER = re.compile(r"^(?:\d|I{1,3})\.? ")
_SERIES_NUMBER = re.compile(r"(?:(?:N[ro°]|Nummer|Number|Heft|Band|Bd)\.? ?)\d[\d/ –-]*")
_PAPER_NUMBER = re.compile(r"[A-Z/-]*\d{3}[A-Z\d/.-]*")
_VERSION = re.compile(r"Version \d")
_MAX_LENGTH = 350
_LARGEST_CANDIDATES, _HIGHEST_CANDIDATES = 14, 6
# A text with objections of this weight does not set the size that a title is expected to have.
_STRONG_OBJECTION = 1.5

_Group = list[Line]


class Title(NamedTuple):
    text: str
    cells: list[Line]
    score: float

    @property
    def confidence(self) -> float:
        return min(0.98, 1 / (1 + math.exp(2.2 - 0.8 * self.score)))


def find_title(sheet: Sheet, document: Document, language: str) -> Title | None:
    groups = groups_on(sheet)
    candidates = [(group, _objections(group, sheet)) for group in _candidates(groups)]
    if not candidates:
        return None
    sizes = [group[0].size for group, weight in candidates if weight < _STRONG_OBJECTION]
    largest = max(sizes, default=candidates[0][0][0].size)
    scored = [
        (_wording(group, document) + _layout(group, sheet, document, largest) - weight, group)
        for group, weight in candidates
    ]
    score, cells = max(scored, key=lambda pair: pair[0] + _is_original(pair[1], language))
    text = _after_label(text_of(cells)) or text_of(cells)
    under = sheet.below(cells[-1])
    subtitle = next((group for group in groups if group[0] is under), None)
    if subtitle and _is_subtitle(subtitle, cells, document):
        runs_on = is_open_ended(text) or text[-1] in ".?!" or not subtitle[0].text[0].isupper()
        text = join_texts([text if runs_on else f"{text}:", text_of(subtitle)])
        cells = cells + subtitle
    return Title(text, cells, score)


def _candidates(groups: list[_Group]) -> list[_Group]:
    """The largest texts, and the highest, since a title need not be larger than the body."""
    short = [
        group
        for group in groups
        if len(group) <= MAX_LINES and 3 <= sum(map(str.isalpha, text_of(group))) <= _MAX_LENGTH
    ]
    largest = sorted(short, key=lambda group: -round(group[0].size))[:_LARGEST_CANDIDATES]
    highest = sorted(short, key=lambda group: group[0].baseline)[:_HIGHEST_CANDIDATES]
    return largest + [group for group in highest if group not in largest]


def _after_label(text: str) -> str:
    label = terms("title_label").after_label(text)
    return label[1] if label and ":" in label[0] else ""


def _is_original(group: _Group, language: str) -> bool:
    """Of a title and its English translation, the one in the paper's language is wanted."""
    text = text_of(group)
    found = language_by_words(text)
    return language != "en" and (found == language or (found != "en" and not text.isascii()))


def _objections(group: _Group, sheet: Sheet) -> float:
    """The weight of the signs that the text is a heading, masthead, name or address."""
    text = text_of(group)
    headings = terms("abstract", "summary", "introduction", "contents", "genre", "references")
    chapter = terms("chapter").after_label(text)
    bare = _SECTION_NUMBER.sub("", text)
    is_no_title = headings.are(bare) or (bare != text and terms("main_heading").are(bare))
    is_no_title |= terms("running_title").start(text) or terms("title_label", "author_label").are(
        text
    )
    is_no_title |= bool(_PAPER_NUMBER.fullmatch(text) or _VERSION.match(text))
    if is_no_title or (chapter and len(chapter[1]) < 6) or "@" in text:
        return 6.0
    # A title may speak of a journal, a university or a thesis; its place then shows what it is.
    doubt = 0.3 if _heads_article(group, sheet) else 1.0
    if is_thesis_label(text):
        return 4.0 * doubt
    weight = 2.5 * name_likelihood(group[0]) ** 2 + 3.0 * _is_journal_name(group, sheet)
    weight += 1.5 * (" " not in text and not HAN_OR_KANA.search(text))
    is_bracketed = text[0] + text[-1] == "()"
    weight += 1.5 * bool(is_bracketed or (_CODE.fullmatch(text) and len(text) < 40))
    return weight + doubt * _signs_of_masthead(text)


def _heads_article(group: _Group, sheet: Sheet) -> bool:
    """Whether names in smaller type follow, or an abstract does, on a page with running text."""
    under = sheet.below(group[-1])
    if under is None or under.size >= group[0].size or len(sheet.running_text) < 6:
        return False
    is_largest = all(cell.size <= group[0].size for cell in sheet.texts if len(cell.text) > 12)
    return is_largest and (name_likelihood(under) > 0.7 or under in sheet.running_text)


def _signs_of_masthead(text: str) -> float:
    roles, weight = roles_of(text), 0.0
    if masthead := terms("masthead").found_in(text):
        is_prominent = len(text) < 50 or masthead[0].start() == 0
        weight += (2.0 if is_prominent else 0.5) + 1.5 * (1 - roles.title)
    elif roles.note > 0.7 and YEAR.search(text):
        weight += 1.5
    if len(text) < 120 and roles.affiliation > 0.3 and terms("institution").occur_in(text):
        weight += 2.5 if len(text) < 70 else 2 * roles.affiliation
    return weight


def _is_journal_name(group: _Group, sheet: Sheet) -> bool:
    """A journal's name is repeated in small print, followed by its volume or year."""
    name = squeezed(text_of(group))
    if len(name) > 70:
        return False
    under = sheet.below(group[-1])
    if under and "homepage" in under.text.lower():
        return True
    if under and _is_number(under.text) and terms("series").occur_in(text_of(group)):
        return True
    citation = re.compile(rf"{re.escape(name)}(?:vol|volume|band)?\d\d")
    small = (c for c in sheet.page.margins + sheet.cells[:12] if c.size < 0.8 * group[0].size)
    return any(YEAR.search(cell.text) and citation.match(squeezed(cell.text)) for cell in small)


def _wording(group: _Group, document: Document) -> float:
    text = text_of(group)
    if _after_label(text):
        return 4.0
    hint = squeezed(document.title_hint)
    is_hinted = len(hint) > 15 and fuzz.ratio(hint, squeezed(text)[: len(hint) + 3]) > 88
    if HAN_OR_KANA.search(text):
        return 1.5 * is_hinted
    roles = roles_of(text)
    score = 1.2 * roles.title - roles.note - roles.affiliation - 0.8 * roles.prose
    return score + 1.5 * is_hinted - 0.5 * (text.count(" ") == 1) - 1.2 * text[:4].islower()


def _layout(group: _Group, sheet: Sheet, document: Document, largest: float) -> float:
    first, body_size = group[0], document.body_font.size
    size = 4.0 * min(first.size / largest, 1.05) ** 2
    size += min(max(3 * (first.size / body_size - 1), -1.5), 1.0)
    emphasis = 0.5 * first.font.bold + 0.3 * first.text.isupper()
    text_above = sum(
        cell.baseline < first.baseline and cell.overlaps(first)
        for cell in sheet.cells
        if len(cell.text) > 45 and cell.size >= 0.9 * body_size
    )
    depth = first.baseline / sheet.page.height + min(0.2 * text_above, 2.0)
    following = islice(sheet.under(group[-1]), 4)
    names = [name_likelihood(cell) * 0.75**rank for rank, cell in enumerate(following)]
    if over := sheet.above(first):
        names.append(0.6 * name_likelihood(over))
    before = [cell for cell in sheet.beside(first) if cell.right < first.left]
    is_labelled = any(cell and terms("title_label").are(cell.text) for cell in (over, *before))
    emphasis += 2.5 * is_labelled
    return size + emphasis - depth + 1.8 * max(names, default=0.0) - 1.0


def _is_subtitle(cells: _Group, title: _Group, document: Document) -> bool:
    first, text = cells[0], text_of(cells)
    distance = (first.baseline - title[-1].baseline) / title[-1].size
    if (
        not text
        or len(cells) > 3
        or distance > (3.6 if first.font == title[0].font else 2.9)
        or not 0.42 < first.size / title[0].size < 1.05
    ):
        return False
    if _is_other_part(text) or name_likelihood(first) > 0.5:
        return False
    if differ_in_language(text_of(title), text):
        return False
    enlargement = first.size / document.body_font.size
    if HAN_OR_KANA.search(text):
        return enlargement > 1.2
    roles = roles_of(text)
    if is_open_ended(text_of(title)) and roles.affiliation < 0.5:
        return True
    if first.font == title[0].font != document.body_font and roles.affiliation + roles.note < 0.7:
        return True
    stands_out = enlargement > 1.08 or first.font.bold or same_size(first.size, title[0].size)
    return stands_out and roles.title + roles.prose > (0.4 if distance < 1.7 else 0.6)


def _is_number(text: str) -> bool:
    return _SERIES_NUMBER.fullmatch(text) is not None


def _is_other_part(text: str) -> bool:
    labels = terms("abstract", "summary", "introduction", "keywords", "author_label", "genre")
    if label := labels.after_label(text):
        punctuation, rest = label
        if not rest or ":" in punctuation:
            return True
    is_byline = terms("author_label").start(text) and len(text) < 30
    is_notice = terms("masthead", "thesis", "other_people").occur_in(text)
    is_label = text.endswith(":") or terms("genre").are(text) or terms("running_title").start(text)
    return (
        is_byline
        or is_notice
        or is_label
        or _is_number(text)
        or "@" in text
        or bool(_FIRST_SECTION.match(text))
    )
