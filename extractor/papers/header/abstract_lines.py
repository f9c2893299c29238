"""How far an abstract reaches from its first line: through paragraphs, columns and pages."""

import re
from collections import Counter
from itertools import pairwise

from citation_styles.text.dates import YEAR_DIGITS
from citation_styles.text.identifiers import DOI_LABEL
from citation_styles.text.language import language_by_words
from extractor.papers.cue_phrases import terms
from extractor.papers.header.labels import starts_other_part, without_bullet
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.layout import Line, same_size

SENTENCE_END = re.compile(r"[.?!。．][)\]”\"’]?\d{0,2}$")

# The copyright sign is often lost, or comes out as some other character.
_COPYRIGHT = (
    r"(?:(?:Crown )?Copyright ?)?(?:[©Ⓒⓒ\ufffd#ª]|\([cC]\)|[cCq&r]\b|Copyright)\W{0,3}c? ?"
    rf"(?:{YEAR_DIGITS}|The Author)"
)
_IMPRINT = re.compile(
    rf"(?:^|(?<=[.?!)\]]) ?(?:V ?C )?)(?:{_COPYRIGHT}|©|[(\[]?(?:JEL|PACS)\b|Published by "
    rf"|\[?{DOI_LABEL}(?:\d|http|$)|\(?(?i:key ?words?):|\[S\d{{4}}-|\(PsycI)"
)
_MAX_LINES = 90
_TAIL_LENGTH = 450
# A step of more than this many usual ones parts two paragraphs.
_PARAGRAPH_STEP = 1.25


def without_imprint(text: str) -> str:
    """Without the copyright line, DOI or classification that some journals run on."""
    found = _IMPRINT.search(text, max(len(text) - _TAIL_LENGTH, 0))
    return text[: found.start()].strip() if found else text


def is_footnote(cell: Line) -> bool:
    return cell.words[0].raised or cell.text[0] in "*†‡©"


def follow(first: Line, sheets: list[Sheet]) -> list[Line]:
    """The cells of the text that starts with `first`. `sheets` are its page and the next."""
    cells, sheet = [first], sheets[0]
    while len(cells) < _MAX_LINES:
        following = _next_in_column(cells, sheet)
        if following is None or not _goes_on(cells, following):
            following = _resumption(cells, following, sheet, sheets[-1])
            if following is None:
                break
            sheet = sheet if following.page == cells[-1].page else sheets[-1]
        cells.append(following)
    return _before_translation(cells)


def _before_translation(cells: list[Line]) -> list[Line]:
    """A translation may follow as a further paragraph, with no label of its own."""
    _, right = _extent(cells)
    for index, last in enumerate(cells[2:-2], 3):
        if SENTENCE_END.search(last.text) and last.right < right - last.size:
            halves = (
                " ".join(cell.text for cell in half)
                for half in (cells[:index], cells[index : index + 3])
            )
            languages = set(map(language_by_words, halves))
            if len(languages) == 2 and "en" in languages and "" not in languages:
                return cells[:index]
    return cells


def _next_in_column(cells: list[Line], sheet: Sheet) -> Line | None:
    left, right = _extent(cells)
    for ahead in sheet.after(cells[-1])[:1]:
        is_inside = left - 30 <= ahead.left and ahead.right <= right + 5
        if is_inside and -0.6 < ahead.drop_from(cells[-1]) < 1.6:
            return ahead
    return sheet.below(cells[-1])


def _resumption(
    cells: list[Line], under: Line | None, sheet: Sheet, next_sheet: Sheet
) -> Line | None:
    """Where a sentence that the end of a column cut off goes on."""
    last = cells[-1]
    is_open = not SENTENCE_END.search(without_imprint(last.text) or ".")
    is_cut = under is None or under.drop_from(last) > 1.8 or not same_size(under.size, last.size)
    if not (is_open and is_cut and last.width > 0.7 * max(cell.width for cell in cells)):
        return None
    later = sheet.after(last) + (next_sheet.cells if next_sheet is not sheet else [])
    alike = (c for c in later if c.font == last.font and len(c.text) > 3 and c not in cells)
    cell = next(alike, None)
    return cell if cell and is_prose(cell) and not starts_other_part(cell) else None


def _goes_on(cells: list[Line], cell: Line) -> bool:
    last = cells[-1]
    step = cell.drop_from(last)
    if _is_part_heading(last):
        return step < 3
    if _opens_part(cell.text) and _has_parts(cells[0]) and step < 3.2:
        # The body's first heading may repeat that of the abstract's first part, in another type.
        is_alike = cell.font == cells[0].font and cell.text != cells[0].text
        return not _is_part_heading(cell) or (is_alike and not terms("introduction").are(cell.text))
    steps = sorted(s for a, b in pairwise(cells) if (s := b.drop_from(a)) > 0.8)
    usual = steps[len(steps) // 2] if steps else 2.1
    is_close, has_ended = step < _PARAGRAPH_STEP * usual, SENTENCE_END.search(last.text)
    if starts_other_part(cell) and (
        has_ended or not is_close or terms("keywords").start(cell.text)
    ):
        return False
    if is_close and not has_ended:
        is_sure = cell.size > 0.8 * last.size and (cell.text[0].islower() or len(cells) == 1)
        return is_sure or step < 0.6 or _has_type_of(cells, cell)
    is_near = step < max(2.5 * usual, 2.6)
    return (
        is_near and _has_type_of(cells, cell) and _is_next_sentence(cells, cell, is_close=is_close)
    )


def _is_next_sentence(cells: list[Line], cell: Line, *, is_close: bool) -> bool:
    left, right = _extent(cells)
    if len(cells) > 2 and (
        cell.left < left - 1.2 * cell.size or cell.right > right + 3 * cell.size
    ):
        return False
    if is_close and cells[-1].right > right - 4 * cell.size:
        return True
    shortfall = (right - cell.right) / max(right - left, 1)
    if shortfall > (0.3 if SENTENCE_END.search(cell.text) else 0.2):
        return False
    if cell.font.italic != cells[len(cells) // 2].font.italic:
        return False
    is_note = is_footnote(cell) or roles_of(cell.text).note > 0.8
    return is_close or ((is_prose(cell) or _opens_part(cell.text)) and not is_note)


def _has_type_of(cells: list[Line], cell: Line) -> bool:
    font = Counter(other.font for other in cells).most_common(1)[0][0]
    return any(same_size(w.font.size, font.size) and w.font.bold == font.bold for w in cell.words)


def _extent(cells: list[Line]) -> tuple[float, float]:
    return min(cell.left for cell in cells), max(cell.right for cell in cells)


def _opens_part(text: str) -> bool:
    """Whether the text starts with "Methods" or the like, as in a structured abstract."""
    return terms("abstract_parts").start(text) and not text[0].islower()


def _is_part_heading(cell: Line) -> bool:
    return terms("abstract_parts").are(cell.text) and not cell.text[0].islower()


def _has_parts(first: Line) -> bool:
    label = terms("abstract", "summary").after_label(without_bullet(first.text))
    return _opens_part(label[1] if label else first.text)
