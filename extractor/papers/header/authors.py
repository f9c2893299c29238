"""The authors of a title page: the likeliest byline, and all that are set like it."""

import re
from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple

from extractor.papers.cue_phrases import HAN_OR_KANA, squeezed, terms
from extractor.papers.emails import find_addresses, has_address
from extractor.papers.header.byline_cells import Candidate, candidates_in
from extractor.papers.header.byline_order import in_order
from extractor.papers.header.bylines import read_byline
from extractor.papers.header.labels import is_first_heading
from extractor.papers.header.marks import unmarked
from extractor.papers.header.people import Person
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet, is_prose
from extractor.papers.header.title import Title
from extractor.papers.layout import Line, same_size

_PROFESSOR = re.compile(r"\b(?:[Pp]rof|Dr|PD|[Dd]ott)\b|\bProfessor")
_MIN_SCORE = 0.9
# In multiples of the type size.
_MAX_DISTANCE = 16


@dataclass(slots=True)
class Credit:
    """One author as printed: the cells of the byline, and what follows the names in them."""

    person: Person
    cells: list[Line]
    rest: str


class Credited(NamedTuple):
    authors: list[Credit]
    confidence: float


def find_authors(sheet: Sheet, title: Title, prose: Set[Line], *, is_thesis: bool) -> Credited:
    """`prose` are the cells of running text."""
    if is_thesis:
        # "A thesis submitted by Ada Quill" reads like running text.
        prose = {cell for cell in prose if not read_byline(cell.text).labelled}
    cells = [cell for cell in sheet.cells if cell not in prose and cell not in title.cells]
    candidates = list(candidates_in(sheet, cells, title.cells))

    def score(candidate: Candidate) -> float:
        is_examiner = is_thesis and _PROFESSOR.search(candidate.first.text)
        position = _position_score(candidate.first, sheet, title, prose)
        return _wording_score(candidate, sheet) + position - 1.5 * bool(is_examiner)

    best = max(candidates, key=score, default=None)
    if best is None or score(best) < _MIN_SCORE:
        return Credited([], 0.0)
    chosen = [best]
    for candidate in sorted(candidates, key=lambda c: abs(c.first.baseline - best.first.baseline)):
        # A thesis seldom has a second author, and then next to the first.
        is_possible = not is_thesis or _is_listed_with(candidate, chosen[-1], sheet)
        if candidate is not best and is_possible and _belongs(candidate, chosen, sheet, prose):
            chosen.append(candidate)
    authors: dict[tuple[str, ...], Credit] = {}
    for cells, byline in in_order(chosen, sheet):
        for person in byline.people:
            key = (squeezed(person.printed), *person.marks)
            authors.setdefault(key, Credit(person, cells, person.address or byline.rest))
    likelihood = min(candidate.byline.likelihood for candidate in chosen)
    return Credited(list(authors.values()), min(0.97, 0.3 + 0.12 * score(best) + 0.3 * likelihood))


def _wording_score(candidate: Candidate, sheet: Sheet) -> float:
    byline = candidate.byline
    score = 2.6 * byline.likelihood + 0.5 * (len(byline.people) > 1)
    score += 0.5 * any(person.marks for person in byline.people)
    score += 0.6 * _has_mailbox(candidate, sheet) - 1.0 * is_first_heading(candidate.first)
    score += 1.5 * (byline.labelled or _has_label(candidate.first, sheet))
    if byline.rest:
        score -= 0.3 if _rest_is_address(candidate) or len(byline.people) > 2 else 1.3
    under = sheet.below(candidate.cells[-1])
    if under and (roles_of(under.unraised_text).affiliation > 0.5 or "@" in under.text):
        score += 0.4
    return score


