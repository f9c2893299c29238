"""Giving authors their affiliations: by mark, by position, or by being named in a note."""

import re
from collections.abc import Callable

from citation_styles.folding import fold
from extractor.papers.emails import find_addresses, has_address
from extractor.papers.header.authors import Credit
from extractor.papers.header.marks import unmarked
from extractor.papers.header.notes import Note, split_notes, text_of
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.layout import Line
from extractor.papers.paper import Author
from extractor.papers.vocabulary import HAN_OR_KANA, Terms, terms

_PIECE = re.compile(r"[^,;]+?(?:[,;]|(?<=[a-z]{4})\. |$)")
_LEAD_IN = re.compile(
    r"^.*?(?:\b(?:is|are|was|were)\b.*?\b(?:with|at|in)|:|\(\W?\)|\bfrom) (?:the )?(?=[^a-z])"
)
_LINK = re.compile(r"https?://|www\.|[+]\d\d")
_EDGES = re.compile(r"^(?:[\s,;:.)\]–—-]|and )+|(?:[\s,;:.(\[<–—-]| and)+$")
_DATE_LINE = re.compile(r"^\W*(?:Dated|Received)|^\D{0,12}\d{0,2}\W{0,2}\D{0,12}(?:19|20)\d\d\W*$")
_MAX_LENGTH = 400


class Affiliations:
    """`notes` are from the title page; `far_notes` from the next pages and the paper's end."""

    def __init__(
        self, sheet: Sheet, credits: list[Credit], notes: list[Note], far_notes: list[Note]
    ) -> None:
        self._sheet = sheet
        self._credits = credits
        self._notes = notes
        self._far_notes = far_notes
        self._note_cells = {cell for note in notes for cell in note.cells}
        self._byline_cells = {cell for credit in credits for cell in credit.cells}

    def of(self, credit: Credit, author: Author) -> tuple[list[str], float]:
        """The affiliations by the most reliable method that finds any, and its confidence."""
        methods: list[tuple[Callable[[], list[str]], float]] = [
            (lambda: self._by_mark(credit, strict=True), 0.93),
            (lambda: self._by_position(credit), 0.85),
            (lambda: self._by_name(author, self._notes, strict=True), 0.75),
            (lambda: self._by_mark(credit, strict=False), 0.75),
            (lambda: self._by_far_mark(credit), 0.75),
            (self._shared, 0.65),
            (lambda: self._by_name(author, self._notes + self._far_notes, strict=False), 0.65),
            (self._closing_address, 0.5),
        ]
        for method, confidence in methods:
            if found := [text for text in method() if text]:
                return list(dict.fromkeys(found)), confidence
        return [], 0.0

    def _by_mark(self, credit: Credit, *, strict: bool) -> list[str]:
        marks = credit.person.marks
        notes = [note for mark in marks for note in self._notes if mark in note.marks]
        return [
            affiliation_in(note.text)
            for note in notes
            if not terms("remark").start(note.text)
            and not (
                strict
                and (
                    _is_aside(note.text)
                    or (
                        _stands_in_foot(note, self._sheet)
                        and note.marks[0] in "*†‡"
                        and self._by_position(credit)
                    )
                )
            )
        ]

    def _by_far_mark(self, credit: Credit) -> list[str]:
        notes = [n for mark in credit.person.marks for n in self._far_notes if mark in n.marks]
        return [
            affiliation_in(note.text)
            for note in notes
            if roles_of(note.text).affiliation > 0.8 and not _is_aside(note.text)
        ]

    def _by_position(self, credit: Credit) -> list[str]:
        """What follows the name in its line, and the address under it."""
        cells: list[Line] = []
        last = credit.cells[-1]
        for cell in self._sheet.under(last):
            if cell.drop_from(last) > (2.3 if cells else 4.5):
                break
            if cell in self._byline_cells or cell.text == "and":
                if cells or credit.rest:
                    break
            elif (
                cell not in self._note_cells
                or _DATE_LINE.search(cell.text)
                or terms("other_people", "abstract").start(cell.text)
            ):
                break
            elif not has_address(cell.text) or terms("institution").occur_in(
                cell.text.partition("@")[0].rpartition(" ")[0]
            ):
                cells.append(cell)
            last = cell
        beside = [
            c
            for c in self._sheet.beside(credit.cells[-1])
            if c in self._note_cells
            and 0 < c.left - credit.cells[-1].right < 4 * c.size
            and terms("institution").occur_in(c.text)
        ]
        texts = [credit.rest, *(c.text for c in beside[:1]), text_of(cells) if cells else ""]
        notes = list(split_notes(", ".join(filter(None, texts)), cells))
        has_marks = any(other.person.marks for other in self._credits)
        if not notes or (notes[0].marks and has_marks):
            return []
        text = notes[0].text
        is_short_line = (
            len(cells) == 1
            and len(text) < 30
            and roles_of(text).note < 0.4
            and cells[0].drop_from(credit.cells[-1]) < 1.6
        )
        return [affiliation_in(text, trusted=True) or (text if is_short_line else "")]

    def _by_name(self, author: Author, notes: list[Note], *, strict: bool) -> list[str]:
        name = Terms([author.name.family + author.given * bool(HAN_OR_KANA.match(author.family))])
        others = Terms(
            [c.person.name.family for c in self._credits if c.person.name.family != author.family]
            or ["∅∅"]
        )
        found = []
        for note in notes:
            if strict and terms("correspondence").start(note.text):
                continue
            if mentions := name.found_in(
                note.text.partition("@")[0].rpartition(" ")[0] if "@" in note.text else note.text
            ):
                text = note.text[mentions[0].end() :]
                if places := terms("institution").found_in(text[:250]):
                    ends = [m.start() for m in others.found_in(text) if m.start() > places[0].end()]
                    text = (
                        re.sub(r"[.;] [^.;]*(?:\b\w\. ?)*$", "", text[: ends[0]]) if ends else text
                    )
                    found.append(affiliation_in(text))
            elif not strict and author.email and author.email in note.text:
                found.append(affiliation_in(note.text))
        return [text for text in found if text][:1]

    def _shared(self) -> list[str]:
        """An address without a mark, the nearest to the names."""
        byline = self._credits[-1].cells[-1]
        notes = [
            note
            for note in self._notes
            if (not note.marks or not any(c.person.marks for c in self._credits))
            and not _is_aside(note.text)
            and terms("institution").occur_in(note.text)
            and not terms("masthead", "publisher", "other_people").occur_in(
                note.text.partition("http")[0].partition("www")[0]
            )
        ]
        notes.sort(
            key=lambda note: (
                roles_of(note.text).affiliation < 0.5,
                not re.search("(?i)univer", note.text),
                abs(note.cells[0].baseline - byline.baseline),
            )
        )
        return [text for note in notes if (text := affiliation_in(note.text))][:1]

    def _closing_address(self) -> list[str]:
        found = [
            affiliation_in(note.text)
            for note in self._far_notes
            if roles_of(note.text).affiliation > 0.8
            and terms("institution").occur_in(note.text)
            and not _is_aside(note.text)
        ]
        return found[:1] if len(found) == 1 or len(self._credits) == 1 else []


