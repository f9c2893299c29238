"""Giving authors their affiliations: by mark, by position, or by being named in a note."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from extractor.papers.emails import find_addresses, has_address, remove_addresses
from extractor.papers.header.addresses import address_in, bare_address, is_aside, names_institution
from extractor.papers.header.authors import Credit
from extractor.papers.header.notes import Note, split_notes, text_of
from extractor.papers.header.people import is_east_asian
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title_page import is_thesis_page
from extractor.papers.layout import Line
from extractor.papers.paper import Author
from extractor.papers.vocabulary import Terms, squeezed, terms

_DATE_LINE = re.compile(r"\W*(?:Dated|Received)|\D{0,12}\d{0,2}\W{0,2}\D{0,12}(?:19|20)\d\d\W*$")
_NEXT_NAME = re.compile(r"[.;,] (?:and )?(?:[^\W\d_a-z][\w-]*\.?[ -]?){0,2}$")
_BRACKET = re.compile(r" ?\(([^()]+)\)")
_NAME_REACH = 250


class _Subject(NamedTuple):
    credit: Credit
    author: Author


class Affiliations:
    """`notes` are from the title page; `far_notes` from the next pages and the paper's end."""

    def __init__(
        self,
        sheet: Sheet,
        authors: list[tuple[Credit, Author]],
        notes: list[Note],
        far_notes: list[Note],
    ) -> None:
        self._sheet = sheet
        self._subjects = [_Subject(*pair) for pair in authors]
        self._notes = notes
        self._far_notes = far_notes
        self._note_cells = {cell for note in notes for cell in note.cells}
        self._byline_cells = {cell for credit, _ in authors for cell in credit.cells}
        self._has_marks = any(credit.person.marks for credit, _ in authors)
        self._any_name = Terms([_key(author) for _, author in authors])

    def assign(self) -> float:
        """Use the most reliable method that finds any, and return the least confidence."""
        methods: list[tuple[Callable[[_Subject], list[str]], float]] = [
            (self._by_mark, 0.93),
            (self._by_bare_mark, 0.8),
            (self._by_position, 0.85),
            (self._by_bracket, 0.85),
            (self._by_name, 0.8),
            (self._by_footnote, 0.8),
            (self._by_far_mark, 0.75),
            (self._by_far_email, 0.75),
            (self._shared, 0.65),
            (self._by_any_mention, 0.6),
            (self._by_closing_order, 0.5),
        ]
        least = 1.0
        for subject in self._subjects:
            for method, confidence in methods:
                if found := list(filter(None, method(subject))):
                    subject.author.affiliations = list(dict.fromkeys(found))
                    least = min(least, confidence)
                    break
        return min(least, 0.5) if self._share_the_only_one() else least

    def _share_the_only_one(self) -> bool:
        """A paper from one institute may print it only with the corresponding author."""
        known = {author.affiliations[0] for _, author in self._subjects if author.affiliations}
        lacking = [
            author
            for credit, author in self._subjects
            if not author.affiliations and not any(map(str.isalnum, credit.person.marks))
        ]
        if len(known) != 1:
            return False
        for author in lacking:
            author.affiliations = list(known)
        return bool(lacking)

    def _marked(self, subject: _Subject, notes: list[Note]) -> list[Note]:
        printed = {mark for note in notes for mark in note.marks}
        # Among fewer than ten addresses, "12" is 1 and 2 without their comma.
        may_split = "9" not in printed
        marks = [
            part
            for mark in subject.credit.person.marks
            for part in (mark if may_split and mark.isdecimal() and mark not in printed else [mark])
        ]
        return [note for mark in marks for note in notes if mark in note.marks]

    def _by_mark(self, subject: _Subject) -> list[str]:
        return [
            address_in(note.text)
            for note in self._marked(subject, self._notes)
            if not is_aside(note.text) and not self._is_about_people(note)
        ]

    def _by_bare_mark(self, subject: _Subject) -> list[str]:
        """Under the byline or among addresses, a marked note is one whatever it is called."""
        return [
            bare_address(note.text)
            for note in self._marked(subject, self._notes)
            if not is_aside(note.text)
            and not self._is_about_people(note)
            and self._stands_like_address(note)
        ]

    def _stands_like_address(self, note: Note) -> bool:
        # A number that is not raised may be a heading's.
        has_raised_mark = any(word.raised for cell in note.cells for word in cell.words)
        is_among_addresses = any(names_institution(cell.text) for cell in note.cells)
        return is_among_addresses or (has_raised_mark and not self._is_footnote(note))

    def _is_footnote(self, note: Note) -> bool:
        return note.cells[0].baseline > 0.6 * self._sheet.page.height

    def _is_about_people(self, note: Note) -> bool:
        """A starred footnote is an addition, or goes through the authors by name."""
        is_starred = not note.marks[0].isalnum() and self._is_footnote(note)
        return is_starred or self._any_name.start(note.text)

    def _by_footnote(self, subject: _Subject) -> list[str]:
        notes = self._marked(subject, self._notes)
        return [
            address_in(note.text)
            for note in notes
            if not terms("thanks", "remark").start(note.text) or has_address(note.text)
        ]

    def _by_far_mark(self, subject: _Subject) -> list[str]:
        notes = self._marked(subject, self._far_notes)
        return [address_in(note.text) for note in notes if _is_plain_address(note)]

    def _by_position(self, subject: _Subject) -> list[str]:
        """What follows the name in its line, and the address under it."""
        credit = subject.credit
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
        # One short line right under a name is a company, whatever it is called.
        is_tag = len(cells) == 1 and len(note.text) < 30 and cells[0].drop_from(last) < 1.6
        is_company = is_tag and roles_of(note.text).note < 0.4
        return [address_in(note.text, trusted=True) or note.text * is_company]

    def _address_cells(self, credit: Credit) -> Iterator[Line]:
        """Names that stand under each other share the address under the last."""
        last, has_begun = credit.cells[-1], False
        for cell in self._sheet.under(last):
            if cell.drop_from(last) > (2.3 if has_begun else 5):
                return
            if cell in self._byline_cells or cell.text == "and":
                if has_begun or credit.rest:
                    return
            elif cell not in self._note_cells or _ends_address(cell):
                return
            elif not has_address(cell.text) or names_institution(cell.text):
                has_begun = True
                yield cell
            last = cell

    def _by_bracket(self, subject: _Subject) -> list[str]:
        """Medical journals put the authors after the address: "… (A.Q., B.C.); … (Dr Lind)"."""
        found = []
        for note in self._notes + self._far_notes:
            for part in note.text.split(";"):
                if is_aside(part):
                    break
                if any(
                    _lists(bracket[1], subject.author)
                    and names_institution(part[: bracket.start()])
                    for bracket in _BRACKET.finditer(part)
                    if not has_address(part[: bracket.end()])
                ):
                    found.append(address_in(_BRACKET.sub("", part)))
        return found

    def _by_name(self, subject: _Subject) -> list[str]:
        notes = [note for note in self._notes if not note.text.lower().startswith("correspond")]
        return self._after_mention(subject.author, notes)

    def _by_any_mention(self, subject: _Subject) -> list[str]:
        return self._after_mention(subject.author, self._notes + self._far_notes)

    def _after_mention(self, author: Author, notes: list[Note]) -> list[str]:
        """The address that follows the author's name most closely, up to the next name."""
        name = Terms([_key(author)])
        found: list[tuple[int, str]] = []
        for note in notes:
            blanked = remove_addresses(note.text)
            for mention in name.found_in(blanked):
                after = blanked[mention.end() :]
                institutions = terms("institution").found_in(after[:_NAME_REACH])
                if not institutions or terms("thanks").occur_in(after[: institutions[0].start()]):
                    continue
                start = institutions[0].start()
                ends = [m.start() for m in self._any_name.found_in(after) if m.start() > start]
                text = note.text[mention.end() :][: ends[0] if ends else None]
                if address := address_in(_NEXT_NAME.sub("", text) if ends else text):
                    found.append((start, address))
        return [min(found, key=lambda pair: pair[0])[1]] if found else []

    def _by_far_email(self, subject: _Subject) -> list[str]:
        """At the end of a paper, each address is followed by its author's e-mail address."""
        for index, note in enumerate(self._far_notes):
            addresses = find_addresses(note.text)
            for own in (address for address in addresses if address.email == subject.author.email):
                starts = [0, *(other.end for other in addresses if other.end <= own.start)]
                texts = [note.text[start : own.start] for start in reversed(starts)]
                texts += [
                    n.text for n in self._far_notes[index - 1 : index] if _is_plain_address(n)
                ]
                named = self._after_mention(subject.author, [note])
                return named or [address_in(text) for text in texts if names_institution(text)][:1]
        return []

    def _shared(self, subject: _Subject) -> list[str]:
        """An address without a mark, the likeliest and nearest to the name."""

        def rank(note: Note) -> tuple[bool, bool, float]:
            distance = abs(note.cells[0].baseline - subject.credit.cells[-1].baseline)
            return (
                "univer" not in note.text.lower(),
                roles_of(note.text).affiliation < 0.5,
                distance,
            )

        notes = [
            note
            for note in self._notes
            if not (note.marks and self._is_taken(note)) and not is_aside(note.text)
        ]
        addresses = (
            address_in(note.text)
            for note in sorted(notes, key=rank)
            if names_institution(note.text)
        )
        others = terms("masthead", "publisher", "other_people")
        return [text for text in addresses if text and not others.occur_in(text)][:1]

    def _is_taken(self, note: Note) -> bool:
        """Whether a marked note belongs to some authors only."""
        return any(set(note.marks) & set(credit.person.marks) for credit, _ in self._subjects)

    def _by_closing_order(self, subject: _Subject) -> list[str]:
        found = [address_in(note.text) for note in self._far_notes if _is_plain_address(note)]
        if len(found) == len(self._subjects):
            return [found[self._subjects.index(subject)]]
        return found[:1] if len(found) == 1 or len(self._subjects) == 1 else []


def _key(author: Author) -> str:
    return author.family + author.given if is_east_asian(author.family) else author.family


def _lists(text: str, author: Author) -> bool:
    """Whether a list of people names the author, by family name or by dotted initials."""
    words = re.split(r"[\s.-]+", f"{author.given} {author.family}")
    initials = squeezed("".join(word[:1] for word in words))
    items = re.split(r", ?| and ", text)
    return any(
        item.endswith(author.family) or ("." in item and squeezed(item) == initials)
        for item in items
    )


def _ends_address(cell: Line) -> bool:
    is_label = terms("abstract", "other_people").start(cell.text) and not names_institution(
        cell.text
    )
    return is_label or _DATE_LINE.match(cell.text) is not None


def _is_plain_address(note: Note) -> bool:
    text = remove_addresses(note.text)
    return roles_of(text).affiliation > 0.8 and names_institution(text) and not is_aside(text)
