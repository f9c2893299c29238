"""Persons, and who the names in a work are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select

from citation_styles import Name
from citation_styles.text.folding import fold_umlauts
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.query.units import units_of_person
from harvester.catalogue.schema.people import authorships, persons, staff
from harvester.catalogue.schema.works import WorkStatus, work_authors, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, rows_of
from harvester.core.errors import HarvesterError

_SHOWN = works.c.status.in_((WorkStatus.NEW, WorkStatus.APPROVED))
_MAX_SEARCH_WORDS = 8


class UnknownPersonError(HarvesterError):
    """No person has this id."""


class Authorship(NamedTuple):
    """One printed name. `orcid` and `gnd` are empty unless it is firmly that person's."""

    name: Name
    person_id: str
    person: Name
    orcid: str
    gnd: str


class Author(NamedTuple):
    """`works` leaves out those that are rejected or set aside."""

    id: str
    name: str
    name_key: str
    works: int


class Person(NamedTuple):
    id: str
    name: Name
    orcid: str
    gnd: str
    is_staff: bool
    units: list[str]
    spellings: Counter[str]
    works: int
    namesakes: list[Author]


def current_ids(connection: Connection, person_id: str) -> list[str]:
    """The id that this one stands for today, if any."""
    query = select(func.coalesce(persons.c.merged_into, persons.c.id))
    is_plausible = person_id.isascii() and person_id.isalnum()
    return list(connection.scalars(query.where(persons.c.id == person_id))) if is_plausible else []


def resolve_person(connection: Connection, person_id: str) -> str:
    if not (found := current_ids(connection, person_id)):
        raise UnknownPersonError(f"{person_id}: no such person")
    return found[0]


def get_person(catalogue: Catalogue, person_id: str) -> Person:
    with catalogue.reading() as connection:
        id_ = resolve_person(connection, person_id)
        row = connection.execute(select(persons).where(persons.c.id == id_)).one()
        query = select(*authorships.c["name", "work_id"]).where(authorships.c.person_id == id_)
        named = connection.execute(query.join(works, _OF_WORK).where(_SHOWN)).all()
        work_ids = {mention.work_id for mention in named}
        listed = connection.scalar(select(staff.c.key).where(staff.c.person_id == id_).limit(1))
        return Person(
            id=id_,
            name=Name.from_csl(row.name),
            orcid=row.orcid,
            gnd=row.gnd,
            is_staff=listed is not None,
            units=units_of_person(connection, id_, work_ids),
            spellings=Counter(mention.name for mention in named),
            works=len(work_ids),
            namesakes=[one for one in _bearers(connection, [row.name_key]) if one.id != id_],
        )


def authors_from(catalogue: Catalogue, first_key: str, keys: int) -> list[Author]:
    """In alphabetical order: all who bear the first `keys` name keys from this one on."""
    # Given a join, SQLite would start from the works and sort all their names.
    is_shown = select(works.c.id).where(_OF_WORK, _SHOWN).exists()
    query = select(authorships.c.name_key).where(is_shown).distinct()
    query = query.where(authorships.c.name_key >= first_key).order_by(authorships.c.name_key)
    with catalogue.reading() as connection:
        found = connection.scalars(query.limit(keys)).all()
        query = _authors(among(connection, persons.c.name_key, found))
        return _read(connection, query.order_by(persons.c.name_key, persons.c.id))


def find_authors(catalogue: Catalogue, text: str) -> list[Author]:
    """Those in whose name each word starts one, in any order. Mere initials come last."""
    words = fold_umlauts(text).split()[:_MAX_SEARCH_WORDS]
    is_near = or_(False, *(persons.c.name_key.contains(word, autoescape=True) for word in words))
    with catalogue.reading() as connection:
        near = connection.execute(select(*persons.c["id", "name"]).where(is_near))
        ids = [id_ for id_, name in near if _answers_to(Name.from_csl(name), words)]
        found = _read(connection, _authors(among(connection, persons.c.id, ids), or_staff=True))
    return sorted(
        found,
        key=lambda one: (-sum(w in fold_umlauts(one.name) for w in words), -one.works, one.name),
    )