def affiliation_in(text: str, *, trusted: bool = False) -> str:
    """The part of a note that names an institution and its address, or "".

    In a `trusted` place, such as under a name, the first words need not look like one.
    """
    text = unmarked(text)
    pieces = list(_PIECE.finditer(text[: 2 * _MAX_LENGTH]))
    likely = [piece for piece in pieces if _is_place(piece[0])]
    if not likely:
        return ""
    start = likely[0].start()
    if not trusted and (named := [p for p in likely if terms("institution").occur_in(p[0])]):
        before = [
            p
            for p in likely
            if p.end() == named[0].start() and p[0].count(" ") > 2 and "." not in p[0]
        ]
        start = (before or named)[0].start()
    if (
        (trusted or start < 60)
        and not _is_aside(text[:start])
        and not has_address(text[:start])
        and (trusted or (roles_of(text[:start]).author < 0.3 and text[:1].isupper()))
    ):
        start = 0
    text = text[start:]
    first_place = next(iter(terms("institution").found_in(text)), None)
    head = text[: first_place.end()] if first_place else ""
    if lead_in := _LEAD_IN.match(head):
        text = text[lead_in.end() :]
    ends = [address.start for address in find_addresses(text)]
    ends += [
        m.start()
        for m in terms("correspondence", "remark").found_in(text)
        if not text[m.start() :].startswith("Tel Aviv")
        and (text[m.start()].isupper() or "mail" in m[0])
    ]
    ends += [m.start() for m in _LINK.finditer(text)]
    text = _EDGES.sub("", text[: min([end for end in ends if end > 3] + [_MAX_LENGTH])])
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text.removeprefix("(")


def _is_place(piece: str) -> bool:
    if has_address(piece):
        piece = piece.partition("@")[0].rpartition(" ")[0]
    if terms("remark").occur_in(piece) or not fold(piece):
        return False
    roles = roles_of(piece.strip(" ,;."))
    return roles.affiliation > 0.6 or (
        terms("institution").occur_in(piece)
        and (roles.prose + roles.title < 0.9 or "niversi" in piece or not piece.isascii())
    )


def _is_aside(text: str) -> bool:
    return (
        terms("correspondence", "remark").start(text)
        or terms("remark").occur_in(text[:60])
        or "correspond" in text[:40].lower()
    )


def _stands_in_foot(note: Note, sheet: Sheet) -> bool:
    return note.cells[0].baseline > 0.7 * sheet.page.height
