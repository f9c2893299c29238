"""Giving authors their affiliations: by mark, by position, or by being named in a note."""

import re
from collections.abc import Callable
from typing import NamedTuple

from extractor.papers.cue_phrases import squeezed, terms
from extractor.papers.emails import find_addresses, has_address, remove_addresses
from extractor.papers.header.address_blocks import BETWEEN_NAMES, AddressBlocks
from extractor.papers.header.addresses import (
    acronym_address,
    address_in,
    bare_address,
    is_aside,
    names_institution,
)
from extractor.papers.header.authors import Credit
from extractor.papers.header.mentions import Mentions, initials_of
from extractor.papers.header.notes import Note
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.thesis_institution import granting_institution
from extractor.papers.header.title_page import is_thesis_page
from extractor.papers.paper import Author

_BRACKET = re.compile(r" ?\(([^()]+)\)")
_RESPECTIVELY = re.compile(r"(.+?),? respectively\b")
_MID_SENTENCE = re.compile(r"[a-z]{2,} ")


class _Subject(NamedTuple):
    credit: Credit
    author: Author
    position: int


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
        self._subjects = [_Subject(*pair, position) for position, pair in enumerate(authors)]
        self._notes = notes
        self._far_notes = far_notes
        self._note_cells = {cell for note in notes for cell in note.cells}
        self._byline_cells = {cell for credit, _ in authors for cell in credit.cells}
        self._blocks = AddressBlocks(sheet, [credit for credit, _ in authors], self._note_cells)
        self._mentions = Mentions([author for _, author in authors])

    def assign(self) -> float:
        """Use the most reliable method that finds any, and return the least confidence."""
        methods: list[tuple[Callable[[_Subject], list[str]], float]] = [
            (self._by_mark, 0.93),
            (self._by_bare_mark, 0.8),
            (self._of_thesis, 0.8),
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
        least = min(least, 0.5) if self._share_the_only_one() else least
        for subject in self._subjects:
            own = subject.author.affiliations
            own += [text for text in self._second_addresses(subject) if text and text not in own]
        return least

    def _second_addresses(self, subject: _Subject) -> list[str]:
        notes = self._marked(subject, self._notes)
        return [
            address_in(note.text) for note in notes if terms("further_address").start(note.text)
        ]

    def _share_the_only_one(self) -> bool:
        """A paper from one institute may print it only with the corresponding author."""
        known = {author.affiliations[0] for _, author, _ in self._subjects if author.affiliations}
        lacking = [
            author
            for credit, author, _ in self._subjects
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
            if self._is_main_address(note)
        ]

    def _by_bare_mark(self, subject: _Subject) -> list[str]:
        """Under the byline or among addresses, a marked note is one whatever it is called."""
        return [
            bare_address(note.text)
            for note in self._marked(subject, self._notes)
            if self._is_main_address(note) and self._stands_like_address(note)
        ]

    def _is_main_address(self, note: Note) -> bool:
        is_other = terms("other_address", "further_address").start(note.text)
        # Numbered footnotes say many things.
        is_other |= self._is_footnote(note) and not (
            "," in note.text or names_institution(note.text)
        )
        return not (is_other or is_aside(note.text) or self._is_about_people(note))

    def _stands_like_address(self, note: Note) -> bool:
        # A number that is not raised may be a heading's.
        has_raised_mark = any(word.raised for cell in note.cells for word in cell.words)
        is_among_addresses = any(names_institution(cell.text) for cell in note.cells)
        is_under_names = self._sheet.above(note.cells[0]) in self._byline_cells
        return (
            is_among_addresses
            or is_under_names
            or (has_raised_mark and not self._is_footnote(note))
        )

    def _is_footnote(self, note: Note) -> bool:
        return note.cells[0].baseline > 0.6 * self._sheet.page.height

    def _is_about_people(self, note: Note) -> bool:
        """A starred footnote is an addition, or goes through the authors by name."""
        is_starred = not note.marks[0].isalnum() and self._is_footnote(note)
        return is_starred or self._mentions.open(note.text)

    def _by_footnote(self, subject: _Subject) -> list[str]:
        notes = self._marked(subject, self._notes) or [
            note for note in self._notes if note.marks and _RESPECTIVELY.match(note.text)
        ]
        return [
            self._own_part(address_in(note.text) or acronym_address(note.text), subject)
            for note in notes
            if not terms("thanks", "remark", "further_address").start(note.text)
            or has_address(note.text)
        ]

    def _own_part(self, address: str, subject: _Subject) -> str:
        """Of "Wexcombe University and Harnsted College, respectively"."""
        found = _RESPECTIVELY.match(address)
        for separator in (r"; (?:and )?", r",? and ", r",? and |, ") if found else ():
            if found and len(parts := re.split(separator, found[1])) == len(self._subjects):
                return str(parts[subject.position])
        return address

    def _by_far_mark(self, subject: _Subject) -> list[str]:
        notes = self._marked(subject, self._far_notes)
        return [address_in(note.text) for note in notes if _is_plain_address(note)]

    def _of_thesis(self, _: _Subject) -> list[str]:
        if len(self._subjects) > 2 or not is_thesis_page(self._sheet):
            return []
        return [granting_institution(self._sheet, self._note_cells)]

    def _by_position(self, subject: _Subject) -> list[str]:
        return self._blocks.of(subject.credit)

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
        return self._mentions.address_of(subject.position, notes)

    def _by_any_mention(self, subject: _Subject) -> list[str]:
        return self._mentions.address_of(subject.position, self._notes + self._far_notes)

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
                named = self._mentions.address_of(subject.position, [note])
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
            if not (note.marks and self._is_taken(note))
            and not (is_aside(note.text) or terms("keywords").occur_in(note.text[:80]))
        ]
        addresses = (
            address_in(note.text)
            for note in sorted(notes, key=rank)
            if names_institution(note.text)
        )
        addresses = (text for text in addresses if not BETWEEN_NAMES.fullmatch(f"({text})"))
        others = terms("masthead", "publisher", "other_people", "about_version")
        named = (text for text in addresses if text and not _MID_SENTENCE.match(text))
        return [text for text in named if not others.occur_in(text)][:1]

    def _is_taken(self, note: Note) -> bool:
        """Whether a marked note belongs to some authors only."""
        return any(set(note.marks) & set(credit.person.marks) for credit, _, _ in self._subjects)

    def _by_closing_order(self, subject: _Subject) -> list[str]:
        found = [address_in(note.text) for note in self._far_notes if _is_plain_address(note)]
        if len(found) == len(self._subjects):
            return [found[subject.position]]
        return found[:1] if len(found) == 1 or len(self._subjects) == 1 else []


def _lists(text: str, author: Author) -> bool:
    """Whether a list of people names the author, by family name or by dotted initials."""
    initials = initials_of(author)
    items = re.split(r", ?| and ", text)
    return any(
        item.endswith(author.family) or ("." in item and squeezed(item) == initials)
        for item in items
    )


def _is_plain_address(note: Note) -> bool:
    text = remove_addresses(note.text)
    if terms("keywords").occur_in(text[:80]):
        return False
    return roles_of(text).affiliation > 0.8 and names_institution(text) and not is_aside(text)
