"""The abstract, with a label or without."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.header.title import Title
from extractor.papers.language import language_of
from extractor.papers.layout import Document, Line, same_size
from extractor.papers.passage import join_texts
from extractor.papers.vocabulary import HAN_OR_KANA, terms

_SENTENCE_END = re.compile(r"[.?!。．][)\]”\"’]?\d{0,2}$")
_BULLET = re.compile(r"^(?:[^\w\s(\[【“\"‘„«]|[a-z](?= [A-Z]))\s*")
_SECTION_NUMBER = re.compile(r"^(?:[01I]\.?0?|§ ?1\.?|Chapter 1)\s+")
_COPYRIGHT = r"(?:Copyright ?)?(?:[©Ⓒⓒ\ufffd#]|\([cC]\)|[cCq&r]\b|Copyright|Crown Copyright)\W{0,3}c? ?(?:(?:19|20)\d\d|The Author)"
_IMPRINT = re.compile(
    rf"(?:^|(?<=[.?!)\]]) ?(?:V ?C )?)(?:{_COPYRIGHT}|©|\(?\[?(?:JEL|PACS)\b|Published by |\[?(?:DOI|doi):? ?10\.|\[?https?://(?:dx\.)?doi"
    r"|\(?Key ?[wW]ords?:|KEY ?WORDS:|\[S\d{4}-|\(PsycI)"
)
_CONTENTS_ENTRY = re.compile(r"[\s.·…]*(?:\d+|[ivx]+|[IVX]+)")
_MIN_LENGTH = 70
_MAX_LINES = 90


class Abstract(NamedTuple):
    text: str
    cells: list[Line]
    confidence: float


def find_abstract(
    sheets: list[Sheet], title: Title, document: Document, language: str, compounds: Set[str]
) -> Abstract | None:
    """`sheets` are the pages that may hold it, from the title page on."""
    found = list(_labelled(sheets, compounds))
    fitting = [abstract for abstract in found if language_of(abstract.text) in (language, "")]
    if fitting and fitting[0].cells[0].page == sheets[0].page.index:
        return fitting[0]
    unlabelled = _unlabelled(sheets, title, document, compounds)
    if fitting and (
        not unlabelled
        or terms("abstract").start(fitting[0].cells[0].text)
        and len(sheets[0].cells) < 40
    ):
        return fitting[0]
    return unlabelled or next(iter(found), None)


def starts_other_part(cell: Line) -> bool:
    """Whether the cell is the label or heading of something that follows an abstract."""
    text = _BULLET.sub("", cell.text)
    if not text or (
        text[0].islower() and not terms("keywords", "abstract").are(text) and ":" not in text[:15]
    ):
        return False
    unnumbered = _SECTION_NUMBER.sub("", text)
    if terms("introduction").are(unnumbered) or (
        unnumbered != text
        and (cell.words[0].font.bold or len(text) < 45 or terms("introduction").start(unnumbered))
        and unnumbered[0].isupper()
    ):
        return True
    label = terms("keywords", "after_abstract", "abstract").after_label(text)
    return label is not None and (
        bool(label[0])
        or not label[1]
        or not label[1][0].islower()
        or terms("keywords").start(text)
        or cell.words[0].font != cell.font
        or text[:3].isupper()
    )


def _labelled(sheets: list[Sheet], compounds: Set[str]) -> Iterator[Abstract]:
    full_pages = 0
    for index, sheet in enumerate(sheets):
        for cell in sheet.cells:
            rest = _after_label(cell)
            if rest is None:
                continue
            first = cell if rest else _first_after_label(cell, sheet)
            if first is None:
                continue
            cells = _follow(first, sheets[index : index + 2])
            text = _without_imprint(
                join_texts([rest or first.text, *(c.text for c in cells[1:])], compounds)
            )
            if (
                len(text) >= _MIN_LENGTH / (3 if HAN_OR_KANA.match(text) else 1)
                and text.count(". .") < 3
                and "...." not in text
            ):
                yield Abstract(text, [cell, *cells], 0.95 if _SENTENCE_END.search(text) else 0.6)
        # After two full pages of text, a "Summary" is a section.
        full_pages += sum(map(is_prose, sheet.cells)) > 28
        if full_pages > 1 or _body_starts(sheet):
            return


def _body_starts(sheet: Sheet) -> bool:
    """A "Summary" after the introduction is a section. In a table of contents, no prose follows."""
    for cell in sheet.cells:
        if terms("introduction").are(_SECTION_NUMBER.sub("", cell.text)):
            following = sheet.after(cell)[:4]
            if sum(map(is_prose, following)) > 2 and not any(
                ". . ." in c.text or "..." in c.text for c in following
            ):
                return not any(
                    terms("abstract").are(c.text)
                    for c in sheet.cells
                    if c.baseline < cell.baseline and cell.drop_from(c) < 4
                )
    return False


def _after_label(cell: Line) -> str | None:
    text = _BULLET.sub("", cell.text)
    label = terms("abstract", "summary").after_label(text)
    if not label:
        return None
    punctuation, rest = label
    if terms("abstract").are(rest.lstrip("/ ")):
        return ""
    if rest and _CONTENTS_ENTRY.fullmatch(rest):
        return None
    if text[0].islower():
        return rest if (not rest and not punctuation) or punctuation == ":" else None
    is_set_off = (
        len({word.font for word in cell.words[:4]}) > 1 or text[:4].isupper() != rest[:9].isupper()
    )
    return (
        rest
        if not rest
        or (punctuation and punctuation != "-")
        or (not rest[0].islower() and (is_set_off or is_prose(cell)))
        else None
    )


def _first_after_label(label: Line, sheet: Sheet) -> Line | None:
    beside = [
        c for c in sheet.beside(label) if 0 < c.left - label.right < 7 * c.size and len(c.text) > 30
    ]
    under = sheet.below(label)
    if beside and not (
        under
        and under.drop_from(label) < 3.5
        and len(under.text) > 25
        and under.right < beside[0].left
    ):
        return beside[0]
    following = sheet.after(label)
    if (
        following
        and following[0].baseline > label.baseline
        and (not under or following[0].baseline < under.baseline)
    ):
        under = following[0]
    # Theses repeat their title and author between the label and the text.
    for cell in [under, *sheet.under(under)][:12] if under else ():
        if starts_other_part(cell) and not terms("abstract_parts").start(cell.text):
            break
        if (
            is_prose(cell)
            and (
                (cell is under and cell.font.bold <= _next_is_bold(cell, sheet))
                or _fills_line(cell, sheet)
            )
        ) or terms("abstract_parts").start(cell.text):
            return cell
        if cell is under and len(cell.text) > 40 and _fills_line(cell, sheet):
            return cell
    return under or (beside[0] if beside else None)


def _next_is_bold(cell: Line, sheet: Sheet) -> bool:
    under = sheet.below(cell)
    return under is not None and under.font.bold


def _fills_line(cell: Line, sheet: Sheet) -> bool:
    under = sheet.below(cell)
    return (
        under is not None
        and is_prose(under)
        and under.font.bold == cell.font.bold
        and same_size(under.size, cell.size)
        and cell.width > 0.85 * under.width
    )


def _follow(first: Line, sheets: list[Sheet]) -> list[Line]:
    """The cells of the text that starts with `first`, through columns and onto the next page."""
    cells, sheet = [first], sheets[0]
    while len(cells) < _MAX_LINES:
        last = cells[-1]
        following = _next_in_column(last, cells, sheet)
        if following is None or not _goes_on(cells, following, sheet):
            is_open = not _SENTENCE_END.search(_without_imprint(last.text) or ".")
            is_cut = (
                following is None
                or following.drop_from(last) > 1.8
                or not same_size(following.size, last.size)
            )
            if not (is_open and is_cut and last.width > 0.7 * max(cell.width for cell in cells)):
                break
            later = sheet.after(last) + (sheets[-1].cells if sheet is not sheets[-1] else [])
            following = next(
                (c for c in later if c.font == last.font and len(c.text) > 3 and c not in cells),
                None,
            )
            if following is None or starts_other_part(following) or not is_prose(following):
                break
            sheet = sheet if following.page == last.page else sheets[-1]
        cells.append(following)
    return cells


def _next_in_column(last: Line, cells: list[Line], sheet: Sheet) -> Line | None:
    if following := sheet.after(last):
        ahead = following[0]
        is_inside = (
            min(c.left for c in cells) - 30 <= ahead.left
            and ahead.right <= max(c.right for c in cells) + 5
        )
        if -0.6 < ahead.drop_from(last) < 1.6 and is_inside:
            return ahead
    return sheet.below(last)


def _goes_on(cells: list[Line], cell: Line, sheet: Sheet) -> bool:
    last = cells[-1]
    step = cell.drop_from(last)
    is_part = terms("abstract_parts").start(cell.text) and not cell.text[0].islower()
    after_part = terms("abstract_parts").are(last.text) and not last.text[0].islower()
    has_parts = any(
        terms("abstract_parts").start(c.text)
        or terms("abstract_parts").start(_after_label(c) or "")
        for c in cells[:1]
    )
    if after_part:
        return step < 3
    if is_part and has_parts and step < 3.2:
        # The body's first heading repeats the label of the abstract's first part.
        return (
            not terms("introduction").are(cell.text) and not terms("abstract_parts").are(cell.text)
        ) or (
            cell.font == cells[0].font
            and cell.text != cells[0].text
            and not terms("introduction").are(cell.text)
        )
    ended = bool(_SENTENCE_END.search(last.text))
    steps = sorted(
        b.drop_from(a) for a, b in zip(cells, cells[1:], strict=False) if b.drop_from(a) > 0.8
    )
    usual = steps[len(steps) // 2] if steps else 2.1
    if starts_other_part(cell) and (
        ended
        or step > 1.2 * usual
        or (terms("keywords").start(cell.text) and not cell.text[0].islower())
    ):
        return False
    if (
        not ended
        and step < 1.25 * usual
        and cell.size > 0.8 * last.size
        and (cell.text[0].islower() or len(cells) == 1)
    ):
        return True
    font = max((c.font for c in cells), key=[c.font for c in cells].count)
    if (
        not any(
            same_size(word.font.size, font.size) and word.font.bold == font.bold
            for word in cell.words
        )
        and step > 0.6
    ):
        return False
    if step < 1.25 * usual and not ended:
        return True
    left, right = min(c.left for c in cells), max(c.right for c in cells)
    if len(cells) > 2 and (
        cell.left < left - 1.2 * cell.size or cell.right > right + 3 * cell.size
    ):
        return False
    if step < 1.25 * usual and last.right > right - 4 * last.size:
        return True
    under = sheet.below(cell)
    is_paragraph = cell.right > right - 0.2 * (right - left) or bool(
        _SENTENCE_END.search(cell.text)
    )
    is_narrower = under is not None and cell.right < right - 0.3 * (right - left)
    return (
        step < max(2.1 * usual, 2.6)
        and is_paragraph
        and not is_narrower
        and cell.font.italic == font.italic
        and (is_prose(cell) or is_part or step < 1.25 * usual)
        and (step < 1.25 * usual or not _is_note(cell))
    )


def _is_note(cell: Line) -> bool:
    return cell.words[0].raised or cell.text[0] in "*†‡©" or roles_of(cell.text).note > 0.8


def _unlabelled(
    sheets: list[Sheet], title: Title, document: Document, compounds: Set[str]
) -> Abstract | None:
    """The first paragraph under the title, if it is set off from the body or a heading follows."""
    sheet = sheets[0]
    for cell in sheet.texts:
        if cell.baseline <= title.cells[-1].baseline or _is_in_other_part(cell, sheet):
            continue
        if terms("introduction").are(_SECTION_NUMBER.sub("", cell.text)):
            return None
        if (
            not (is_prose(cell) or terms("abstract_parts").start(cell.text))
            or _is_note(cell)
            or starts_other_part(cell)
        ):
            continue
        over = sheet.above(cell)
        if over and over.font == cell.font and cell.drop_from(over) < 1.45 and len(over.text) > 25:
            if (
                roles_of(over.text).affiliation > 0.5
                or _is_note(over)
                or starts_other_part(over)
                or is_prose(over)
            ):
                continue
            cell = over
        cells = _follow(cell, sheets[:2])
        text = _without_imprint(
            join_texts([_BULLET.sub("", cell.text), *(c.text for c in cells[1:])], compounds)
        )
        if len(text) < (60 if HAN_OR_KANA.match(text) else 130) or sum(
            map(is_prose, cells)
        ) < 0.5 * len(cells):
            continue
        if (
            terms("remark", "correspondence").start(text)
            or len(terms("remark").found_in(text)) > 1 + len(text) / 400
        ):
            continue
        if (
            over
            and starts_other_part(over)
            and cell.drop_from(over) < 3
            and _SECTION_NUMBER.match(over.text)
        ):
            return None
        if signs := _signs_of_abstract(cells, sheets, document):
            return Abstract(text, cells, min(0.45 + 0.2 * signs, 0.9))
        if cell.font == document.body_font:
            return None
    return None


def _is_in_other_part(cell: Line, sheet: Sheet) -> bool:
    """Whether the cell continues a paragraph that starts with a label such as "Citation:"."""
    for _ in range(4):
        over = sheet.above(cell)
        if not over or cell.drop_from(over) > 1.5 or not same_size(cell.size, over.size):
            return False
        if starts_other_part(over):
            return True
        cell = over
    return False


def _signs_of_abstract(cells: list[Line], sheets: list[Sheet], document: Document) -> int:
    sheet = next(sheet for sheet in sheets if sheet.page.index == cells[-1].page)
    body, font = document.body_font, cells[len(cells) // 2].font
    following = [*sheet.after(cells[-1])[:2], *filter(None, [sheet.below(cells[-1])])]
    # An epigraph is followed by its source, a footnote comes after the body.
    if any(cell.text[0] in "—–" for cell in (*following, cells[-1])) or cells[0].text[0] in '“"„«‘':
        return 0
    if any(
        c.font == body
        and is_prose(c)
        and c.overlaps(cells[0])
        and c.baseline < cells[0].baseline - 2 * c.size
        and len(c.text) > 50
        and roles_of(c.text).prose > 0.9
        for c in sheets[0].cells
    ):
        return 0
    widths = sorted(
        line.width for line in document.lines[:600] if line.font == body and len(line.text) > 30
    )
    width = max(cell.width for cell in cells)
    other_width = bool(widths) and abs(width - widths[len(widths) * 2 // 3]) > 2 * body.size
    other_type = not same_size(font.size, body.size) or font.name != body.name
    is_closed = any(map(starts_other_part, following)) and len(cells) < 25
    is_labelled = any(
        terms("keywords", "after_abstract").start(c.text)
        or terms("introduction").are(_SECTION_NUMBER.sub("", c.text))
        for c in following
    )
    return other_type + other_width + (is_closed and (is_labelled or other_type or other_width))


def _without_imprint(text: str) -> str:
    found = _IMPRINT.search(text, max(len(text) - 450, 0))
    return text[: found.start()].strip() if found else text
