"""What reviewers have decided about persons.

Such a decision is bound to the sightings of the works that it is about, its *subjects*. Bound
as `apart` are *witnesses*: works that were the person's, and show later who was meant.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, select

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.works import (
    PERSON_DECISIONS,
    DecisionKind,
    decision_sightings,
    decisions,
)
from harvester.catalogue.store.lasting_decisions import decisions_in_force
from harvester.catalogue.store.sql import among, rows_with
from harvester.core.urls import url_key


class Meant(NamedTuple):
    """A person as the reviewer saw it. `staff` is its identity on the staff list, if any."""

    id: str
    name: Name
    staff: str = ""

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name.to_csl(), "staff": self.staff}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["id"], Name.from_csl(data["name"]), data["staff"])


@dataclass(eq=False)
class PersonRuling:
    """`other` was merged into `person` or split off it. `printed`: the names in the works."""

    id: int
    kind: DecisionKind
    is_in_force: bool
    person: Meant
    other: Meant | None
    printed: list[Name]
    subjects: set[str] = field(default_factory=set)
    witnesses: set[str] = field(default_factory=set)

    @property
    def name_keys(self) -> set[str]:
        people = [self.person, *filter(None, [self.other])]
        return set(map(name_key, [*self.printed, *(meant.name for meant in people)]))


def names_in(details: dict[str, Any]) -> list[Name]:
    """All that a decision about persons stores."""
    people = [details[role]["name"] for role in ("person", "other") if role in details]
    return [Name.from_csl(name) for name in (*people, *details.get("printed", ()))]


def load_person_rulings(connection: Connection) -> list[PersonRuling]:
    """Oldest first, undone ones too, and as yet without their works."""
    return [
        PersonRuling(
            id=row.id,
            kind=DecisionKind(row.kind),
            is_in_force=row.undone_at is None,
            person=Meant.from_json(row.details["person"]),
            other=Meant.from_json(row.details["other"]) if "other" in row.details else None,
            printed=[Name.from_csl(name) for name in row.details["printed"]],
        )
        for row in sorted(rows_with(connection, decisions.c.kind, PERSON_DECISIONS))
    ]


def attach_works(connection: Connection, rulings: Collection[PersonRuling]) -> None:
    by_id = {ruling.id: ruling for ruling in rulings}
    bound = decision_sightings.c
    query = (
        select(bound.decision_id, bound.apart, sightings.c.work_id)
        .join_from(decision_sightings, sightings)
        .where(among(connection, bound.decision_id, by_id), sightings.c.work_id.is_not(None))
    )
    for id_, is_witness, work_id in connection.execute(query) if by_id else ():
        (by_id[id_].witnesses if is_witness else by_id[id_].subjects).add(work_id)


def decided_owners(connection: Connection) -> dict[int, Name | None]:
    """By the key of the list's URL. None: it is nobody's own page."""
    return {
        url_key(owning.details["url"]): Name.from_csl(name) if name else None
        for owning in decisions_in_force(connection, DecisionKind.LIST_OWNER)
        for name in [owning.details["person"]["name"]]
    }


def decided_about(
    connection: Connection, sighting_ids: Collection[int]
) -> tuple[set[int], set[str]]:
    """The lists and name keys of all decisions on persons that touch these, undone ones too."""
    bound = select(decision_sightings.c.decision_id).where(
        among(connection, decision_sightings.c.sighting_id, sighting_ids)
    )
    query = select(decisions.c.details).where(
        decisions.c.id.in_(bound), decisions.c.kind.in_(PERSON_DECISIONS)
    )
    found = connection.scalars(query).all()
    lists = {url_key(details["url"]) for details in found if "url" in details}
    return lists, {name_key(name) for details in found for name in names_in(details)}


def linked_keys(groups: Collection[Collection[str]], keys: Collection[str]) -> set[str]:
    """`keys`, and all that a chain of groups connects with them."""
    groups_with = defaultdict(list)
    for group in groups:
        for key in group:
            groups_with[key].append(group)
    reached, fresh = set(keys), list(keys)
    while fresh:
        for group in groups_with.pop(fresh.pop(), ()):
            fresh += set(group) - reached
            reached.update(group)
    return reached
