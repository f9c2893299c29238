"""What a page's markup does to an entry, whatever its style: roles, right and wrong."""

from random import Random

from citation_styles.parser.labels import Label
from training.citations.examples import LINE_BREAK, Piece

_ROLES = {
    Label.TITLE: "title",
    Label.AUTHORS: "authors",
    Label.JOURNAL: "venue",
    Label.BOOKTITLE: "venue",
}


def with_markup_habits(pieces: list[Piece], random: Random) -> list[Piece]:
    if random.random() < 0.25:
        pieces = _with_roles(pieces, random)
    if random.random() < 0.06:
        kind = random.choice(("link", "bold", "italic", "title"))
        pieces = [_with(piece, kind) for piece in pieces]
    if random.random() < 0.03:
        # A line that was wrapped by hand.
        index = random.randrange(len(pieces))
        wrapped = LINE_BREAK.join(pieces[index].text.rsplit(" ", random.randint(1, 3))[:2])
        if len(wrapped) == len(pieces[index].text):
            pieces = [*pieces[:index], pieces[index]._replace(text=wrapped), *pieces[index + 1 :]]
    return pieces


def _with_roles(pieces: list[Piece], random: Random) -> list[Piece]:
    """A role is given to a field alone, or from there to the end of its line."""
    roles = {
        label: "title" if random.random() < 0.06 else role
        for label, role in _ROLES.items()
        if random.random() < (0.9 if label is Label.TITLE else 0.5)
    }
    to_line_end = random.random() < 0.5 and any(LINE_BREAK in piece.text for piece in pieces)
    result, role = [], ""
    for piece in pieces:
        if piece.label in _ROLES or not to_line_end:
            role = roles.get(piece.label, "")
        result.append(_with(piece, role) if role else piece)
        if LINE_BREAK in piece.text:
            role = ""
    return result


def _with(piece: Piece, kind: str) -> Piece:
    return piece._replace(emphasis=(*piece.emphasis, kind))
