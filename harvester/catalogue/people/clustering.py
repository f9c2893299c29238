"""Which printed names are one person. The same mentions give the same persons in any order.

Written-out given names decide. An initial joins a person on evidence: co-authors or a list in
common, or being the one member of staff whom it fits. What nothing connects stays apart.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import Spelling
from harvester.catalogue.people.person import Mention, Person, by_name_key

# An initial that two persons could claim goes to one who has this many times the evidence.
_CLEAR_LEAD = 5
_MAX_ROUNDS = 8


def cluster(mentions: Iterable[Mention], known: Sequence[Person]) -> list[Person]:
    """`known` are the persons that decisions and the staff list give, and are filled in."""
    pinned = {person.id: person for person in known if person.id}
    free = defaultdict(list)
    for mention in sorted(mentions, key=_fullest_first):
        if mention.pinned_to:
            pinned[mention.pinned_to].add(mention)
        else:
            free[name_key(mention.name)].append(mention)
    known_as = by_name_key(known)
    found = list(known)
    for key in sorted(free):
        block = list(known_as[key])
        rest = _join_by_given_name(free[key], block)
        rest = _join_on_evidence(rest, block)
        rest = _join_on_evidence(_join_only_colleague(rest, block), block)
        found += block[len(known_as[key]) :] + _group_strangers(rest)
    return [person for person in found if person.mentions or person.staff]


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
    support = Counter[Person]()
    for clue in mention.clues:
        for person in holders.get(clue, ()):
            support[person] += person.clues[clue]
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
