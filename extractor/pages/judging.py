"""Which candidates are publications of the site's own people, and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from citation_styles import Name
from citation_styles.folding import fold
from extractor.pages.candidates import Candidate, Strength
from extractor.pages.keywords import TYPES, Keywords
from extractor.pages.parts import Sign
from extractor.pages.sections import PRINTED_KEYS, Heading, Topic, other_kind
from extractor.pages.shapes import names_at, shape_of

_IN_PRINT = re.compile(
    r"\d ?\(\d{1,4}\)|\b(?:pp?|S|s|pages|[Vv]ol|No|С)\.? ?\d|\d[:,] ?\d{1,5} ?[-–]+ ?\d{1,5}\b(?![./ ]\w)"
    r"|\d{2,4}[-–]+\d{2,4}，|\b10\.\d{4,9}/|arXiv|ISBN|\bProc(?:\.|eedings)|Journal|Transactions"
)
_REMARKED_KINDS = {"shown": "poster", "spoken": "talk", "patented": "patent"}
_REMARKED_KINDS["programmed"] = "software"
_CLAUSE = re.compile(r"[^.,;:()\[\]“”„\"]+")
_LONGEST_REMARK_WORDS = 7
_MIN_LIST = 3


class Standing(Enum):
    """What the headings make of a section."""

    OWN = auto()
    UNMARKED = auto()
    DOUBTFUL = auto()
    FOREIGN = auto()


class Section(NamedTuple):
    """`heading` decided the standing. `kind` is set for talks and the like."""

    standing: Standing
    heading: Heading | None = None
    kind: str = ""
    under_publications: bool = False


class Judge:
    """`page` holds what the title and address say, as headings above all others."""

    def __init__(self, keywords: Keywords, page: Sequence[Heading], owner: Name | None) -> None:
        self._keywords = keywords
        self._page = page
        self._owner = fold(owner.family) if owner else ""

    def judge(self, candidates: list[Candidate], *, always: bool = False) -> None:
        sections: dict[Section, list[Candidate]] = defaultdict(list)
        course = self._course_heading(candidates)
        known: dict[Sequence[Heading], Section] = {}
        for candidate in candidates:
            if candidate.headings not in known:
                known[candidate.headings] = self._section(candidate.headings, course)
            sections[known[candidate.headings]].append(candidate)
        for section, members in sections.items():
            if always and not section.kind:
                is_list, reason = True, "a rule takes this page"
            else:
                is_list, reason = self._verdict(section, members)
            if is_list or section.kind:
                self._pick(members, section, reason, kind="" if is_list else section.kind)
            else:
                for candidate in members:
                    candidate.reason = reason

    def _course_heading(self, candidates: list[Candidate]) -> Heading | None:
        """One "Teaching" section makes no course page; a title or several such headings do."""
        headings = dict.fromkeys(heading for item in candidates for heading in item.headings)
        if any(heading.topic is Topic.PUBLICATIONS for heading in (*self._page, *headings)):
            return None
        courses = [
            heading for heading in headings if heading.topic in (Topic.COURSE, Topic.READINGS)
        ]
        in_title = [heading for heading in self._page if heading.topic is Topic.COURSE]
        return next(iter(in_title or courses[2:]), None)

    def _section(self, headings: Sequence[Heading], course: Heading | None) -> Section:
        telling = [
            heading
            for heading in reversed((*self._page, *headings))
            if heading.topic not in (Topic.YEAR, Topic.UNKNOWN)
        ]
        if not telling:
            return Section(Standing.DOUBTFUL, course) if course else Section(Standing.UNMARKED)
        inner = telling[0]
        if inner.topic is Topic.WORKS:
            inner = self._deciding_for_works(telling, course)
        listed = any(heading.topic is Topic.PUBLICATIONS for heading in telling)
        if inner.topic in (Topic.PUBLICATIONS, Topic.WORKS):
            return Section(Standing.OWN, inner, under_publications=listed)
        if inner.topic is Topic.READINGS:
            return Section(Standing.FOREIGN, inner)
        if inner.topic is Topic.OTHER_KIND:
            # "Software testing" may be a subject; "Software" is not.
            is_plain = not self._keywords.headings.read(inner.text).unknown
            standing = Standing.FOREIGN if is_plain else Standing.DOUBTFUL
            return Section(standing, inner, other_kind(inner.text, self._keywords), listed)
        return Section(Standing.DOUBTFUL, inner, under_publications=listed)

    def _deciding_for_works(self, telling: list[Heading], course: Heading | None) -> Heading:
        """ "Books" are our own under "Publications", but not on a course page."""
        inner = telling[0]
        is_printed = bool(self._keywords.headings.read(inner.text).keys & PRINTED_KEYS)
        for outer in telling[1:]:
            if outer.topic is Topic.PUBLICATIONS:
                return inner
            if outer.topic in (Topic.READINGS, Topic.COURSE, Topic.REFERENCES):
                return outer
            if outer.topic is not Topic.WORKS and not is_printed:
                return outer
        return course or inner

    def _verdict(self, section: Section, members: list[Candidate]) -> tuple[bool, str]:
        where = f'under "{section.heading.text}"' if section.heading else "without a keyword"
        if section.standing is Standing.FOREIGN:
            return False, where
        if section.standing is Standing.OWN and self._is_plainly_own(section):
            return True, where
        references = [item for item in members if item.strength >= Strength.PARTIAL]
        printed = [item for item in references if _IN_PRINT.search(item.text)]
        if section.standing is Standing.OWN:
            full = sum(item.strength is Strength.FULL or item.links_to_work for item in references)
            is_list = 2 * max(full, len(printed)) >= len(references) > 0
            return is_list, where if is_list else f"{where}, but few entries look published"
        evidence = self._evidence(section, references, printed)
        return bool(evidence), f"{where}, {evidence or 'and no sign that the list is its own'}"

    def _is_plainly_own(self, section: Section) -> bool:
        assert section.heading
        keys, unknown = self._keywords.headings.read(section.heading.text)
        return section.under_publications or (
            not unknown and bool(keys & PRINTED_KEYS - {"article"})
        )

    def _evidence(
        self, section: Section, references: list[Candidate], printed: list[Candidate]
    ) -> str:
        """Why a list is taken although no heading says "Publications"."""
        is_unmarked = section.standing is Standing.UNMARKED
        if len(printed) < (0.3 if is_unmarked else 0.6) * len(references) or not printed:
            return ""
        if section.under_publications and section.heading and not section.kind:
            return "but its entries look published" if len(printed) >= 2 else ""
        named = [item for item in references if any(p.names is Sign.SURE for p in item.reference)]
        names = Counter(name for item in named for name in self._family_names(item))
        name, count = (names.most_common(1) or [("", 0)])[0]
        if is_unmarked and names[self._owner] >= max(len(named) / 2, 1) and len(references) > 1:
            return "but the page's owner is an author"
        least, share = (_MIN_LIST, 0.4) if is_unmarked else (2 * _MIN_LIST, 0.7)
        if count >= max(least, share * len(references)):
            return f"but {count} entries share the author {name.title()}"
        anonymous = [item for item in printed if not self._family_names(item)]
        if is_unmarked and len(anonymous) >= max(_MIN_LIST, 0.4 * len(references)):
            return "but its entries look published and leave out their author"
        return ""

    def _family_names(self, candidate: Candidate) -> set[str]:
        """The words of the names that follow no "with": those are the owner's co-authors."""
        words = set()
        for part in candidate.reference:
            text = part.line.text
            if part.names is not Sign.SURE or self._keywords.with_phrase.search(text[:12]):
                continue
            classes, starts, ends = shape_of(text, self._keywords)
            position = 0
            while position < len(classes):
                run = names_at(classes, position)
                if run and run.sure:
                    if not self._keywords.with_phrase.search(text[: starts[position]][-12:]):
                        tokens = range(position, position + run.length)
                        words |= {
                            fold(text[starts[n] : ends[n]]) for n in tokens if classes[n] in "NC"
                        }
                    break
                position += 1
        return words

    def _pick(self, members: list[Candidate], section: Section, reason: str, kind: str) -> None:
        lists: dict[Hashable, list[Candidate]] = defaultdict(list)
        for candidate in members:
            lists[candidate.look].append(candidate)
        largest = max(
            sum(item.strength >= Strength.PARTIAL for item in peers) for peers in lists.values()
        )
        for peers in lists.values():
            counts = Counter(peer.strength for peer in peers)
            for candidate in peers:
                objection = self._objection(candidate, counts, largest, section)
                candidate.taken, candidate.reason = not objection, objection or reason
                if candidate.taken:
                    candidate.kind = kind or self._remarked_kind(candidate)

    def _objection(
        self, candidate: Candidate, peers: Counter[Strength], largest: int, section: Section
    ) -> str:
        """`peers` counts the candidates that look like this one; `largest` is the longest list."""
        references = peers[Strength.PARTIAL] + peers[Strength.FULL]
        if candidate.strength is Strength.FULL:
            return ""
        if candidate.strength is Strength.NOTHING:
            return "it has no title"
        if candidate.strength is Strength.PARTIAL:
            is_stray = references == 1 and largest >= _MIN_LIST
            is_convincing = candidate.links_to_work or _IN_PRINT.search(candidate.text)
            if is_stray and not is_convincing and not self._names_a_type(candidate):
                return "it is incomplete, and set unlike the list"
            if section.standing is not Standing.OWN and 2 * references < peers.total():
                return "" if is_convincing else "it is incomplete, and stands among other text"
            return ""
        return "" if self._is_listed_title(candidate, peers, section) else "it has only a title"

    def _is_listed_title(
        self, candidate: Candidate, peers: Counter[Strength], section: Section
    ) -> bool:
        first = candidate.reference[0]
        line = first.line
        stands_out = bool(line.box.heading) or line.role() == "title"
        is_item = stands_out or line.box.tag == "li" or first.numbered or line.text[0] in '"“„«'
        if section.standing is not Standing.OWN or first.title is not Sign.SURE:
            return False
        if not (is_item or ("l" in first.lead and first.words > 4)) or line.text.endswith(":"):
            return False
        references = peers[Strength.PARTIAL] + peers[Strength.FULL]
        if references >= max(2, 0.6 * peers.total()):
            return is_item
        return is_item and self._names_a_type(candidate) and peers[Strength.NOTHING] <= 1

    def _names_a_type(self, candidate: Candidate) -> bool:
        inner = [heading for heading in candidate.headings if heading.topic is not Topic.YEAR][-1:]
        return any(
            heading.topic in (Topic.WORKS, Topic.PUBLICATIONS)
            and not self._keywords.headings.read(heading.text).keys.isdisjoint(TYPES)
            for heading in inner
        )

    def _remarked_kind(self, candidate: Candidate) -> str:
        """ "Invited talk at …" or "US Patent 1,234" in an entry, outside its title."""
        text = candidate.text
        if not self._keywords.remarks.read(text).keys & _REMARKED_KINDS.keys():
            return ""
        for clause in _CLAUSE.findall(text):
            keys, unknown = self._keywords.remarks.read(clause)
            for key, kind in _REMARKED_KINDS.items():
                if key not in keys:
                    continue
                if kind == "patent":
                    if unknown <= 2 and not re.search(r"\d[-–]\d|Journal", text):
                        return kind
                elif unknown <= _LONGEST_REMARK_WORDS and not _IN_PRINT.search(text):
                    return kind
        return ""
