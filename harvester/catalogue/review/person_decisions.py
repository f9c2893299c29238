"""Deciding who somebody is. `people.person_rulings` says how these decisions are stored."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from citation_styles import Name
from citation_styles.names import parse_name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.person_ids import ID_LENGTH, cut_id
from harvester.catalogue.people.person_rulings import Meant
from harvester.catalogue.query.people import resolve_person
from harvester.catalogue.query.works import resolve_id
from harvester.catalogue.review.decisions import Action, DecisionError
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.people import authorships, persons, staff
from harvester.catalogue.schema.works import DecisionKind, works
from harvester.catalogue.store.sql import among
from harvester.core.urls import url_key


class _Printed(NamedTuple):
    work_id: str
    name: Name
    person_id: str


def confirm_person(action: Action, person_id: str, work_id: str, printed: str = "") -> None:
    """One of the work's names is this person. `printed` says which, if that is not plain."""
    connection = action.connection
    person, work_id = _meant(connection, person_id), resolve_id(connection, work_id)
    names = _printed(connection, authorships.c.work_id == work_id)
    if printed:
        wanted = {printed, parse_name(printed).inverted()}
        fitting = [one for one in names if one.name.inverted() in wanted]
    else:
        fitting = [one for one in names if one.person_id == person.id] or [
            one for one in names if name_key(one.name) == name_key(person.name)
        ]
    if len({one.name for one in fitting}) != 1:
        choices = "; ".join(one.name.inverted() for one in names)
        raise DecisionError(f"{work_id}: say which of its names is meant: {choices}")
    if any(one.person_id == person.id and one.name != fitting[0].name for one in names):
        raise DecisionError(f"{work_id}: another of its names is this person; deny that first")
    witness = _fullest(_of_person(connection, person.id), without={work_id})
    _record(action, DecisionKind.CONFIRM_PERSON, fitting, witness, person)


def deny_person(action: Action, person_id: str, work_ids: Collection[str]) -> None:
    """These works are not this person's, and never become so, whoever's they are now."""
    connection = action.connection
    person = _meant(connection, person_id)
    own, denied = _of_person(connection, person.id), {resolve_id(connection, i) for i in work_ids}
    others = among(connection, authorships.c.work_id, denied - {one.work_id for one in own})
    alike = _printed(connection, others & (authorships.c.name_key == name_key(person.name)))
    subjects, witness = _in_works(own + alike, denied), _fullest(own, without=denied)
    if not witness and not person.staff:
        # Nothing else is the person's. So these keep the id, and later works are somebody else's.
        person = Meant(cut_id(action.id, person.id), person.name)
    _record(action, DecisionKind.DENY_PERSON, subjects, witness, person)


def merge_persons(action: Action, person_id: str, other_id: str) -> None:
    """The other becomes this person, whose name stays. Both ids stay valid."""
    connection = action.connection
    person, other = _meant(connection, person_id), _meant(connection, other_id)
    if person.id == other.id:
        raise DecisionError("a merge needs two different persons")
    orcids = connection.scalars(
        select(persons.c.orcid).where(persons.c.id.in_((person.id, other.id)))
    )
    if len(set(orcids) - {""}) > 1:
        raise DecisionError("the staff list gives these persons different ORCIDs")
    subjects, own = _of_person(connection, other.id), _of_person(connection, person.id)
    if not subjects and not own:
        raise DecisionError("neither of these persons has a work")
    witness = _fullest(own, without={one.work_id for one in subjects})
    _record(action, DecisionKind.MERGE_PERSONS, subjects, witness, person, other)


def split_person(action: Action, person_id: str, work_ids: Collection[str]) -> str:
    """These works are those of a namesake, whose new id is returned."""
    connection = action.connection
    person = _meant(connection, person_id)
    own = _of_person(connection, person.id)
    leaving = _in_works(own, [resolve_id(connection, work_id) for work_id in work_ids])
    staying = [one for one in own if one not in leaving]
    if not leaving or not (staying or person.staff):
        raise DecisionError("a split needs works on both sides")
    other = Meant(cut_id(action.id, person.id), _fullest(leaving)[0].name)
    _record(action, DecisionKind.SPLIT_PERSON, leaving, staying, person, other)
    return other.id


def name_list_owner(action: Action, url: str, owner: str) -> None:
    """`owner` is a person's id or a name; if it is empty, the list is nobody's own page."""
    connection, owner = action.connection, owner.strip()
    query = select(sightings.c.id).where(
        sightings.c.url_key == url_key(url), sightings.c.kind == SightingKind.LIST
    )
    if not (entries := connection.scalars(query).all()):
        raise DecisionError(f"{url}: the catalogue has no list at this address")
    if len(owner) == ID_LENGTH and set(owner) <= set("0123456789abcdef"):
        person = _meant(connection, owner)
    else:
        person = Meant("", parse_name(owner) if owner else Name())
        if owner and not (person.name.family and person.name.given):
            raise DecisionError(f"{owner}: give a family name and a given name")
    details = {"url": url, "person": person.to_json(), "printed": [person.name.to_csl()]}
    action.record(DecisionKind.LIST_OWNER, entries, details)


def _meant(connection: Connection, person_id: str) -> Meant:
    id_ = resolve_person(connection, person_id)
    name = connection.execute(select(persons.c.name).where(persons.c.id == id_)).scalar_one()
    identities = connection.scalars(select(staff.c.identity).where(staff.c.person_id == id_))
    return Meant(id_, Name.from_csl(name), min(identities, default=""))


def _of_person(connection: Connection, person_id: str) -> list[_Printed]:
    return _printed(connection, authorships.c.person_id == person_id)


def _printed(connection: Connection, condition: ColumnElement[bool]) -> list[_Printed]:
    query = select(authorships, works.c.record).join(works, works.c.id == authorships.c.work_id)
    rows = connection.execute(
        query.where(condition).order_by(*authorships.c["work_id", "position"])
    )
    return [
        _Printed(row.work_id, Name.from_csl(name), row.person_id)
        for row in rows
        for names in [row.record.get("author", []) + row.record.get("editor", [])]
        for name in names[row.position : row.position + 1]
    ]


def _in_works(own: Sequence[_Printed], work_ids: Collection[str]) -> list[_Printed]:
    if foreign := set(work_ids) - {one.work_id for one in own}:
        raise DecisionError(f"{min(foreign)}: not a work of this person")
    return [one for one in own if one.work_id in work_ids]


def _fullest(own: Sequence[_Printed], without: Collection[str] = ()) -> list[_Printed]:
    others = [one for one in own if one.work_id not in without]
    return sorted(others, key=lambda one: not spelling_of(one.name).is_full)[:1]


def _record(
    action: Action,
    kind: DecisionKind,
    subjects: Sequence[_Printed],
    witnesses: Sequence[_Printed],
    person: Meant,
    other: Meant | None = None,
) -> None:
    def sightings_of(some: Sequence[_Printed]) -> set[int]:
        in_works = among(action.connection, sightings.c.work_id, {one.work_id for one in some})
        return set(action.connection.scalars(select(sightings.c.id).where(in_works)))

    names = dict.fromkeys(one.name for one in (*subjects, *witnesses))
    details: dict[str, Any] = {"person": person.to_json(), "printed": [n.to_csl() for n in names]}
    if other:
        details["other"] = other.to_json()
    action.record(kind, sightings_of(subjects), details, apart=sightings_of(witnesses))
