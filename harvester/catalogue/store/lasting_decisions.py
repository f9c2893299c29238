"""The decisions in force that cover a list or one of its sections."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from harvester.catalogue.schema.works import LASTING_DECISIONS, DecisionKind, decisions
from harvester.catalogue.store.sql import rows_of
from harvester.core.urls import url_key


class Lasting(NamedTuple):
    """`details` has the list's `url`, and the headings of the `section`, if it is about one."""

    id: int
    action: str
    kind: DecisionKind
    details: dict[str, Any]


_IN_FORCE = select(*decisions.c[*Lasting._fields]).where(decisions.c.undone_at.is_(None))


def decisions_in_force(connection: Connection, *kinds: DecisionKind) -> list[Lasting]:
    """Oldest first."""
    rows = sorted(rows_of(connection, _IN_FORCE, decisions.c.kind, kinds))
    return [Lasting(id_, action, DecisionKind(kind), rest) for id_, action, kind, rest in rows]


def lasting_decisions(connection: Connection, *kinds: DecisionKind) -> dict[int, list[Lasting]]:
    """By their page, oldest first."""
    found = defaultdict(list)
    for decision in decisions_in_force(connection, *kinds or LASTING_DECISIONS):
        found[url_key(decision.details["url"])].append(decision)
    return dict(found)


def rejected_lists(connection: Connection) -> set[int]:
    """The pages that are rejected as a whole, with no section accepted since."""
    rejected = set()
    verdicts = lasting_decisions(connection, DecisionKind.ACCEPT_LIST, DecisionKind.REJECT_LIST)
    for page, some in verdicts.items():
        for verdict in some:
            if verdict.kind is DecisionKind.ACCEPT_LIST:
                rejected.discard(page)
            elif not verdict.details["section"]:
                rejected.add(page)
    return rejected
