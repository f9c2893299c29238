"""Which printed names are one person. The same mentions give the same persons in any order.

Written-out given names decide. An initial joins a person on evidence: co-authors or a list in
common, or being the one member of staff whom it fits. What nothing connects stays apart.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from citation_styles import Name
from harvester.catalogue.people.name_keys import name_key
from harvester.catalogue.people.spelling import Spelling, spelling_of
from harvester.catalogue.people.staff import StaffMember

# An initial that two persons could claim goes to one who has this many times the evidence.
_CLEAR_LEAD = 3
_MAX_ROUNDS = 8


@dataclass(eq=False)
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
    clues: set[Hashable] = field(default_factory=set)
    seats: set[tuple[str, bool]] = field(default_factory=set)

    def call(self, name: Name) -> None:
        self.spellings.add(spelling_of(name))
        self.keys.add(name_key(name))

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        self.call(mention.name)
        self.clues |= mention.clues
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
        return any(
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


def cluster(mentions: Iterable[Mention], known: Sequence[Person]) -> list[Person]:
    """`known` are the persons that decisions and the staff list give, and are filled in."""
    pinned = {person.id: person for person in known if person.id}
    free = defaultdict(list)
    for mention in sorted(mentions, key=_fullest_first):
        if mention.pinned_to:
            pinned[mention.pinned_to].add(mention)
        else:
            free[name_key(mention.name)].append(mention)
    known_as = _by_key(known)
    found = list(known)
    for key in sorted(free):
        block = list(known_as[key])
        rest = _join_by_given_name(free[key], block)
        rest = _join_on_evidence(rest, block)
        rest = _join_on_evidence(_join_only_colleague(rest, block), block)
        found += block[len(known_as[key]) :] + _group_strangers(rest)
    return [person for person in found if person.mentions or person.staff]


def firm_mentions(people: Sequence[Person]) -> set[Mention]:
    """Those that may carry their person's identifiers: a wrong one marks a stranger's profile."""
    alike = _by_key(people)
    twins = Counter((m.seat, m.spelling) for person in people for m in person.mentions)
    return {
        mention
        for person in people
        if person.staff
        for mention in person.mentions
        if mention.is_confirmed
        or (
            twins[mention.seat, mention.spelling] == 1
            and _is_firm(mention, person, alike[name_key(mention.name)])
        )
    }


def _is_firm(mention: Mention, person: Person, alike: Sequence[Person]) -> bool:
    spelling = mention.spelling
    if not person.was_here_in(mention.year) or not spelling.given:
        return False
    if mention.pinned_to and spelling.is_full:
        return True
    if spelling.is_full:
        # It is in doubt if the staff list's name fits somebody else as well.
        return not any(
            other.has_given_name_of(spelling_of(row.name))
            for other in alike
            if other is not person and not _was_turned_away(other, person)
            if not other.staff or other.was_here_in(mention.year)
            for row in person.rows
        )
    known = [
        *(spelling_of(row.name) for row in person.rows),
        *(s for s in person.spellings if s.is_full),
    ]
    return len(spelling.given) <= max(len(one.given) for one in known) and not any(
        other.could_be(spelling)
        for other in alike
        if other is not person and other.is_named
        if other.mentions or other.was_here_in(mention.year)
    )


def _was_turned_away(other: Person, person: Person) -> bool:
    return bool(other.mentions) and all(person.id in m.denied for m in other.mentions)


def _by_key(people: Iterable[Person]) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for person in people:
        for key in person.keys:
            found[key].append(person)
    return found


def _fullest_first(mention: Mention) -> tuple[object, ...]:
    given, family = mention.spelling.given, mention.spelling.family
    letters = sum(len(word.spelt) for word in given)
    has_umlaut = family.plain != family.spelt
    place = mention.order, mention.position, mention.work_id
    return bool(mention.denied), -len(given), -letters, not has_umlaut, mention.spelling, place


def _join_by_given_name(mentions: Sequence[Mention], block: list[Person]) -> list[Mention]:
    """Adds the new persons to `block`. Returns the mentions that their name does not place."""
    rest = []
    full = {mention.spelling for mention in mentions if mention.spelling.is_full}
    for mention in mentions:
        spelling = mention.spelling
        if not spelling.is_full and not mention.name.literal:
            rest.append(mention)
            continue
        fitting = [
            person
            for person in block
            if (person.has_given_name_of(spelling) or spelling in person.spellings)
            and person.admits(mention)
            and not _is_contested(person, spelling, full)
        ]
        if len(fitting) > 1:
            same = [person for person in fitting if spelling in person.spellings]
            here = [p for p in fitting if not p.staff or p.was_here_in(mention.year)]
            # Of namesakes on the staff list, only one may have been here at the time.
            fitting = here if len(here) == 1 and len(same) > 1 else fitting
        if not fitting:
            block.append(Person())
            fitting = block[-1:]
        if len(fitting) == 1:
            fitting[0].add(mention)
        else:
            rest.append(mention)
    return rest


def _is_contested(person: Person, spelling: Spelling, others: Iterable[Spelling]) -> bool:
    """Neither Ole J. nor Ole T. Wendt may take the staff list's Ole Wendt by coming first."""
    known = max(len(one.given) for one in person.spellings)
    return len(spelling.given) > known and any(
        not other.given_fits(spelling)
        and person.has_given_name_of(other)
        and person.could_be(other)
        for other in others
    )


