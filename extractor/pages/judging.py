"""Which candidates are publications of the site's own people, and why."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from citation_styles import Name
from citation_styles.folding import fold
from extractor.pages.candidates import IN_PRINT, Candidate, Strength
from extractor.pages.keywords import Keywords
from extractor.pages.parts import Sign
from extractor.pages.picking import pick
from extractor.pages.sections import PRINTED_KEYS, Heading, Topic, other_kind
from extractor.pages.shapes import names_at, shape_of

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
        self._mentions_publications = False

    def judge(self, candidates: list[Candidate], *, always: bool = False) -> None:
        sections: dict[Section, list[Candidate]] = defaultdict(list)
        headings = list(dict.fromkeys(h for item in candidates for h in item.headings))
        topics = {heading.topic for heading in (*self._page, *headings)}
        self._mentions_publications = Topic.PUBLICATIONS in topics
        course = None if self._mentions_publications else self._course_heading(headings)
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
                kind, is_announced = (
                    "" if is_list else section.kind,
                    section.standing is Standing.OWN,
                )
                pick(members, self._keywords, reason, kind, is_announced=is_announced or always)
            else:
                for candidate in members:
                    candidate.reason = reason

    def _course_heading(self, headings: list[Heading]) -> Heading | None:
        """One "Teaching" section makes no course page; a title or several such headings do."""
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
        printed = [item for item in references if IN_PRINT.search(item.text)]
        if section.standing is Standing.OWN:
            full = sum(item.strength is Strength.FULL or item.links_to_work for item in references)
            is_list = 2 * max(full, len(printed)) >= len(references) > 0
            is_list = is_list and (full > 1 or bool(printed))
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
        if is_unmarked and self._mentions_publications and len(printed) >= _MIN_LIST:
            return "but the page speaks of publications, and its entries look published"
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
