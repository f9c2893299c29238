"""Bringing persons and units up to date outside a harvest."""

from sqlalchemy import select

from harvester.catalogue.merging import merge_pending
from harvester.catalogue.people.staff_file import configured_staff
from harvester.catalogue.people.staff_table import store_staff
from harvester.catalogue.schema.people import ListState, list_standings, unsettled_names
from harvester.catalogue.store.database import Catalogue
from harvester.core.config.delivery import DeliveryConfig


def update_people(catalogue: Catalogue, rules: DeliveryConfig, may_clear: bool = False) -> None:
    """Follow the staff list, and settle what an upgrade or a large decision has left.

    Without a staff list the stored one stays, since any command can be run without its
    configuration, unless `may_clear`. Raises UsageError if the list is unreadable.
    """
    if (listed := configured_staff(rules)) or may_clear:
        store_staff(catalogue, listed.members if listed else [])
    lists = select(list_standings.c.url_key).where(list_standings.c.state > ListState.SETTLED)
    with catalogue.reading() as connection:
        is_behind = connection.scalar(select(lists.exists() | select(unsettled_names).exists()))
    if is_behind:
        merge_pending(catalogue)
