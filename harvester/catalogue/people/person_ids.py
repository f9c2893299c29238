"""Persons' ids, which outlast new works, fuller spellings and decisions.

A new id is cut from the name, or for mere initials from the name and a work. So the same input
gives the same ids, and an undone merge restores both.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count

from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.person import Mention, Person

ID_LENGTH = 12
_OF_A_FULL_NAME, _OF_THE_STAFF_LIST, _OF_ITS_ORIGIN = 10**4, 10**9, 10**10


def assign_ids(
    people: Sequence[Person],
    of_mentions: Mapping[Mention, str],
    of_staff: Mapping[str, str],
    successors: Mapping[str, str],
    held_by_others: Callable[[list[str]], set[str]],
) -> dict[str, str]:
    """Set each person's `id`, given the earlier ids. Returns those that retire, with their heirs.

    `successors` are the ids that had retired before. `held_by_others` says which of some ids
    belong to persons beyond these, who may have changed their name.
    """
    claims: dict[str, Counter[Person]] = defaultdict(Counter)
    for person in people:
        for mention in person.mentions:
            if earlier := of_mentions.get(mention):
                claims[earlier][person] += _OF_A_FULL_NAME if mention.spelling.is_full else 1
        for identity in person.staff.keys() & of_staff.keys():
            claims[of_staff[identity]][person] += _OF_THE_STAFF_LIST
    taken = {person.id for person in people if person.id}
    inherited = defaultdict(list)
    for earlier, rivals in claims.items():
        if earlier not in taken:
            for person in rivals if len(rivals) > 1 else ():
                rivals[person] += _OF_ITS_ORIGIN * (earlier in _own_ids(person))
            heir, strength = rivals.most_common(1)[0]
            inherited[heir].append((-strength, earlier))
    retired: dict[str, str] = {}
    for person, ids in inherited.items():
        own = _own_ids(person) if len(ids) > 1 else []
        person.id = person.id or min(ids, key=lambda claim: (claim[1] not in own, claim))[1]
        retired |= {earlier: person.id for _, earlier in ids if earlier != person.id}
    wanted = {person: _own_ids(person) for person in people if not person.id}
    taken |= claims.keys() | held_by_others([id_ for own in wanted.values() for id_ in own])
    for person, own in wanted.items():
        person.id = next(_free_ids(person, own, taken, successors, of_mentions))
        taken.add(person.id)
    return retired


def cut_id(*parts: object) -> str:
    text = "\n".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def _free_ids(
    person: Person,
    own: Sequence[str],
    taken: Collection[str],
    successors: Mapping[str, str],
    of_mentions: Mapping[Mention, str],
) -> Iterator[str]:
    """A retired id returns only to somebody who leaves the person that it led to."""
    left = {of_mentions.get(mention) for mention in person.mentions}
    free = [id_ for id_ in own if id_ not in taken]
    yield from (id_ for id_ in free if id_ in successors and successors[id_] in left)
    yield from (id_ for id_ in free if id_ not in successors)
    spare = (cut_id(own[0], number) for number in count())
    yield from (id_ for id_ in spare if id_ not in taken and id_ not in successors)


def _own_ids(person: Person) -> list[str]:
    name = person.name
    spelling = spelling_of(name)
    # With the key, since De Witt and Dewitt are spelt alike and settled apart.
    family = name_key(name), spelling.family.spelt
    if person.staff or spelling.is_full or name.literal:
        return [cut_id(*family, *(word.spelt for word in spelling.given[:1]))]
    return sorted(cut_id(*family, m.order, m.position) for m in person.mentions)
