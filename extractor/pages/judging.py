"""Which candidates are publications of the site's own people, and why."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from citation_styles import Name
from citation_styles.text.folding import fold
from extractor.pages.candidates import Candidate
from extractor.pages.evidence import Evidence
from extractor.pages.extent import leave_appended_lists, leave_outliers
from extractor.pages.keywords import Keywords
from extractor.pages.picking import pick
from extractor.pages.sections import (
    BOLD_LEVEL,
    PRINTED_KEYS,
    Heading,
    Topic,
    is_lead_in,
    other_kind,
)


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
        self._owner = fold(owner.family.split()[-1]) if owner and owner.family else ""
        self._mentions_publications = self._lists_works = False
        self._is_course = any(heading.topic is Topic.COURSE for heading in page)

    def judge(self, candidates: list[Candidate], *, always: bool = False) -> None:
        sections: dict[Section, list[Candidate]] = defaultdict(list)
        headings = list(dict.fromkeys(h for item in candidates for h in item.headings))
        self._mentions_publications = any(
            heading.topic is Topic.PUBLICATIONS and not is_lead_in(heading.text, self._keywords)
            for heading in (*self._page, *headings)
        )
        self._lists_works = self._mentions_publications or any(
            self._keywords.headings.read(heading.text).keys & PRINTED_KEYS for heading in headings
        )
        course = None if self._mentions_publications else self._course_heading(headings)
        known: dict[Sequence[Heading], Section] = {}
        for candidate in candidates:
            if candidate.headings not in known:
                known[candidate.headings] = self._section(candidate.headings, course)
            sections[known[candidate.headings]].append(candidate)
        for announced, members in sections.items():
            section = (
                announced._replace(kind="talk")
                if self._are_events(announced, members)
                else announced
            )
            if always and not section.kind:
                is_list, reason = True, "a rule takes this page"
            else:
                is_list, reason = self._verdict(section, members)
            if is_list or section.kind:
                kind = "" if is_list else section.kind
                is_announced = section.standing is Standing.OWN and self._is_plainly_own(section)
                pick(members, self._keywords, reason, kind, is_announced=is_announced or always)
            else:
                for candidate in members:
                    candidate.reason = reason
        if not always:
            leave_outliers(candidates)
            leave_appended_lists(candidates)

    def _are_events(self, section: Section, members: list[Candidate]) -> bool:
        """ "Conferences" may head those attended, even on a page of publications."""
        if not (section.under_publications and section.heading):
            return False
        keys = self._keywords.headings.read(section.heading.text).keys
        is_vague = "conference" in keys and not keys & {*PRINTED_KEYS, "publications"}
        return is_vague and Evidence(members, self._owner).are_events()

    def _course_heading(self, headings: list[Heading]) -> Heading | None:
        """One "Teaching" section makes no course page; a title or several such headings do."""
        courses = [
            heading for heading in headings if heading.topic in (Topic.COURSE, Topic.READINGS)
        ]
        in_title = [heading for heading in self._page if heading.topic is Topic.COURSE]
        return next(iter(in_title or courses[2:]), None)

    def _section(self, headings: Sequence[Heading], course: Heading | None) -> Section:
        telling = _telling((*self._page, *headings))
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
            is_plain = (
                not self._keywords.headings.read(inner.text).unknown and inner.level < BOLD_LEVEL
            )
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
        if section.standing is Standing.OWN and section.kind:
            return False, f"{where}, with days and without names or pages"
        may_be_cited = section.standing is Standing.OWN and self._may_cite_others(section)
        if section.standing is Standing.OWN and section.under_publications and not may_be_cited:
            return True, where
        evidence = Evidence(members, self._owner)
        if may_be_cited and not evidence.has_common_author(is_one_enough=self._is_hosted(section)):
            return False, f"{where}, but as background, and no author recurs"
        if may_be_cited and not evidence.has_published_work():
            return False, f"{where}, but no entry looks published"
        if section.standing is Standing.OWN and section.under_publications:
            return True, where
        if section.standing is Standing.OWN:
            objection = self._objection(section, evidence)
            return not objection, f"{where}, but {objection}" if objection else where
        if section.heading is None:
            sign = evidence.for_unmarked(on_publication_page=self._mentions_publications)
        elif section.kind:
            sign = evidence.against_other_kind()
        else:
            sign = evidence.against_heading(
                section.heading, on_publication_page=section.under_publications
            )
        if sign:
            return True, f"{where}, but {sign}"
        return False, where if section.kind else f"{where}, and no sign that the list is its own"

    def _may_cite_others(self, section: Section) -> bool:
        """ "Relevant papers", and any publications within a course, may be anybody's."""
        assert section.heading
        heading = section.heading
        if not heading.level or any(above.topic is Topic.PUBLICATIONS for above in self._page):
            return False
        is_in_passing = is_lead_in(heading.text, self._keywords)
        is_background = "background" in self._keywords.headings.read(heading.text).keys
        return self._is_course or is_in_passing or is_background

    def _is_hosted(self, section: Section) -> bool:
        """A project's one "Related publication" is its own."""
        return section.under_publications and not self._is_course

    def _objection(self, section: Section, evidence: Evidence) -> str:
        """Against "Books", "Papers" or "Articles" on a page that never says "Publications"."""
        assert section.heading
        keys = self._keywords.headings.read(section.heading.text).keys
        is_series = not keys.isdisjoint(("report", "preprint", "article"))
        if not is_series and not self._mentions_publications and evidence.has_scattered_authors():
            return "no author recurs"
        if "thesis" in keys and self._owner and evidence.is_one_work():
            return ""
        if keys - {"filler"} == {"thesis"} and self._owner and evidence.are_others_works():
            return "the page's owner wrote none of them"
        if self._owner and not is_series and evidence.are_by_strangers():
            return "neither the page's owner nor anyone else recurs as an author"
        may_be_events = "conference" in keys and not (keys & PRINTED_KEYS or self._lists_works)
        # "Beiträge" and "Writing" also head the posts of a blog, which are dated by the day.
        may_be_posts = keys & PRINTED_KEYS == {"works"} and evidence.are_events()
        if self._is_plainly_own(section) and not may_be_posts:
            return ""
        if evidence.looks_scholarly(may_be_events=may_be_events):
            return ""
        return "few entries look published"

    def _is_plainly_own(self, section: Section) -> bool:
        assert section.heading
        keys, unknown = self._keywords.headings.read(section.heading.text)
        return section.under_publications or (
            not unknown and bool(keys & PRINTED_KEYS - {"article"})
        )


def _telling(headings: Sequence[Heading]) -> list[Heading]:
    """From the inside out. "About me" says nothing about a section with a heading of its own."""
    telling, is_subdivided = [], False
    for heading in reversed(headings):
        is_subdivided = is_subdivided or heading.topic is Topic.UNKNOWN
        is_superseded = is_subdivided and heading.topic is Topic.UNRELATED
        if heading.topic not in (Topic.YEAR, Topic.UNKNOWN) and not is_superseded:
            telling.append(heading)
    return telling
