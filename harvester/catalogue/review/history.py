"""The decisions made so far, by the action that made them."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, func, select

from citation_styles import Record
from harvester.catalogue.query.sent import is_sent
from harvester.catalogue.review.corrections import field_text
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import (
    LIST_DECISIONS,
    DecisionKind,
    WorkStatus,
    decision_sightings,
    decisions,
    works,
)
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among
from harvester.core.urls import url_key

_SEPARATIONS = (DecisionKind.KEEP_APART, DecisionKind.SPLIT)


class Change(NamedTuple):
    """`before` is None for a correction that was stored without it."""

    field: str
    before: str | None
    after: str


class PastAction(NamedTuple):
    """`details` and `subject` are those of its last decision, and `size` counts those of its kind.

    The subject is a work's record, or an unstructured sighting's. None: it has been erased.
    `status` is the subject's today, and `sent` counts the works that have gone to an archive.
    """

    id: str
    kinds: list[DecisionKind]
    size: int
    made_by: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    details: dict[str, Any]
    subject: Record | None
    status: str
    changes: list[Change]
    sent: int

    @property
    def kind(self) -> DecisionKind:
        return self.kinds[-1]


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


def actions_on_list(catalogue: Catalogue, url: str) -> list[PastAction]:
    """Those in force, newest first."""
    query = select(*decisions.c["action", "details"]).where(
        decisions.c.kind.in_((*LIST_DECISIONS, DecisionKind.LIST_OWNER)),
        decisions.c.undone_at.is_(None),
    )
    with catalogue.reading() as connection:
        rows = connection.execute(query)
        ids = {row.action for row in rows if url_key(row.details.get("url", "")) == url_key(url)}
        last = select(func.max(decisions.c.id)).where(among(connection, decisions.c.action, ids))
        return _described(connection, last.group_by(decisions.c.action))


def last_separation(catalogue: Catalogue, work_ids: Collection[str]) -> PastAction | None:
    """The latest action in force that kept some of these works apart, or split them."""
    sides = (sightings.c.work_id, decision_sightings.c.apart)
    query = (
        select(decisions.c.id)
        .select_from(decisions.join(decision_sightings).join(sightings))
        .where(decisions.c.undone_at.is_(None), decisions.c.kind.in_(_SEPARATIONS))
        .group_by(decisions.c.id)
        .having(*(func.count(side.distinct()) > 1 for side in sides))
        .order_by(decisions.c.id.desc())
        .limit(1)
    )
    with catalogue.reading() as connection:
        query = query.where(among(connection, sightings.c.work_id, work_ids))
        return next(iter(_described(connection, query)), None)


def _described(connection: Connection, decision_ids: Select[Any]) -> list[PastAction]:
    query = select(decisions).where(decisions.c.id.in_(decision_ids.correlate(None)))
    rows = connection.execute(query.order_by(decisions.c.id.desc())).all()
    return [_describe(connection, row) for row in rows]


def _describe(connection: Connection, last: Row[Any]) -> PastAction:
    own = decisions.c.action == last.action
    query = select(*decisions.c["kind", "details"]).where(own).order_by(decisions.c.id)
    made = connection.execute(query).all()
    bound = decisions.join(decision_sightings).join(sightings).outerjoin(works)
    subject = connection.execute(
        select(func.coalesce(works.c.record, sightings.c.record).label("record"), works.c.status)
        .select_from(bound)
        .where(decisions.c.id == last.id)
        .order_by(decision_sightings.c.apart)
        .limit(1)
    ).first()
    concerned = select(sightings.c.work_id).select_from(
        decisions.join(decision_sightings).join(sightings)
    )
    sent = select(func.count()).where(works.c.id.in_(concerned.where(own)), is_sent())
    kinds = [DecisionKind(row.kind) for row in made]
    if kinds[-1] == DecisionKind.REJECT_LIST:
        sent = sent.where(works.c.status == WorkStatus.REJECTED)
    return PastAction(
        id=last.action,
        kinds=list(dict.fromkeys(kinds)),
        size=kinds.count(kinds[-1]),
        made_by=last.made_by,
        made_at=last.made_at,
        undone_by=last.undone_by,
        undone_at=last.undone_at,
        details=last.details,
        subject=Record.from_csl(subject.record) if subject else None,
        status=(subject.status or "") if subject else "",
        changes=[change for row in made for change in changes_in(row.details)],
        sent=connection.execute(sent.select_from(works)).scalar_one(),
    )


def changes_in(details: Mapping[str, Any]) -> list[Change]:
    """What a correction changed. Other decisions change no field."""
    if "record" not in details:
        return []
    after = Record.from_csl(details["record"])
    before = Record.from_csl(details["before"]) if "before" in details else None
    return [
        Change(name, field_text(before, name) if before else None, field_text(after, name))
        for name in details["fields"]
    ]
