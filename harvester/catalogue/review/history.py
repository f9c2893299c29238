"""The decisions made so far, by the action that made them."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from citation_styles import Record
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import DecisionKind, decision_sightings, decisions, works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among


class PastAction(NamedTuple):
    """`kind` and `subject` are those of its last decision, and `size` counts those of that kind.

    The subject is a work's record, or an unstructured sighting's. None: it has been erased.
    """

    id: str
    kind: DecisionKind
    size: int
    made_by: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    subject: Record | None


def recent_actions(catalogue: Catalogue, offset: int, limit: int) -> list[PastAction]:
    """Newest first."""
    last = func.max(decisions.c.id)
    query = select(last).group_by(decisions.c.action).order_by(last.desc())
    with catalogue.reading() as connection:
        return _described(connection, query.offset(offset).limit(limit))


def past_action(catalogue: Catalogue, action_id: str) -> PastAction | None:
    if not (action_id.isascii() and action_id.isalnum()):
        return None
    query = select(func.max(decisions.c.id)).where(decisions.c.action == action_id)
    with catalogue.reading() as connection:
        return next(iter(_described(connection, query)), None)


def last_separation(catalogue: Catalogue, work_ids: Collection[str]) -> PastAction | None:
    """The latest action in force that kept some of these works apart, or split them."""
    sides = (sightings.c.work_id, decision_sightings.c.apart)
    query = (
        select(decisions.c.id)
        .select_from(decisions.join(decision_sightings).join(sightings))
        .where(decisions.c.undone_at.is_(None))
        .group_by(decisions.c.id)
        .having(*(func.count(side.distinct()) > 1 for side in sides))
        .order_by(decisions.c.id.desc())
        .limit(1)
    )
    with catalogue.reading() as connection:
        query = query.where(among(connection, sightings.c.work_id, work_ids))
        return next(iter(_described(connection, query)), None)


def _described(connection: Connection, decision_ids: Select[Any]) -> list[PastAction]:
    siblings = decisions.alias()
    size = select(func.count()).where(
        siblings.c.action == decisions.c.action, siblings.c.kind == decisions.c.kind
    )
    subject = (
        select(func.coalesce(works.c.record, sightings.c.record))
        .select_from(decision_sightings.join(sightings).outerjoin(works))
        .where(decision_sightings.c.decision_id == decisions.c.id)
        .order_by(decision_sightings.c.apart)
        .limit(1)
    )
    query = (
        select(decisions, size.label("size"), subject.label("subject"))
        .where(decisions.c.id.in_(decision_ids.correlate(None)))
        .order_by(decisions.c.id.desc())
    )
    return [
        PastAction(
            id=row.action,
            kind=DecisionKind(row.kind),
            size=row.size,
            made_by=row.made_by,
            made_at=row.made_at,
            undone_by=row.undone_by,
            undone_at=row.undone_at,
            subject=row.subject and Record.from_csl(row.subject),
        )
        for row in connection.execute(query)
    ]
