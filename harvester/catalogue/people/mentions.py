"""Loading what is known about some names: their mentions, staff rows and decisions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

from sqlalchemy import Connection, select

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.ownership import LIKELY_OWN
from harvester.catalogue.people.person import Mention, Person
from harvester.catalogue.people.person_rulings import PersonRuling
from harvester.catalogue.people.staff import StaffMember
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.people import list_standings, staff
from harvester.catalogue.schema.works import DecisionKind, work_authors, works
from harvester.catalogue.store.sql import only_keys, rows_of, rows_with

# In a collaboration of hundreds, a co-author in common says little, and costs much.
_MAX_COAUTHORS = 30
_OWN_LISTS = (
    select(*sightings.c["work_id", "url_key"], list_standings.c.owner)
    .join_from(sightings, list_standings, sightings.c.url_key == list_standings.c.url_key)
    .where(sightings.c.ownership >= LIKELY_OWN)
)
_WORKS = select(
    works.c.id, only_keys(works.c.record, "author", "editor"), *works.c["year", "sort_title"]
)


def load_mentions(connection: Connection, name_keys: Collection[str]) -> list[Mention]:
    ids = {id_ for (id_,) in rows_with(connection, work_authors.c.name_key, name_keys, "work_id")}
    lists: dict[str, dict[int, Name | None]] = defaultdict(dict)
    for work_id, page, owner in rows_of(connection, _OWN_LISTS, sightings.c.work_id, ids):
        lists[work_id][page] = owner and Name.from_csl(owner)
    found = rows_of(connection, _WORKS, works.c.id, ids)
    return [mention for work in found for mention in _mentions_in(work, lists[work[0]], name_keys)]


def _mentions_in(
    work: Sequence[Any], lists: Mapping[int, Name | None], wanted: Collection[str]
) -> Iterator[Mention]:
    """`lists` are the own lists that have the work, with their owners."""
    work_id, record, year, title = work
    owners = set(filter(None, lists.values()))
    authors, editors = record.get("author", ()), record.get("editor", ())
    for is_author, first, role in (True, 0, authors), (False, len(authors), editors):
        names = list(map(Name.from_csl, role))
        keys = list(map(name_key, names))
        is_maker = is_author or not authors
        clues = frozenset(chain(lists, keys if len(keys) <= _MAX_COAUTHORS else ()))
        for position, name, key in zip(count(first), names, keys, strict=False):
            if key in wanted:
                yield Mention(
                    work_id=work_id,
                    position=position,
                    printed=name,
                    name=_spelt_out(name, owners) if owners and keys.count(key) == 1 else name,
                    is_author=is_author,
                    is_maker=is_maker,
                    is_ours=bool(lists) and is_maker,
                    year=year,
                    clues=clues - {key},
                    order=f"{title} {year}",
                )


def _spelt_out(name: Name, owners: Collection[Name]) -> Name:
    """On Jutta Brühlmann's page, "J. Brühlmann" is she."""
    printed, key = spelling_of(name), name_key(name)
    fitting = [
        owner
        for owner in owners
        if name_key(owner) == key and not printed.is_full
        if (full := spelling_of(owner)).is_full and full.fits(printed)
    ]
    if not fitting:
        return name
    fitting.sort(key=lambda owner: (len(owner.given), owner.inverted()))
    if not all(map(spelling_of(fitting[-1]).fits, map(spelling_of, fitting))):
        return name
    further = printed.given[len(spelling_of(fitting[-1]).given) :]
    initials = "".join(f" {word.plain.capitalize()}." for word in further)
    return Name(fitting[-1].family, fitting[-1].given + initials)


def known_persons(
    connection: Connection,
    name_keys: Collection[str],
    rulings: Sequence[PersonRuling],
    mentions: Sequence[Mention],
) -> list[Person]:
    """Those that decisions and the staff list give. The mentions are marked as decided."""
    decided, identities = _decided_persons(rulings, mentions)
    listed: dict[str, list[StaffMember]] = defaultdict(list)
    for row in sorted(rows_with(connection, staff.c.name_key, name_keys)):
        member = Name.from_csl(row.name), row.orcid, row.gnd, row.first_year, row.last_year
        listed[row.identity].append(StaffMember(*member))
    found = list(decided)
    claimed = {identities[identity] for identity in listed.keys() & identities.keys()}
    for identity, rows in listed.items():
        # Somebody whom a decision names may have come onto the staff list since.
        unlisted = [
            person
            for person in decided
            if person not in claimed and not person.is_split_off and not person.staff
            if any(person.has_given_name_of(spelling_of(row.name)) for row in rows)
        ]
        person = identities.get(identity) or (unlisted[0] if len(unlisted) == 1 else None)
        if not person:
            found.append(person := Person())
        person.staff[identity] = rows
        for member_row in rows:
            person.call(member_row.name)
    return found


def _decided_persons(
    rulings: Sequence[PersonRuling], mentions: Sequence[Mention]
) -> tuple[list[Person], dict[str, Person]]:
    """Also the persons by their identity on the staff list. A later decision outranks."""
    by_work = defaultdict(list)
    for mention in mentions:
        by_work[mention.work_id].append(mention)
    rulings = [ruling for ruling in rulings if ruling.person.id]
    successors = {
        ruling.other.id: ruling.person.id
        for ruling in rulings
        if ruling.other and ruling.kind is DecisionKind.MERGE_PERSONS
    }
    people: dict[str, Person] = {}
    identities = {}
    for ruling in rulings:
        sides = []
        for meant in filter(None, (ruling.person, ruling.other)):
            id_ = _current(meant.id, successors)
            sides.append(person := people.setdefault(id_, Person(id_)))
            person.call(meant.name)
            if id_ == meant.id:
                person.decided_name = meant.name
            if meant.staff:
                identities[meant.staff] = person
        sides[-1].is_split_off |= ruling.kind is DecisionKind.SPLIT_PERSON and len(set(sides)) > 1
        for work_id in ruling.witnesses:
            for mention in _meant_in(by_work[work_id], ruling):
                mention.pinned_to = sides[0].id
        for work_id in ruling.subjects:
            for mention in _meant_in(by_work[work_id], ruling):
                _apply(ruling.kind, mention, sides[-1].id)
    return list(people.values()), identities


def _apply(kind: DecisionKind, mention: Mention, person_id: str) -> None:
    if kind is DecisionKind.DENY_PERSON:
        mention.denied.add(person_id)
        mention.name = mention.printed
        if mention.pinned_to == person_id:
            mention.pinned_to, mention.is_confirmed = "", False
    elif kind is not DecisionKind.LIST_OWNER or person_id not in mention.denied:
        was_confirmed = mention.is_confirmed and mention.pinned_to == person_id
        mention.pinned_to = person_id
        mention.is_confirmed = was_confirmed or kind is not DecisionKind.SPLIT_PERSON


def _meant_in(mentions: Sequence[Mention], ruling: PersonRuling) -> list[Mention]:
    """At most one author and one editor. A new reading may have changed the spelling a little."""
    spellings = [spelling_of(name) for name in ruling.printed]
    found = []
    for is_author in (True, False):
        seated = [mention for mention in mentions if mention.is_author == is_author]
        same = [mention for mention in seated if mention.printed in ruling.printed]
        alike = [m for m in seated if any(map(spelling_of(m.printed).fits, spellings))]
        found += same[:1] or (alike if len(alike) == 1 else [])
    return found


def _current(person_id: str, successors: dict[str, str]) -> str:
    passed = set()
    while person_id in successors and person_id not in passed:
        passed.add(person_id)
        person_id = successors[person_id]
    return person_id
