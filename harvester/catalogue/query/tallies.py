"""The few facts about many works that reports count."""

from typing import NamedTuple

from sqlalchemy import select

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import NEWEST_FIRST
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.people import list_names, persons, staff
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue


class WorkFacts(NamedTuple):
    id: str
    year: int | None
    type: str
    held: bool
    is_on_a_site: bool


def work_facts(catalogue: Catalogue, selection: Selection) -> list[WorkFacts]:
    query = select(*works.c["id", "year", "type", "held", "source"]).order_by(*NEWEST_FIRST)
    with catalogue.reading() as connection:
        rows = connection.execute(query.where(*selection.conditions(connection)))
        return [
            WorkFacts(id_, year, kind, held, SightingKind(source).is_harvested)
            for id_, year, kind, held, source in rows
        ]


def own_person_ids(catalogue: Catalogue) -> list[str]:
    """Those on the staff list or, without one, those whom the lists show to publish here."""
    listed = select(staff.c.person_id).where(staff.c.person_id.is_not(None))
    members = select(list_names.c.name_key).where(list_names.c.is_member)
    shown = select(persons.c.id).where(
        persons.c.merged_into.is_(None), persons.c.name_key.in_(members)
    )
    with catalogue.reading() as connection:
        return sorted(set(connection.scalars(listed)) or set(connection.scalars(shown)))
