"""Addresses that belong to a name by their place: after it, or under it."""

import re
from collections.abc import Iterator

from citation_styles.text.dates import YEAR_DIGITS
from extractor.papers.cue_phrases import terms
from extractor.papers.emails import has_address
from extractor.papers.header.addresses import (
    address_in,
    bare_address,
    names_institution,
)
from extractor.papers.header.authors import Credit
from extractor.papers.header.labels import is_first_heading
from extractor.papers.header.notes import split_notes, text_of
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title_page import is_thesis_page
from extractor.papers.layout import Line

BETWEEN_NAMES = re.compile(r"(?i:and|und|&)|\(.*(?:Collaboration|Consortium)s?\)")

_DATE_LINE = re.compile(
    rf"\W*(?:Dated|Received)|\D{{0,12}}\d{{0,2}}\W{{0,2}}\D{{0,12}}{YEAR_DIGITS}\W*$"
)
_MAX_TAG_LINES = 4


class AddressBlocks:
    """`note_cells` are the cells that are neither byline nor another part of the header."""

    def __init__(self, sheet: Sheet, credited: list[Credit], note_cells: set[Line]) -> None:
        self._sheet = sheet
        self._note_cells = note_cells
        self._byline_cells = {cell for credit in credited for cell in credit.cells}
        self._has_marks = any(credit.person.marks for credit in credited)

    def of(self, credit: Credit) -> list[str]:
        """What follows the name in its line, and the address under it."""
        last = credit.cells[-1]
        beside = [
            cell.text
            for cell in self._sheet.beside(last)
            if cell in self._note_cells and 0 < cell.left - last.right < 4 * cell.size
        ]
        cells = list(self._address_cells(credit))
        texts = [credit.rest, *filter(names_institution, beside), text_of(cells) if cells else ""]
        note = next(split_notes(", ".join(filter(None, texts)), cells), None)
        if note is None or (note.marks and self._has_marks):
            return []
        # Under the author of a thesis come a birthplace or a student's number.
        if is_thesis_page(self._sheet) and not names_institution(note.text):
            return []
        if address := address_in(note.text, trusted=True):
            return [address]
        return [bare_address(note.text)] if self._is_tag(cells, last) else []

    def _is_tag(self, cells: list[Line], name: Line) -> bool:
        """A few short lines right under a name are a company, whatever it is called."""
        if not 0 < len(cells) <= _MAX_TAG_LINES or cells[0].drop_from(name) > 1.8:
            return False
        under = self._sheet.below(cells[-1])
        is_closed = under is not None and has_address(under.text)
        is_set_off = cells[0].font != name.font and cells[0].font.italic
        text = cells[0].unraised_text
        is_short = len(cells) == 1 and len(text) < 30 and roles_of(text).note < 0.4
        return (is_closed or is_set_off or is_short) and not terms("masthead").occur_in(text)

    def _address_cells(self, credit: Credit) -> Iterator[Line]:
        """Names that stand under each other share the address under the last."""
        last, has_begun = credit.cells[-1], False
        for cell in self._sheet.under(last):
            if cell.drop_from(last) > (2.3 if has_begun else 5):
                return
            if cell in self._byline_cells or BETWEEN_NAMES.fullmatch(cell.text):
                if has_begun or credit.rest:
                    return
            elif cell not in self._note_cells or _ends_address(cell):
                return
            elif _may_be_address(cell):
                has_begun = True
                yield cell
            last = cell


def _may_be_address(cell: Line) -> bool:
    """As opposed to an e-mail address, a report's number or a remark on the version."""
    if names_institution(cell.text):
        return True
    is_code = " " not in cell.text and re.search(r"[A-Z]-?\d\d+-\w", cell.text)
    return not (is_code or has_address(cell.text) or terms("about_version").occur_in(cell.text))


def _ends_address(cell: Line) -> bool:
    is_label = terms("abstract", "other_people").start(cell.text) and not names_institution(
        cell.text
    )
    is_heading = cell.font.bold and is_first_heading(cell) and not names_institution(cell.text)
    return is_label or is_heading or _DATE_LINE.match(cell.text) is not None
