"""Which works have gone to an archive, under their own id or one that was merged into them."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, select

from harvester.catalogue.schema.ledger import DeliveryState, deliveries
from harvester.catalogue.schema.works import WorkStatus, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among


def is_sent() -> ColumnElement[bool]:
    """A condition on the table `works`."""
    stored = select(deliveries.c.work_id).where(deliveries.c.state != DeliveryState.FAILED)
    sent, merged = stored.cte(recursive=True, nesting=True), works.alias()
    successors = select(merged.c.merged_into).join(sent, sent.c.work_id == merged.c.id)
    sent = sent.union(successors.where(merged.c.merged_into.is_not(None)))
    return works.c.id.in_(select(sent.c.work_id))


def is_in_queue() -> ColumnElement[bool]:
    """On the table `works`: undecided, and neither in the archive nor on its way there."""
    return (works.c.status == WorkStatus.NEW) & ~works.c.held & ~is_sent()


def sent_among(catalogue: Catalogue, work_ids: Collection[str]) -> set[str]:
    with catalogue.reading() as connection:
        query = select(works.c.id).where(among(connection, works.c.id, work_ids), is_sent())
        return set(connection.scalars(query))