def _join_on_evidence(mentions: list[Mention], block: Sequence[Person]) -> list[Mention]:
    """A mention that has joined is evidence for the next round, but not within its own."""
    for _ in range(_MAX_ROUNDS):
        holders = defaultdict(list)
        for person in block:
            for clue in person.clues:
                holders[clue].append(person)
        choices = [(mention, _best_supported(mention, holders)) for mention in mentions]
        rest = []
        for mention, choice in choices:
            if choice and choice.admits(mention):
                choice.add(mention)
            else:
                rest.append(mention)
        if len(rest) == len(mentions):
            break
        mentions = rest
    return mentions


def _best_supported(mention: Mention, holders: dict[Hashable, list[Person]]) -> Person | None:
    support = Counter(person for clue in mention.clues for person in holders.get(clue, ()))
    ranked = [(person, count) for person, count in support.most_common() if person.admits(mention)]
    if not ranked or (len(ranked) > 1 and ranked[0][1] < _CLEAR_LEAD * ranked[1][1]):
        return None
    return ranked[0][0]


def _join_only_colleague(mentions: Sequence[Mention], block: Sequence[Person]) -> list[Mention]:
    if not any(person.staff for person in block):
        return list(mentions)
    choices = [(mention, _only_colleague(mention, block)) for mention in mentions]
    rest = []
    for mention, person in choices:
        if person and person.admits(mention):
            person.add(mention)
        else:
            rest.append(mention)
    return rest


def _only_colleague(mention: Mention, block: Sequence[Person]) -> Person | None:
    fitting = [
        person
        for person in block
        if person.could_be(mention.spelling)
        and (person.mentions or person.was_here_in(mention.year))
    ]
    if len(fitting) != 1 or not mention.is_ours or not fitting[0].was_here_in(mention.year):
        return None
    known = max(len(spelling.given) for spelling in fitting[0].spellings)
    return fitting[0] if len(mention.spelling.given) <= known else None


def _group_strangers(mentions: Sequence[Mention]) -> list[Person]:
    """Initials that no written-out name claims are one person as far as clues connect them."""
    holders: dict[Hashable, dict[Person, None]] = defaultdict(dict)
    ranks: dict[Person, int] = {}
    for rank, mention in enumerate(mentions):
        met = {person for clue in mention.clues for person in holders[clue] if person in ranks}
        group = Person()
        group.add(mention)
        ranks[group] = rank
        for other in sorted(met, key=ranks.__getitem__):
            if group.seats.isdisjoint(other.seats) and all(
                one.fits(two) for one in group.spellings for two in other.spellings
            ):
                group, absorbed = sorted((other, group), key=lambda one: -len(one.mentions))
                for moved in absorbed.mentions:
                    group.add(moved)
                for clue in absorbed.clues:
                    holders[clue].pop(absorbed, None)
                    holders[clue][group] = None
                del ranks[absorbed]
        for clue in mention.clues:
            holders[clue][group] = None
    return list(ranks)
