"""A record reduced to what the rules compare, and the profile that a group agrees on."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from rapidfuzz.fuzz import ratio

from citation_styles.record import Record
from citation_styles.text.identifiers import (
    ARXIV_DOI_PREFIX,
    normalize_arxiv,
    normalize_doi,
    normalize_isbn,
    normalize_pmid,
)
from harvester.catalogue.matching.acronyms import read_acronym
from harvester.catalogue.matching.people import Person, read_people
from harvester.catalogue.matching.telling_words import DEBRIS, UNPUBLISHED, first_number, spell
from harvester.catalogue.matching.titles import Title, read_title
from harvester.catalogue.matching.venues import Kind, read_kind, read_pages, read_venue, states_kind

IDENTIFIERS = ("doi", "pmid", "arxiv", "urn", "handle")
"""Each names one work. An ISBN does not: chapters carry their book's."""

ACRONYM = "venue_acronym"
"""The key in `Record.custom` for an acronym that only other lists print beside the venue."""

_SPELLINGS_COMPARED = 8


class Profile(NamedTuple):
    """What is unknown is empty or 0. Profiles can be sorted, which makes results repeatable."""

    title: Title
    people: tuple[Person, ...]
    people_are_inferred: bool
    year: int
    is_announced: bool
    """It is "in press" or the like, and its year is a forecast."""
    month_and_day: tuple[int, ...]
    kind: Kind
    kind_is_stated: bool
    venue: tuple[str, ...]
    acronym: str
    publisher: tuple[str, ...]
    """Only of a record without a venue, whose "publisher" may be a misread journal."""
    volume: int
    issue: int
    pages: tuple[int, ...]
    edition: int
    doi: str
    pmid: str
    arxiv: str
    urn: str
    handle: str
    isbn: str

    @property
    def detail(self) -> int:
        """How much it says."""
        return sum(map(bool, (self.people, self.year, self.venue, self.volume, self.pages)))


def read_profile(record: Record) -> Profile:
    title, edition = read_title(record.title)
    doi = record.doi and normalize_doi(record.doi)
    arxiv = record.arxiv
    if doi.startswith(ARXIV_DOI_PREFIX):
        doi, arxiv = "", doi.removeprefix(ARXIV_DOI_PREFIX)
    is_announced = bool(record.status) and not UNPUBLISHED.isdisjoint(spell(record.status))
    return Profile(
        title=title,
        people=read_people(record.authors or ([] if record.container else record.editors)),
        people_are_inferred="authors" in record.inferred,
        year=record.year or 0,
        is_announced=is_announced,
        month_and_day=tuple(filter(None, (record.month, record.month and record.day))),
        kind=read_kind(record),
        kind_is_stated=states_kind(record),
        venue=read_venue(record.container),
        acronym=str(record.custom.get(ACRONYM, "")) or read_acronym(record.container),
        publisher=read_venue(record.publisher) if record.publisher and not record.container else (),
        volume=_number(record.volume),
        issue=_number(record.issue),
        pages=read_pages(record.pages),
        edition=_number(record.edition) or edition,
        doi=doi,
        pmid=record.pmid and normalize_pmid(record.pmid),
        arxiv=arxiv and normalize_arxiv(arxiv),
        urn=record.urn.strip().lower().rpartition("urn:")[2],
        handle=record.handle.strip().lower().removeprefix("hdl:").rpartition("handle.net/")[2],
        isbn=record.isbn and normalize_isbn(record.isbn),
    )


def _number(text: str) -> int:
    return first_number(text) if text else 0


def consensus(members: Mapping[Profile, int]) -> Profile:
    """Each field's commonest value among profiles, given with their numbers of records.

    What any member knows, the group knows: so a vague member cannot draw in a record that
    contradicts a precise one.
    """
    ranked = sorted(members, key=lambda profile: (-profile.detail, profile))
    if len(ranked) == 1:
        return ranked[0]

    def commonest(field: str, voters: list[Profile] = ranked) -> Any:
        votes: dict[Any, int] = {}
        for profile in voters:
            if value := getattr(profile, field):
                votes[value] = votes.get(value, 0) + members[profile]
        return max(votes, key=votes.__getitem__, default=getattr(ranked[0], field))

    dated = [profile for profile in ranked if profile.year and not profile.is_announced]
    credited = [profile for profile in ranked if profile.people and not profile.people_are_inferred]
    titled = [profile for profile in ranked if profile.title.letters]
    # Records that have lost their year are too badly read to outvote the others.
    voters = [profile for profile in titled if profile.year] or titled
    title = _central_title(voters, members) if titled else ranked[0].title
    fuller = [profile for profile in titled if _completes(profile.title, title)]
    values: dict[str, Any] = {
        field: column[0] if column.count(column[0]) == len(column) else commonest(field)
        for field, column in zip(Profile._fields, zip(*ranked, strict=True), strict=True)
    }
    values |= {
        "title": commonest("title", fuller) if fuller else title,
        "people": _central_people(credited or ranked, members),
        "kind": commonest("kind", [p for p in ranked if p.kind_is_stated] or ranked),
        "pages": commonest("pages", [p for p in ranked if len(set(p.pages)) > 1] or ranked),
        "people_are_inferred": not credited,
        "year": commonest("year", dated or ranked),
        "is_announced": not dated and any(profile.is_announced for profile in ranked),
    }
    return Profile(**values)


def _central_title(profiles: list[Profile], members: Mapping[Profile, int]) -> Title:
    """The spelling nearest to the others: each is damaged in its own way."""
    if all(profile.title == profiles[0].title for profile in profiles):
        return profiles[0].title
    votes: Counter[Title] = Counter()
    for profile in profiles:
        votes[profile.title] += members[profile]
    leading = votes.most_common(_SPELLINGS_COMPARED)
    return max(
        (title for title, _ in leading),
        key=lambda title: sum(n * ratio(title.letters, other.letters) for other, n in leading),
    )


def _central_people(profiles: list[Profile], members: Mapping[Profile, int]) -> tuple[Person, ...]:
    """The list whose names are seen most often: the fullest, unless that is a garbled one."""
    seen: defaultdict[str, int] = defaultdict(int)
    for profile in profiles:
        for family in {person.family for person in profile.people}:
            seen[family] += members[profile]
    lists = (profile.people for profile in profiles)
    return max(lists, key=lambda people: sum(seen[person.family] for person in people))


def _completes(longer: Title, title: Title) -> bool:
    length = len(title.words)
    if title.is_cut:
        return len(longer.words) >= length and not longer.is_cut
    if length not in longer.breaks or longer.words[:length] != title.words:
        return False
    rest = longer.words[length:]
    return longer.part != title.part or not any(word in DEBRIS or word.isdigit() for word in rest)
