"""The catalogue's copy of the staff list."""

import hashlib
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, select

from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.list_standing import rejudge_lists_naming
from harvester.catalogue.people.settling import unsettle_names
from harvester.catalogue.people.staff import StaffMember
from harvester.catalogue.schema.people import staff, staff_units
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.catalogue.store.sql import among, insert_rows

_UNIT_LENGTH = 200


def store_staff(catalogue: Catalogue, members: Sequence[StaffMember]) -> None:
    """Without those who were forgotten. The next merge draws the consequences."""
    exclusions = load_exclusions(catalogue)
    orcids = {member.gnd: member.orcid for member in members if member.gnd and member.orcid}
    listed = [(_row(member, orcids), member) for member in members]
    forgotten = {row["identity"] for row, member in listed if exclusions.excludes_name(member.name)}
    rows = {row["key"]: (row, member) for row, member in listed if row["identity"] not in forgotten}
    with catalogue.reading() as connection:
        if set(connection.scalars(select(staff.c.key))) == rows.keys():
            return
    with catalogue.writing() as connection:
        stored = connection.execute(select(*staff.c["key", "identity", "person_id"])).all()
        person_ids = {row.identity: row.person_id for row in stored}
        new = [rows[key] for key in rows.keys() - {row.key for row in stored}]
        remove_staff(connection, [row.key for row in stored if row.key not in rows])
        insert_rows(
            connection,
            staff,
            [row | {"person_id": person_ids.get(row["identity"])} for row, _ in new],
        )
        units = [
            {"staff_key": row["key"], "rank": rank, "unit": unit[:_UNIT_LENGTH]}
            for row, member in new
            for rank, unit in enumerate(member.units)
        ]
        insert_rows(connection, staff_units, units)
        _reconsider(connection, {row["name_key"] for row, _ in new})


def remove_staff(connection: Connection, keys: Collection[str]) -> None:
    removal = staff.delete().where(among(connection, staff.c.key, keys))
    _reconsider(connection, set(connection.scalars(removal.returning(staff.c.name_key))))


def _reconsider(connection: Connection, name_keys: Collection[str]) -> None:
    unsettle_names(connection, name_keys)
    rejudge_lists_naming(connection, name_keys)


def _row(member: StaffMember, orcids: dict[str, str]) -> dict[str, Any]:
    """Rows are one person if they share an identifier, or have none and share the name."""
    spelling = spelling_of(member.name)
    words = " ".join(word.spelt for word in (spelling.family, *spelling.given))
    identity = _digest(member.orcid or orcids.get(member.gnd) or member.gnd or words)
    row = {
        "identity": identity,
        "name": member.name.to_csl(),
        "name_key": name_key(member.name),
        "orcid": member.orcid,
        "gnd": member.gnd,
        "first_year": member.first_year,
        "last_year": member.last_year,
    }
    return row | {"key": _digest(repr((*row.values(), member.units)))}


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()