def _position_score(cell: Line, sheet: Sheet, title: Title, prose: Set[Line]) -> float:
    top, bottom = title.cells[0].baseline, title.cells[-1].baseline
    between = _between(cell, bottom if cell.baseline > bottom else top, sheet)
    score = 0.5 - min(0.2 * len(between), 1.2) - 1.0 * (not prose.isdisjoint(between))
    score -= 0.5 * (cell.baseline < top - 2)
    # Names in the middle of a paragraph are cited.
    over, under = sheet.above(cell), sheet.below(cell)
    score -= 2.0 * all(
        other and other.font == cell.font and is_prose(other) and abs(cell.drop_from(other)) < 1.4
        for other in (over, under)
    )
    score -= 1.5 * (bool(HAN_OR_KANA.search(title.text)) != bool(HAN_OR_KANA.search(cell.text)))
    sizes = sorted(other.size for other in sheet.cells)
    return score + max(min(1.5 * (cell.size / sizes[len(sizes) // 2] - 1), 0.4), -0.6)


def _between(cell: Line, y: float, sheet: Sheet) -> list[Line]:
    low, high = sorted((cell.baseline, y))
    return [c for c in sheet.cells if low + 2 < c.baseline < high - 2 and c.overlaps(cell)]


def _has_label(cell: Line, sheet: Sheet) -> bool:
    labels = terms("author_label")
    if any(labels.are(other.text) for other in sheet.beside(cell) if other.right < cell.left):
        return True
    over = sheet.above(cell)
    words = over.text.split() if over else []
    ends_so = any(labels.are(" ".join(words[-count:])) for count in (1, 2))
    return ends_so and (len(words) < 4 or words[-1] in ("by", "von", "par", "por"))


def _rest_is_address(candidate: Candidate) -> bool:
    return _is_address(unmarked(candidate.byline.rest))


def _is_address(text: str) -> bool:
    return roles_of(text).affiliation > 0.5 or terms("institution").occur_in(text)


def _has_mailbox(candidate: Candidate, sheet: Sheet) -> bool:
    """Whether a name is borne out by an e-mail address on the page."""
    lines = (cell.text for cell in sheet.cells if has_address(cell.text))
    mailboxes = [
        found.email.partition("@")[0].lower() for text in lines for found in find_addresses(text)
    ]
    families = (squeezed(person.name.family) for person in candidate.byline.people)
    return any(len(family) > 3 and family in box for family in families for box in mailboxes)


def _is_listed_with(candidate: Candidate, other: Candidate, sheet: Sheet) -> bool:
    is_under = sheet.above(candidate.first) is other.cells[-1]
    higher = [cell for cell in sheet.texts if other.first.drop_from(cell) > 0.6]
    shares_label = (
        candidate.first in sheet.beside(other.first)
        and bool(higher)
        and terms("author_label").are(higher[-1].text)
        and not sheet.beside(higher[-1])
    )
    return candidate.byline.likelihood > (
        0.5 if shares_label else 0.9 if is_under else 1
    ) and not _PROFESSOR.search(candidate.first.text)


def _belongs(candidate: Candidate, chosen: list[Candidate], sheet: Sheet, prose: Set[Line]) -> bool:
    best, first, byline = chosen[0], candidate.first, candidate.byline
    if not _is_set_like(candidate, best) or (
        is_first_heading(first) and not is_first_heading(best.first)
    ):
        return False
    if best.byline.labelled and not byline.labelled and best.first.drop_from(first) > 0.6:
        return False
    if byline.rest and not best.byline.rest and not _rest_is_address(candidate):
        return len(byline.people) > 2
    nearest = min(
        (c.baseline for other in chosen for c in other.cells), key=lambda y: abs(y - first.baseline)
    )
    distance = abs(nearest - first.baseline) / first.size
    if distance < 0.5 or (distance < _MAX_DISTANCE and _has_mailbox(candidate, sheet)):
        return byline.likelihood > 0.05
    if distance > _MAX_DISTANCE or not prose.isdisjoint(_between(first, nearest, sheet)):
        return False
    taken = {cell for other in chosen for cell in other.cells}
    addresses_look_alike = any(
        cell.font == first.font and _is_address(cell.unraised_text) and cell.text[0] != "("
        for cell in sheet.cells
        if cell not in prose and cell not in taken
    )
    if sheet.below(candidate.cells[-1]) in prose and byline.likelihood < 0.7:
        return False
    if not addresses_look_alike:
        if _heads_address(candidate, sheet) and _heads_address(best, sheet):
            return byline.likelihood > 0.03
        return byline.likelihood > (
            0.2 if len(byline.people) > 1 or byline.people[0].marks else 0.35
        )
    return _stands_like_name(candidate, best, sheet, taken)


def _heads_address(candidate: Candidate, sheet: Sheet) -> bool:
    last = candidate.cells[-1]
    under = sheet.below(last)
    return bool(under and under.drop_from(last) < 2 and terms("institution").occur_in(under.text))


def _is_set_like(candidate: Candidate, best: Candidate) -> bool:
    one, other = candidate.font, best.font
    capitals = [c.byline.people[0].printed.isupper() for c in (candidate, best)]
    same_type = (one.name, one.bold, capitals[0]) == (other.name, other.bold, capitals[1])
    # Side by side, names that were formatted by hand differ by a point.
    is_beside = (
        abs(candidate.first.drop_from(best.first)) < 0.3 and abs(one.size - other.size) < 1.6
    )
    return same_type and (is_beside or same_size(one.size, other.size))


def _stands_like_name(
    candidate: Candidate, best: Candidate, sheet: Sheet, taken: Set[Line]
) -> bool:
    """Where addresses are set like names, a name opens a block or follows another name."""
    first, byline = candidate.first, candidate.byline
    over = sheet.above(first)
    under = sheet.below(candidate.cells[-1])
    # The step from the first name to its address is that within a block, however wide.
    address = sheet.below(best.cells[-1])
    step = address.drop_from(best.cells[-1]) if address and _heads_address(best, sheet) else 0
    is_attached = (
        over and first.drop_from(over) < max(1.5, 1.05 * step) and same_size(over.size, first.size)
    )
    if byline.rest and not best.byline.rest:
        is_sure = byline.likelihood > 0.8 and terms("institution").occur_in(byline.rest)
        return is_sure and not is_attached
    if not over or not is_attached or "@" in over.text or over.text == "and":
        return byline.likelihood > 0.45
    is_listed = over in taken or under in taken
    return (is_listed or _heads_address(candidate, sheet)) and byline.likelihood > 0.75
