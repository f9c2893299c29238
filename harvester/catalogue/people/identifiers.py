"""Whether a printed name is so firmly a member of staff that the ORCID or GND may go out."""

from collections import Counter
from collections.abc import Sequence

from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.person import Mention, Person, by_name_key


def firm_mentions(people: Sequence[Person]) -> set[Mention]:
    """Those that may carry their person's identifiers: a wrong one marks a stranger's profile."""
    alike = by_name_key(people)
    in_doubt = {person for person in people if person.staff and _has_double_name(person)}
    twins = Counter((m.seat, m.spelling) for person in people for m in person.mentions)
    return {
        mention
        for person in people
        if person.staff
        for mention in person.mentions
        if mention.is_confirmed
        or (
            twins[mention.seat, mention.spelling] == 1
            and (person not in in_doubt or _is_as_listed(mention, person))
            and _is_firm(mention, person, alike[name_key(mention.name)])
        )
    }


def _has_double_name(person: Person) -> bool:
    """Tanja Maria Oltrogge is Tanja Oltrogge, but Tanja-Maria Oltrogge need not be."""
    return any(
        "-" in one.name.given and one.spelling.is_full and not _is_as_listed(one, person)
        for one in person.mentions
        if not (one.is_confirmed or one.pinned_to)
    )


def _is_as_listed(mention: Mention, person: Person) -> bool:
    """Written out, and with no more to the given names than the staff list has."""
    printed, *listed = (
        "".join(word.plain for word in spelling_of(name).given)
        for name in (mention.name, *(row.name for row in person.rows))
    )
    return mention.spelling.is_full and len(printed) <= max(map(len, listed))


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
