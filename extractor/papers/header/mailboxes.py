"""Giving authors their e-mail addresses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from citation_styles.text.folding import fold
from extractor.papers.cue_phrases import squeezed, terms
from extractor.papers.emails import find_addresses
from extractor.papers.header.authors import Credit
from extractor.papers.header.notes import Note
from extractor.papers.paper import Author

_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# "firstname.lastname@x" stands for an address for each author.
_PATTERN = re.compile(
    r"(?i:(?:first|given|vor|pre|fore)?(?:name|nom)|first)([._-])(?i:(?:last|sur|family|nach)?(?:name|nom)|last)"
)
_MIN_SCORE = 0.5


class _Mailbox(NamedTuple):
    email: str
    note: Note
    before: str
    after: str
    is_near: bool


def assign_emails(
    authors: list[Author], credited: list[Credit], notes: list[Note], far_notes: list[Note]
) -> float:
    """Fill in `email`, and return the confidence of the least certain one."""
    mailboxes = [
        *_mailboxes(notes, authors, is_near=True),
        *_mailboxes(far_notes, authors, is_near=False),
    ]
    near = list(dict.fromkeys(box.email for box in mailboxes if box.is_near))
    scored = []
    for index, (author, credit) in enumerate(zip(authors, credited, strict=True)):
        for box in mailboxes:
            score = _likeness(box.email, author) + _context_score(box, author, authors)
            if box.is_near:
                score += _layout_score(box, credit, credited)
                score += 0.5 * (len(near) == len(authors) and near[index] == box.email)
            scored.append((score - 0.15 * (not box.is_near), index, box.email))
    taken: dict[str, float] = {}
    for score, index, email in sorted(scored, key=lambda entry: -entry[0]):
        if score >= _MIN_SCORE and not authors[index].email and email.lower() not in taken:
            authors[index].email = email
            taken[email.lower()] = score
    left = [email for email in near if email.lower() not in taken]
    unserved = [author for author in authors if not author.email]
    if taken and len(left) == len(unserved) == 1 and len(near) == len(authors):
        unserved[0].email, taken[left[0]] = left[0], _MIN_SCORE
    return min(0.55 + 0.35 * min(taken.values(), default=0.0), 0.98)


def _mailboxes(notes: list[Note], authors: list[Author], *, is_near: bool) -> Iterator[_Mailbox]:
    for note in notes:
        addresses = find_addresses(note.text)
        for address in addresses:
            start = max((a.end for a in addresses if a.end <= address.start), default=0)
            before, after = note.text[start : address.start], note.text[address.end :]
            local, _, domain = address.email.partition("@")
            if pattern := _PATTERN.fullmatch(local):
                for author in authors:
                    spelled = f"{squeezed(author.first)}{pattern[1]}{squeezed(author.family)}"
                    yield _Mailbox(f"{spelled}@{domain}", note, "", "", is_near)
            elif not terms("role_mailbox").occur_in(local):
                yield _Mailbox(address.email, note, before, after, is_near)


def _likeness(email: str, author: Author) -> float:
    """How well the part before the @ fits the name, from 0 to about 1.3."""
    local = re.sub(r"[^a-z]", "", fold(email.partition("@")[0]))
    name = f"{author.given}|{author.family}".lower()
    return max(
        _likeness_of_spelling(local, *spelling.split("|")[:2])
        for spelling in (name, name.translate(_TRANSCRIBED))
    )


def _likeness_of_spelling(local: str, given: str, family: str) -> float:
    givens, families = fold(given).split(), fold(family).split()
    if not local or not families:
        return 0.0
    given, family = "".join(givens), "".join(families)
    orders = (given + family, family + given)
    covered = max(LCSseq.similarity(local, order) for order in orders) / len(local)
    if any(word in local for word in (*families, family) if len(word) > 3):
        return 0.8 + 0.5 * covered
    if any(word in local for word in (*givens, given, family[:4]) if len(word) > 3):
        return 0.4 + 0.5 * covered
    initials = "".join(word[0] for word in givens)
    # The byline may lack the middle initial.
    if re.fullmatch(f"{initials}{family[0]}|{given[:1]}.?{family[0]}|{family[0]}{initials}", local):
        return 0.7
    if local[0] not in (given[:1], family[0]):
        return 0.0
    if covered == 1:
        return 0.85 if family in local else 0.55
    is_clipped = covered > 0.75 and local[:3] in (given[:3], family[:3])
    return 0.5 if is_clipped else 0.3 * covered


def _context_score(box: _Mailbox, author: Author, authors: list[Author]) -> float:
    """ "a@x (A. Quill)", or "Correspondence to Ada Quill, a@x"."""
    if named := re.match(r" ?\(([^()@]{2,50})\)", box.after):
        initials = "".join(word[0] for word in fold(f"{author.given} {author.family}").split())
        if _position(author, named[1]) >= 0 or squeezed(named[1]) == initials:
            return 1.2 + 0.1 * (squeezed(named[1])[0] == initials[0])
    before = re.sub(r"^ ?\([^()]*\)", "", box.before)
    positions = [_position(other, before) for other in authors]
    mine = _position(author, before)
    return (0.7 if sum(p >= 0 for p in positions) == 1 else 0.3) * (
        mine >= 0 and mine == max(positions)
    )


def _position(author: Author, text: str) -> int:
    if not author.family.isascii() and len(author.family) < 3:
        return squeezed(text).rfind(squeezed(author.family + author.given))
    return f" {fold(text)} ".rfind(f" {fold(author.family)} ")


def _layout_score(box: _Mailbox, credit: Credit, credited: list[Credit]) -> float:
    marks = set(box.note.marks)
    if marks & set(credit.person.marks):
        return 0.6 if sum(bool(marks & set(c.person.marks)) for c in credited) == 1 else 0.2
    starred = [c for c in credited if any(not mark.isalnum() for mark in c.person.marks)]
    if starred == [credit] and terms("correspondence").occur_in(box.note.text):
        return 0.45
    local = box.email.partition("@")[0]
    cell = next((cell for cell in box.note.cells if local in cell.text), box.note.cells[0])
    over = [
        c for c in credited if c.cells[-1].overlaps(cell) and -1 < cell.drop_from(c.cells[-1]) < 9
    ]
    lowest = max((c.cells[-1].baseline for c in over), default=0.0)
    nearest = [c for c in over if c.cells[-1].baseline > lowest - 2]
    return 0.5 if nearest == [credit] and len(find_addresses(cell.text)) < 2 else 0.0
