"""Loading what is known about some names: their mentions, staff rows and decisions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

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
from harvester.catalogue.store.sql import among

# In a collaboration of hundreds, a co-author in common says little, and costs much.
_MAX_COAUTHORS = 30


def load_mentions(connection: Connection, name_keys: Collection[str]) -> list[Mention]:
    naming = select(work_authors.c.work_id).where(
        among(connection, work_authors.c.name_key, name_keys)
    )
    ids = set(connection.scalars(naming))
    query = (
        select(*sightings.c["work_id", "url_key"], list_standings.c.owner)
        .join_from(sightings, list_standings, sightings.c.url_key == list_standings.c.url_key)
        .where(among(connection, sightings.c.work_id, ids), sightings.c.ownership >= LIKELY_OWN)
    )
    lists = defaultdict(list)
    for row in connection.execute(query):
        lists[row.work_id].append(row)
    found = select(*works.c["id", "record", "year", "sort_title"])
    return [
        mention
        for work in connection.execute(found.where(among(connection, works.c.id, ids)))
        for mention in _mentions_in(work, lists[work.id], name_keys)
    ]


def _mentions_in(
    work: Row[Any], lists: Sequence[Any], wanted: Collection[str]
) -> Iterator[Mention]:
    authors, editors = (work.record.get(role, []) for role in ("author", "editor"))
    names = [Name.from_csl(name) for name in authors + editors]
    keys = [name_key(name) for name in names]
    owners = {Name.from_csl(row.owner) for row in lists if row.owner}
    for position, (name, key) in enumerate(zip(names, keys, strict=True)):
        if key not in wanted:
            continue
        is_author = position < len(authors)
        is_maker = is_author or not authors
        peers = keys[: len(authors)] if is_author else keys[len(authors) :]
        coauthors = set(peers) - {key} if len(peers) <= _MAX_COAUTHORS else set()
        yield Mention(
            work_id=work.id,
            position=position,
            printed=name,
            name=_spelt_out(name, owners) if peers.count(key) == 1 else name,
            is_author=is_author,
            is_maker=is_maker,
            is_ours=bool(lists) and is_maker,
            year=work.year,
            clues=frozenset(coauthors | {row.url_key for row in lists}),
            order=f"{work.sort_title} {work.year}",
        )


def _spelt_out(name: Name, owners: Collection[Name]) -> Name:
    """On Jutta Brühlmann's page, "J. Brühlmann" is she."""
    printed = spelling_of(name)
    fitting = [
        owner
        for owner in owners
        if not printed.is_full and name_key(owner) == name_key(name)
        if (full := spelling_of(owner)).is_full and full.fits(printed)
    ]
    fitting.sort(key=lambda owner: (len(owner.given), owner.inverted()))
    if not fitting or not all(map(spelling_of(fitting[-1]).fits, map(spelling_of, fitting))):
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
    query = select(staff).where(among(connection, staff.c.name_key, name_keys))
    for row in connection.execute(query.order_by(staff.c.key)):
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
