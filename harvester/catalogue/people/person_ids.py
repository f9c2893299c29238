"""Persons' ids, which outlast new works, fuller spellings and decisions.

A new id is cut from the name, or for mere initials from the name and a work. So the same input
gives the same ids, and an undone merge restores both.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.person import Mention, Person

ID_LENGTH = 12
_OF_A_FULL_NAME, _OF_THE_STAFF_LIST, _OF_ITS_ORIGIN = 10**4, 10**9, 10**10


def assign_ids(
    people: Sequence[Person],
    of_mentions: Mapping[Mention, str],
    of_staff: Mapping[str, str],
    successors: Mapping[str, str],
) -> dict[str, str]:
    """Set each person's `id`, given the earlier ids. Returns those that retire, with their heirs.

    `successors` are the ids that had retired before.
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
    taken |= claims.keys()
    for person in people:
        if not person.id:
            person.id = next(_free_ids(person, taken, successors, of_mentions))
            taken.add(person.id)
    return retired


def cut_id(*parts: object) -> str:
    text = "\n".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(text, digest_size=ID_LENGTH // 2).hexdigest()


def _free_ids(
    person: Person,
    taken: Collection[str],
    successors: Mapping[str, str],
    of_mentions: Mapping[Mention, str],
) -> Iterator[str]:
    """A retired id returns only to somebody who leaves the person that it led to."""
    left = {of_mentions.get(mention) for mention in person.mentions}
    own = [id_ for id_ in _own_ids(person) if id_ not in taken]
    yield from (id_ for id_ in own if id_ in successors and successors[id_] in left)
    yield from (id_ for id_ in own if id_ not in successors)
    spare = (cut_id(_own_ids(person)[0], number) for number in count())
    yield from (id_ for id_ in spare if id_ not in taken and id_ not in successors)


def _own_ids(person: Person) -> list[str]:
    name = spelling_of(person.name)
    if person.staff or name.is_full or person.name.literal:
        return [cut_id(name.family.spelt, *(word.spelt for word in name.given[:1]))]
    return sorted(cut_id(name.family.spelt, m.order, m.position) for m in person.mentions)
