"""Keeping persons in step with the works, one name at a time.

All who share a family name and an initial are settled together, along with the names that a
decision or the staff list ties to them. Nothing else is read, so the cost follows what changed.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.people.clustering import cluster
from harvester.catalogue.people.identifiers import firm_mentions
from harvester.catalogue.people.mentions import known_persons, load_mentions
from harvester.catalogue.people.person import Mention, Person
from harvester.catalogue.people.person_ids import assign_ids
from harvester.catalogue.people.person_rulings import attach_works, linked_keys, load_person_rulings
from harvester.catalogue.schema.people import authorships, persons, staff, unsettled_names
from harvester.catalogue.schema.works import work_authors, works
from harvester.catalogue.store.sql import (
    delete_rows,
    first_batch,
    insert_tuples,
    rows_of,
    rows_with,
    update_rows,
    upsert_rows,
)

# Settling this many mentions takes as long as merging one entry.
_MENTIONS_PER_ENTRY = 4
_UNSETTLED = select(
    unsettled_names.c.name_key,
    select(func.count())
    .where(work_authors.c.name_key == unsettled_names.c.name_key)
    .scalar_subquery(),
)
_other = staff.alias()
_IS_PERSON = persons.c.id == authorships.c.person_id
# From the name in the column to those in the query.
_TIES = (
    (
        select(_other.c.name_key).join(staff, staff.c.identity == _other.c.identity),
        staff.c.name_key,
    ),
    # What was one person until now, since only one of its parts can keep the id.
    (select(persons.c.name_key).join(authorships, _IS_PERSON).distinct(), authorships.c.name_key),
    (select(authorships.c.name_key).join(persons, _IS_PERSON).distinct(), persons.c.name_key),
)
_SEATS = (
    select(authorships, works.c.merged_into)
    .join(works, works.c.id == authorships.c.work_id)
    .order_by(*authorships.primary_key)
)


def unsettle_works(connection: Connection, work_ids: Collection[str]) -> set[str]:
    """Returns the name keys that they have, or had when they were last settled."""
    keys = {
        key
        for table in (work_authors, authorships)
        for (key,) in rows_with(connection, table.c.work_id, work_ids, "name_key")
    }
    unsettle_names(connection, keys)
    return keys


def unsettle_names(connection: Connection, name_keys: Collection[str]) -> None:
    upsert_rows(connection, unsettled_names, [{"name_key": key} for key in name_keys])


def settle_persons(connection: Connection, size: int) -> bool:
    """One batch, which takes as long as one of `size` entries. Returns whether there was any."""
    keys = first_batch(connection, _UNSETTLED, _MENTIONS_PER_ENTRY * size)
    settle_names(connection, keys)
    return bool(keys)


def settle_names(connection: Connection, name_keys: Collection[str]) -> None:
    if not name_keys:
        return
    rulings = load_person_rulings(connection)
    keys = _with_tied_names(connection, name_keys, [ruling.name_keys for ruling in rulings])
    rulings = [r for r in rulings if r.is_in_force and not keys.isdisjoint(r.name_keys)]
    attach_works(connection, rulings)
    mentions = load_mentions(connection, keys)
    people = cluster(mentions, known_persons(connection, keys, rulings, mentions))
    _save(connection, keys, people, mentions)
    delete_rows(connection, unsettled_names.c.name_key, keys)


def _with_tied_names(
    connection: Connection, name_keys: Collection[str], by_decisions: list[set[str]]
) -> set[str]:
    keys, reached = set[str](), set(name_keys)
    while reached != keys:
        keys = linked_keys(by_decisions, reached)
        reached = keys | {
            key for query, column in _TIES for (key,) in rows_of(connection, query, column, keys)
        }
    return keys


def _save(
    connection: Connection, keys: Collection[str], people: list[Person], mentions: Sequence[Mention]
) -> None:
    earlier = {row.id: row._asdict() for row in rows_with(connection, persons.c.name_key, keys)}
    successors = {id_: row["merged_into"] for id_, row in earlier.items() if row["merged_into"]}
    listed = rows_with(connection, staff.c.name_key, keys)
    of_staff = {row.identity: row.person_id for row in listed if row.person_id}
    stored = rows_of(connection, _SEATS, authorships.c.name_key, keys)

    def held_by_others(ids: list[str]) -> set[str]:
        return {row.id for row in rows_with(connection, persons.c.id, ids, "id")} - earlier.keys()

    of_mentions = _earlier_ids(stored, mentions)
    retired = assign_ids(people, of_mentions, of_staff, successors, held_by_others)

    rows = {person.id: _person_row(person) for person in people}
    for id_, heir in (successors | retired).items():
        if id_ in earlier and id_ not in rows:
            rows[id_] = earlier[id_] | {"merged_into": heir, "orcid": "", "gnd": ""}
    vanished = earlier.keys() - rows.keys()
    upsert_rows(connection, persons, [row for id_, row in rows.items() if row != earlier.get(id_)])
    # Every retired id leads straight to a living one, or goes with it.
    for id_, heir in retired.items():
        connection.execute(persons.update().filter_by(merged_into=id_), {"merged_into": heir})
    for column in persons.c["id", "merged_into"]:
        delete_rows(connection, column, vanished)

    firm = firm_mentions(people)
    seats = {_authorship(m, person, m in firm) for person in people for m in person.mentions}
    changed = {seat[0] for seat in seats.symmetric_difference(row[:-1] for row in stored)}
    delete_rows(connection, authorships.c.name_key, changed)
    insert_tuples(connection, authorships, sorted(seat for seat in seats if seat[0] in changed))
    ids = {identity: person.id for person in people for identity in person.staff}
    changes = [{"key": row.key, "person_id": ids[row.identity]} for row in listed]
    update_rows(connection, staff, "key", changes)


def _earlier_ids(
    stored: Sequence[Sequence[Any]], mentions: Sequence[Mention]
) -> dict[Mention, str]:
    earlier = defaultdict(list)
    for key, work_id, position, name, person_id, _, _, merged_into in stored:
        earlier[merged_into or work_id, key].append((name, position, person_id))
    found = {}
    for mention in mentions if earlier else ():
        if rows := earlier.get((mention.work_id, name_key(mention.printed))):
            name, position = mention.printed.inverted(), mention.position
            found[mention] = max(rows, key=lambda row: (row[0] == name, row[1] == position))[2]
    return found


def _person_row(person: Person) -> dict[str, Any]:
    name: Name = person.name
    row = {"id": person.id, "merged_into": None, "name": name.to_csl(), "name_key": name_key(name)}
    for kind in ("orcid", "gnd"):
        values = {getattr(member, kind) for member in person.rows} - {""}
        row[kind] = values.pop() if len(values) == 1 else ""
    return row


def _authorship(mention: Mention, person: Person, is_firm: bool) -> tuple[Any, ...]:
    """A row of `authorships`."""
    name, place = mention.printed, (mention.work_id, mention.position)
    return name_key(name), *place, name.inverted(), person.id, mention.is_maker, is_firm
