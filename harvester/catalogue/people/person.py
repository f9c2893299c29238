"""A person while it is being put together, and the mentions that it is made of."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import Spelling, spelling_of
from harvester.catalogue.people.staff import StaffMember


@dataclass(eq=False, slots=True)
class Mention:
    """One name in one work. `name` is the list's owner's if that spells out `printed`.

    `clues` are its co-authors and own lists; `order` sorts works by what they say.
    """

    work_id: str
    position: int
    printed: Name
    name: Name
    is_author: bool = True
    is_maker: bool = True
    is_ours: bool = True
    year: int | None = None
    clues: frozenset[Hashable] = frozenset()
    order: str = ""
    pinned_to: str = ""
    is_confirmed: bool = False
    denied: set[str] = field(default_factory=set)

    @property
    def spelling(self) -> Spelling:
        return spelling_of(self.name)

    @property
    def seat(self) -> tuple[str, bool]:
        """Nobody is twice among the authors of a work, or twice among its editors."""
        return self.work_id, self.is_author


@dataclass(eq=False)
class Person:
    """`id` is set if a decision names it. `staff` holds its rows, by their identity."""

    id: str = ""
    decided_name: Name | None = None
    is_split_off: bool = False
    staff: dict[str, list[StaffMember]] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    spellings: set[Spelling] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)
    clues: dict[Hashable, int] = field(default_factory=dict)
    seats: set[tuple[str, bool]] = field(default_factory=set)

    def call(self, name: Name) -> None:
        self.spellings.add(spelling_of(name))
        self.keys.add(name_key(name))

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        self.call(mention.name)
        for clue in mention.clues:
            self.clues[clue] = self.clues.get(clue, 0) + 1
        self.seats.add(mention.seat)

    @property
    def rows(self) -> list[StaffMember]:
        return [row for rows in self.staff.values() for row in rows]

    @property
    def is_named(self) -> bool:
        return bool(self.id or self.staff) or any(one.is_full for one in self.spellings)

    def was_here_in(self, year: int | None) -> bool:
        return any(row.could_publish_in(year) for row in self.rows)

    def could_be(self, spelling: Spelling) -> bool:
        """Only a decision or the staff list brings names together that do not fit each other."""
        return self.spellings == {spelling} or any(
            spelling.fits(one)
            and all(spelling.given_fits(other) for other in self.spellings if other.fits(one))
            for one in self.spellings
        )

    def admits(self, mention: Mention) -> bool:
        is_barred = mention.seat in self.seats or self.id in mention.denied
        return not is_barred and self.could_be(mention.spelling)

    def has_given_name_of(self, spelling: Spelling) -> bool:
        return any(map(spelling.shares_a_given_name, self.spellings))

    @property
    def name(self) -> Name:
        """As decided, else as on the staff list, else the commonest of the fullest."""
        if len(self.mentions) == 1 and not (self.decided_name or self.staff):
            return self.mentions[0].name
        uses = Counter(mention.name for mention in self.mentions)
        listed = [row.name for row in self.rows]
        names = [*filter(None, [self.decided_name]), *listed, *uses]
        return max(
            names,
            key=lambda name: (
                spelling_of(name).is_full,
                name == self.decided_name,
                name in listed,
                not name.family.isupper(),
                uses[name],
                name.inverted(),
            ),
        )


def by_name_key(people: Iterable[Person]) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for person in people:
        for key in person.keys:
            found[key].append(person)
    return found
