"""What is known about one publication list as a whole."""

from typing import NamedTuple

from sqlalchemy import func, select

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.person_rulings import decided_owners
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.people import authorships, list_standings, list_units, persons
from harvester.catalogue.store.database import Catalogue
from harvester.core.urls import url_key


class ListStanding(NamedTuple):
    """`ownership` is the mean of its entries'. `owner_id` is empty if the owner wrote none."""

    owner: Name | None
    owner_id: str
    is_owner_decided: bool
    ownership: float
    units: list[str]


def list_standing(catalogue: Catalogue, url: str) -> ListStanding | None:
    """None unless the URL has or had a list, and a merge has run since."""
    key = url_key(url)
    with catalogue.reading() as connection:
        row = connection.execute(select(list_standings).filter_by(url_key=key)).first()
        if row is None or row.ownership is None:
            return None
        owner = Name.from_csl(row.owner) if row.owner else None
        listed = select(sightings.c.work_id).where(sightings.c.url_key == key)
        query = (
            select(*persons.c["id", "name"])
            .join(authorships, authorships.c.person_id == persons.c.id)
            .where(authorships.c.work_id.in_(listed))
            .where(authorships.c.name_key == (name_key(owner) if owner else ""))
            .group_by(persons.c.id)
            .order_by(func.count().desc(), persons.c.id)
        )
        fitting = (
            id_
            for id_, name in connection.execute(query).all()
            if owner and spelling_of(owner).given_fits(spelling_of(Name.from_csl(name)))
        )
        units = connection.scalars(select(list_units.c.unit).filter_by(url_key=key))
        is_decided = key in decided_owners(connection)
        return ListStanding(
            owner, next(fitting, ""), is_decided, row.ownership, sorted(units, key=len)
        )
