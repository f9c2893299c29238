"""Removing a forgotten person from the persons, the staff list and the decisions about them."""

from sqlalchemy import Connection, select

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.people.list_standing import settle_lists
from harvester.catalogue.people.person_rulings import names_in
from harvester.catalogue.people.settling import settle_persons, unsettle_names
from harvester.catalogue.people.staff_table import remove_staff
from harvester.catalogue.schema.people import ListState, list_standings, persons, staff
from harvester.catalogue.schema.works import PERSON_DECISIONS, decisions
from harvester.catalogue.store.exclusions import Exclusions
from harvester.catalogue.store.sql import among

_BATCH_SIZE = 2000


def erase_person_decisions(connection: Connection, target: Exclusions) -> None:
    """Before the works are merged anew, since these put names on them."""
    query = select(*decisions.c["id", "details"]).where(decisions.c.kind.in_(PERSON_DECISIONS))
    for id_, details in connection.execute(query).all():
        # One that stays may lose its last sighting, and go too.
        unsettle_names(connection, set(map(name_key, names := names_in(details))))
        if any(map(target.excludes_name, names)):
            connection.execute(decisions.delete().where(decisions.c.id == id_))


def erase_people(connection: Connection, target: Exclusions) -> None:
    """After the sightings have gone. What is derived from them is derived anew."""

    def is_meant(name: dict[str, str]) -> bool:
        return target.excludes_name(Name.from_csl(name))

    listed = connection.execute(select(*staff.c["key", "identity", "name"])).all()
    identities = {row.identity for row in listed if is_meant(row.name)}
    remove_staff(connection, [row.key for row in listed if row.identity in identities])
    connection.execute(list_standings.update(), {"state": ListState.TO_READ.value})
    while settle_lists(connection, _BATCH_SIZE) or settle_persons(connection, _BATCH_SIZE):
        pass
    retired = select(*persons.c["id", "name"]).where(persons.c.merged_into.is_not(None))
    ids = [id_ for id_, name in connection.execute(retired).all() if is_meant(name)]
    connection.execute(persons.delete().where(among(connection, persons.c.id, ids)))
