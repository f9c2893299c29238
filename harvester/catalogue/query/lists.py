"""What is known about one publication list as a whole."""

from typing import NamedTuple

from sqlalchemy import select

from citation_styles import Name
from harvester.catalogue.people.person_rulings import decided_owners
from harvester.catalogue.schema.people import list_standings, list_units
from harvester.catalogue.store.database import Catalogue
from harvester.core.urls import url_key


class ListStanding(NamedTuple):
    """`ownership` is the mean of its entries'."""

    owner: Name | None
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
        units = connection.scalars(select(list_units.c.unit).filter_by(url_key=key))
        is_decided = key in decided_owners(connection)
        return ListStanding(owner, is_decided, row.ownership, sorted(units, key=len))
