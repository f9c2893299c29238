"""The authors of a title page: the likeliest byline, and all that is set like it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from extractor.papers.header.bylines import Byline, Person, read_byline
from extractor.papers.header.marks import CLOSE, OPEN, marked_text, unmarked
from extractor.papers.header.roles import roles_of
from extractor.papers.header.sheet import Sheet
from extractor.papers.header.title import Title
from extractor.papers.layout import Line, same_size
from extractor.papers.vocabulary import HAN_OR_KANA, squeezed, terms

_SEPARATOR = re.compile(rf"[,;·•&{CLOSE}]|\b(?i:and|und)\b")
_MIN_SCORE = 0.9
_NAME_GAP = 0.52


@dataclass(slots=True)
class Credit:
    """One author as printed: the cells of the byline, and what follows the names in them."""

    person: Person
    cells: list[Line]
    rest: str


class Credits(NamedTuple):
    credits: list[Credit]
    confidence: float


class _Candidate(NamedTuple):
    cells: list[Line]
    byline: Byline

    @property
    def first(self) -> Line:
        return self.cells[0]

    @property
    def style(self) -> tuple[str, float]:
        font = next(
            word.font
            for word in self.first.words
            if (not word.raised and word.text[0].isupper()) or word is self.first.words[-1]
        )
        return font.name, font.size


def find_authors(sheet: Sheet, title: Title, prose: set[Line]) -> Credits:
    """`prose` are the cells known to be running text or an abstract."""
    candidates = _candidates(
        sheet, [c for c in sheet.cells if c not in prose and c not in title.cells]
    )
    scored = [(_score(candidate, sheet, title, prose), candidate) for candidate in candidates]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    if best is None or score < _MIN_SCORE:
        return Credits([], 0.0)
    chosen = [best]
    for candidate in sorted(candidates, key=lambda c: abs(c.first.baseline - best.first.baseline)):
        if candidate is not best and _belongs(candidate, chosen, sheet, prose):
            chosen.append(candidate)
    credits: dict[str, Credit] = {}
    for candidate in _in_order(chosen):
        for person in candidate.byline.people:
            credit = Credit(person, candidate.cells, candidate.byline.rest)
            credits.setdefault(squeezed(person.printed) + "".join(person.marks), credit)
    likelihood = min(candidate.byline.likelihood for candidate in chosen)
    return Credits(list(credits.values()), min(0.97, 0.3 + 0.12 * score + 0.3 * likelihood))


def _candidates(sheet: Sheet, cells: list[Line]) -> list[_Candidate]:
    candidates = []
    free = dict.fromkeys(sorted(cells, key=lambda cell: cell.baseline))
    for cell in list(free):
        if cell not in free:
            continue
        run, text = [cell], _byline_text(cell)
        byline = read_byline(text)
        while byline.people and (following := sheet.below(run[-1])) in free and following:
            longer = _wrapped(text, run[-1], following)
            if not longer or len((more := read_byline(longer)).people) < len(byline.people) + (
                not byline.rest and not _is_single_word(following)
            ):
                break
            if more.rest and len(more.people) == len(byline.people):
                break
            run.append(following)
            text, byline = longer, more
            del free[following]
        if byline.people and not _names_other_people(cell, sheet):
            candidates.append(_Candidate(run, _without_places(byline)))
    return candidates


def _is_single_word(cell: Line) -> bool:
    return " " not in cell.unraised_text


def _byline_text(cell: Line) -> str:
    """The marked text, with a separator where a gap or a change of type parts the words."""
    if HAN_OR_KANA.match(cell.text):
        return marked_text(cell)
    gaps = [
        word.left - last.right
        for last, word in pairwise(cell.words)
        if word.spaced and not word.raised
    ]
    parts = cell.cells(max(_NAME_GAP, 1.8 * min(gaps, default=0) / cell.size))
    if any(" " not in part.unraised_text for part in parts):
        parts = [cell]
    text = ", ".join(marked_text(part) for part in parts)
    plain = [word for word in cell.words if not word.raised]
    for before, word in zip(plain[1:], plain[2:], strict=False):
        differs = (
            word.font.italic != before.font.italic
            or not same_size(word.font.size, before.font.size)
            or word.font.bold != before.font.bold
        )
        if differs and word.spaced and len(word.text) > 1 and before.font == plain[0].font:
            return text.replace(f"{before.text} {word.text}", f"{before.text}, {word.text}", 1)
    return text


def _wrapped(text: str, last: Line, following: Line) -> str:
    """The byline with the next line added, if that can be its continuation."""
    if not same_size(following.size, last.size) or following.drop_from(last) > 2.3:
        return ""
    if following.font.name != last.font.name or not _SEPARATOR.search(text):
        return ""
    more = _byline_text(following)
    if roles_of(unmarked(more)).affiliation > 0.5 or (
        more.startswith(OPEN) and not text.startswith(OPEN) and text.endswith(CLOSE)
    ):
        return ""
    tail, head = (
        _SEPARATOR.split(text)[-1].split(),
        re.split(f"{_SEPARATOR.pattern}|{OPEN}", more)[0].split(),
    )
    if text.endswith("-"):
        return text[: -1 if more[0].islower() else None] + more
    is_cut = bool(tail and head) and (len(tail) == 1 or len(head) == 1 or tail[-1].endswith("."))
    return (
        f"{text} {more}"
        if is_cut and not terms("degrees").are(" ".join(tail))
        else f"{text}, {more}"
    )


def _without_places(byline: Byline) -> Byline:
    """ "Ada Quill, Lake Forest, USA": what follows the last likely name is an address."""
    people = byline.people
    while len(people) > 1 and not people[-1].marks:
        roles = roles_of(people[-1].printed)
        if roles.affiliation < 0.5 and not (byline.rest and roles.author < 0.3):
            break
        byline.rest = f"{people.pop().printed}, {byline.rest}".strip(", ")
    return byline


def _names_other_people(cell: Line, sheet: Sheet) -> bool:
    """Whether the cell stands after a label such as "Supervisor:"."""
    labels = terms("other_people")
    if labels.start(cell.text) or labels.occur_in(cell.text.rpartition(",")[2]):
        return True
    left = [
        other
        for other in sheet.beside(cell)
        if other.right < cell.left and other.text.endswith(":")
    ]
    if left:
        return labels.occur_in(max(left, key=lambda other: other.right).text)
    for _ in range(3):
        over = sheet.above(cell)
        if not over or cell.drop_from(over) > 3.2 or terms("author_label").start(over.text):
            return False
        if len(over.text) < 60 and over.size < 1.3 * cell.size and labels.occur_in(over.text):
            return True
        if not read_byline(over.text).people:
            return False
        cell = over
    return False


def _score(candidate: _Candidate, sheet: Sheet, title: Title, prose: set[Line]) -> float:
    first, byline = candidate.first, candidate.byline
    score = 2.6 * byline.likelihood - 0.3
    score += 0.5 * (len(byline.people) > 1) + 0.5 * any(person.marks for person in byline.people)
    over, under = sheet.above(first), sheet.below(candidate.cells[-1])
    if (
        byline.labelled
        or (over and _ends_with_label(over.text))
        or any(terms("author_label").are(other.text) for other in sheet.beside(first))
    ):
        score += 1.5
    if byline.rest:
        score -= 0.3 if roles_of(unmarked(byline.rest)).affiliation > 0.5 else 1.3
    if under and (roles_of(under.unraised_text).affiliation > 0.5 or "@" in under.text):
        score += 0.4
    top, bottom = title.cells[0].baseline, title.cells[-1].baseline
    low, high = sorted((first.baseline, bottom if first.baseline > bottom else top))
    between = [c for c in sheet.cells if low + 2 < c.baseline < high - 2 and c.overlaps(first)]
    score += 0.8 - min(0.2 * len(between), 1.2) - 1.0 * any(cell in prose for cell in between)
    score -= 0.5 * (first.baseline < top - 2)
    if bool(HAN_OR_KANA.search(title.text)) != bool(HAN_OR_KANA.search(first.text)):
        score -= 1.5
    sizes = sorted(cell.size for cell in sheet.cells)
    return score + max(min(1.5 * (first.size / sizes[len(sizes) // 2] - 1), 0.4), -0.6)


def _ends_with_label(text: str) -> bool:
    words = text.split()
    return any(terms("author_label").are(" ".join(words[-count:])) for count in (1, 2)) and (
        len(words) < 4 or words[-1] in ("by", "von", "par", "por")
    )


def _belongs(
    candidate: _Candidate, chosen: list[_Candidate], sheet: Sheet, prose: set[Line]
) -> bool:
    best, first, byline = chosen[0], candidate.first, candidate.byline
    if candidate.style[0] != best.style[0] or not same_size(candidate.style[1], best.style[1]):
        return False
    if byline.rest and roles_of(unmarked(byline.rest)).affiliation < 0.4 and not best.byline.rest:
        return len(byline.people) > 2
    nearest = min(chosen, key=lambda other: abs(other.first.baseline - first.baseline))
    low, high = sorted((first.baseline, nearest.first.baseline))
    if high - low < 0.5 * first.size:
        return byline.likelihood > 0.05
    if high - low > 14 * first.size or any(
        low < c.baseline < high and c.overlaps(first) for c in prose
    ):
        return False
    if first.text.isupper() != best.first.text.isupper() and not first.text.startswith("and"):
        return False
    # Where affiliations are set like names, only the wording tells the two apart.
    is_shared = any(
        cell.font == first.font and roles_of(cell.unraised_text).affiliation > 0.7
        for cell in sheet.cells
        if cell not in prose and not any(cell in other.cells for other in chosen)
    )
    if not is_shared:
        return byline.likelihood > 0.2
    over = sheet.above(first)
    is_attached = (
        over is not None
        and first.drop_from(over) < 1.5
        and "@" not in over.text
        and not terms("conjunctions").are(over.text)
    )
    if is_attached and byline.rest and not best.byline.rest:
        return False
    under = sheet.below(candidate.cells[-1])
    heads_block = (
        under is not None
        and under.drop_from(first) < 2
        and terms("institution").occur_in(under.text)
    )
    if is_attached and not heads_block and not any(over in other.cells for other in chosen):
        return False
    return byline.likelihood > (0.75 if is_attached else 0.45)


def _in_order(candidates: list[_Candidate]) -> list[_Candidate]:
    """Row by row, from left to right."""
    rows: list[list[_Candidate]] = []
    for candidate in sorted(candidates, key=lambda other: other.first.baseline):
        if not rows or candidate.first.drop_from(rows[-1][0].first) > 0.6:
            rows.append([])
        rows[-1].append(candidate)
    return [c for row in rows for c in sorted(row, key=lambda other: other.first.left)]
