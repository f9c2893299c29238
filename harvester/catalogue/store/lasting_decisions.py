"""The decisions in force that cover a list or one of its sections."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from harvester.catalogue.schema.works import LASTING_DECISIONS, DecisionKind, decisions
from harvester.core.urls import url_key


class Lasting(NamedTuple):
    """`details` has the list's `url`, and the headings of the `section`, if it is about one."""

    id: int
    action: str
    kind: DecisionKind
    details: dict[str, Any]


def lasting_decisions(connection: Connection, *kinds: DecisionKind) -> dict[int, list[Lasting]]:
    """By their page, oldest first."""
    query = select(*decisions.c[*Lasting._fields]).where(
        decisions.c.kind.in_(kinds or LASTING_DECISIONS), decisions.c.undone_at.is_(None)
    )
    found = defaultdict(list)
    for id_, action, kind, details in connection.execute(query.order_by(decisions.c.id)):
        found[url_key(details["url"])].append(Lasting(id_, action, DecisionKind(kind), details))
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