def _answers_to(name: Name, words: Sequence[str]) -> bool:
    family, given = (
        fold_umlauts(part).split() for part in (name.literal or name.family, name.given)
    )
    return any(own.startswith(word) for own in family for word in words) and all(
        word[0] in given or any(own.startswith(word) for own in family + given) for word in words
    )


def bearers_of(catalogue: Catalogue, key: str) -> list[Author]:
    """Those who have been printed with this family name and initial."""
    printed = select(authorships.c.person_id).where(authorships.c.name_key == key)
    with catalogue.reading() as connection:
        query = _authors(persons.c.id.in_(printed.correlate(None)))
        return _read(connection, query.order_by(_WORKS.desc(), persons.c.id))


def is_name_in_use(catalogue: Catalogue, key: str) -> bool:
    query = select(work_authors.c.work_id).where(work_authors.c.name_key == key).limit(1)
    with catalogue.reading() as connection:
        return connection.scalar(query) is not None


def candidates_for(catalogue: Catalogue, names: Collection[Name]) -> dict[Name, list[Author]]:
    """For each name, all who share its family name and initial."""
    by_key = defaultdict(list)
    with catalogue.reading() as connection:
        for author in _bearers(connection, set(map(name_key, names))):
            by_key[author.name_key].append(author)
    return {name: by_key[name_key(name)] for name in names}


def authors_of(connection: Connection, work_ids: Collection[str], limit: int) -> list[Author]:
    """Those with the most of these works."""
    count = func.count(authorships.c.work_id.distinct()).label("works")
    query = (
        select(*persons.c["id", "name", "name_key"], count)
        .join_from(authorships, persons, persons.c.id == authorships.c.person_id)
        .where(among(connection, authorships.c.work_id, work_ids))
        .group_by(persons.c.id)
    )
    return _read(
        connection, query.order_by(count.desc(), *persons.c["name_key", "id"]).limit(limit)
    )


def load_authorships(
    connection: Connection, names: dict[str, list[Name]]
) -> dict[str, list[Authorship]]:
    """`names` are each work's authors and editors. One that is not settled yet is left out."""
    rows = rows_of(connection, _AUTHORSHIPS, authorships.c.work_id, names)
    found = defaultdict(list)
    for work_id, position, printed, is_firm, person_id, person, *ids in rows:
        for name in names[work_id][position : position + 1]:
            if name.inverted() == printed:
                shown = ids if is_firm else ("", "")
                found[work_id].append(Authorship(name, person_id, Name.from_csl(person), *shown))
    return found


_AUTHORSHIPS = (
    select(*authorships.c["work_id", "position", "name", "is_firm"])
    .add_columns(*persons.c["id", "name", "orcid", "gnd"])
    .join_from(authorships, persons, persons.c.id == authorships.c.person_id)
    .order_by(authorships.c.position)
)
_OF_WORK = works.c.id == authorships.c.work_id
_WORKS = (
    select(func.count(authorships.c.work_id.distinct()))
    .join(works, _OF_WORK)
    .where(authorships.c.person_id == persons.c.id, _SHOWN)
    .correlate(persons)
    .scalar_subquery()
)


def _bearers(connection: Connection, keys: Collection[str]) -> list[Author]:
    query = _authors(among(connection, persons.c.name_key, keys), or_staff=True)
    return _read(connection, query.order_by(_WORKS.desc(), persons.c.id))


def _authors(condition: ColumnElement[bool], or_staff: bool = False) -> Select[*tuple[Any, ...]]:
    is_staff = select(staff.c.key).where(staff.c.person_id == persons.c.id).exists()
    query = select(*persons.c["id", "name", "name_key"], _WORKS)
    return query.where(condition, or_(_WORKS > 0, is_staff) if or_staff else _WORKS > 0)


def _read(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Author]:
    rows = connection.execute(query)
    return [Author(id_, Name.from_csl(name).inverted(), key, n) for id_, name, key, n in rows]
