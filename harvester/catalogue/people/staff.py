"""The staff list: who worked here when, where, and under which identifiers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from citation_styles import Name
from harvester.catalogue.matching.name_keys import family_key, may_be_same_person
from harvester.catalogue.matching.spelling import spelling_of

# What was written here often appears in the year after its author left.
YEARS_IN_PRESS = 1


@dataclass(frozen=True)
class StaffMember:
    """One row. A person may have several, for other names or other periods."""

    name: Name
    orcid: str = ""
    gnd: str = ""
    first_year: int | None = None
    last_year: int | None = None
    units: tuple[str, ...] = ()

    def could_publish_in(self, year: int | None) -> bool:
        if year is None:
            return True
        return (self.first_year or year) <= year <= (self.last_year or year) + YEARS_IN_PRESS


class StaffList:
    """`problems` names the columns, rows and cells that could not be used."""

    def __init__(self, members: Iterable[StaffMember], problems: Iterable[str] = ()) -> None:
        self.members = list(members)
        self.problems = list(problems)
        self._by_family = defaultdict(list)
        for member in self.members:
            self._by_family[family_key(member.name)].append(member)

    def named(self, name: Name) -> list[StaffMember]:
        """All who could be meant."""
        namesakes = self._by_family.get(family_key(name), ())
        is_family = spelling_of(name).family.is_same
        return [
            one
            for one in namesakes
            if is_family(spelling_of(one.name).family) and may_be_same_person(name, one.name)
        ]
