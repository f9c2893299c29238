"""Units. A work has those of its own lists, and those where its authors worked at the time."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select, union

from citation_styles.text.folding import fold
from harvester.catalogue.people.ownership import LIKELY_OWN
from harvester.catalogue.people.staff import YEARS_IN_PRESS
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.people import authorships, list_units, staff, staff_units
from harvester.catalogue.schema.works import WorkStatus, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among, rows_of

_work = works.alias("work")
_BY_STAFF: Select[*tuple[Any, ...]] = (
    select(authorships.c.work_id, staff_units.c.unit)
    .join_from(authorships, staff, staff.c.person_id == authorships.c.person_id)
    .join(staff_units)
    .join(_work, _work.c.id == authorships.c.work_id)
    .where(
        authorships.c.is_maker,
        func.coalesce(_work.c.year >= staff.c.first_year, True),
        func.coalesce(_work.c.year <= staff.c.last_year + YEARS_IN_PRESS, True),
    )
)
_BY_SITE: Select[*tuple[Any, ...]] = (
    select(sightings.c.work_id, list_units.c.unit)
    .join_from(sightings, list_units, list_units.c.url_key == sightings.c.url_key)
    .where(sightings.c.ownership >= LIKELY_OWN)
)
_WIDEST_FIRST = (
    _BY_STAFF.order_by(staff_units.c.rank, staff_units.c.unit),
    _BY_SITE.order_by(func.length(list_units.c.unit), list_units.c.unit),
)


def unit_key(unit: str) -> str:
    """Units are compared without case or punctuation, and a site may be given as its URL."""
    return fold(unit.rpartition("://")[2].removeprefix("www."))


def in_unit(connection: Connection, unit: str) -> ColumnElement[bool]:
    """On the table `works`."""
    names = _spellings(connection, unit)
    return or_(
        *(
            works.c.id.in_(query.with_only_columns(work_id).where(among(connection, column, names)))
            for query in (_BY_STAFF, _BY_SITE)
            for work_id, column in [query.selected_columns]
        )
    )


def is_unit(catalogue: Catalogue, unit: str) -> bool:
    with catalogue.reading() as connection:
        return bool(_spellings(connection, unit))


def _spellings(connection: Connection, unit: str) -> list[str]:
    known = connection.scalars(union(select(staff_units.c.unit), select(list_units.c.unit)))
    return [name for name in known if unit_key(name) == unit_key(unit)]


def load_units(connection: Connection, work_ids: Collection[str]) -> dict[str, list[str]]:
    """By work: the staff list's first, and of each kind the widest first."""
    found: dict[str, list[str]] = defaultdict(list)
    for query in _WIDEST_FIRST:
        for id_, name in rows_of(connection, query, query.selected_columns[0], work_ids):
            if name not in found[id_]:
                found[id_].append(name)
    return found


def count_units(connection: Connection, work_ids: Collection[str]) -> Counter[str]:
    return Counter(unit for units in load_units(connection, work_ids).values() for unit in units)


def all_units(catalogue: Catalogue) -> Counter[str]:
    """With their works, apart from those that are rejected or set aside."""
    shown = select(works.c.id).where(works.c.status.in_((WorkStatus.NEW, WorkStatus.APPROVED)))
    with catalogue.reading() as connection:
        return count_units(connection, connection.scalars(shown).all())


def units_of_person(connection: Connection, person_id: str, work_ids: Collection[str]) -> list[str]:
    """Those on the staff list, and the sites that list most of the person's several works."""
    listed = select(staff_units.c.unit).join(staff).where(staff.c.person_id == person_id)
    units = list(connection.scalars(listed.order_by(staff_units.c.rank, staff_units.c.unit)))
    query = _BY_SITE.where(among(connection, sightings.c.work_id, work_ids)).distinct()
    sites = Counter(unit for _, unit in connection.execute(query))
    usual = [unit for unit, count in sites.items() if count > max(1, len(work_ids) / 2)]
    return list(dict.fromkeys(units + sorted(usual, key=lambda unit: (len(unit), unit))))
