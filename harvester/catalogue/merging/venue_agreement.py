"""The same venue in many lists settles its type, and pairs its acronym with its name."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection

from citation_styles import Record
from harvester.catalogue.matching.acronyms import read_acronym
from harvester.catalogue.matching.blocking import hash_key
from harvester.catalogue.matching.profile import ACRONYM
from harvester.catalogue.matching.venues import (
    Kind,
    is_called_proceedings,
    proper_words,
    read_kind,
    states_kind,
)
from harvester.catalogue.merging.list_rulings import TAUGHT
from harvester.catalogue.schema.agreement import venue_mentions, venue_votes
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.store.sql import among, delete_rows, insert_tuples, rows_with, upsert_rows

if TYPE_CHECKING:
    from harvester.catalogue.merging.members import Member

_TYPES = {Kind.ARTICLE: "article-journal", Kind.PAPER: "paper-conference"}
# The pages that it takes: of those that show the type, or else of those where it was guessed.
_LEAST_STATING, _LEAST_GUESSED = 2, 3
# What is named so is that, whatever the parser took it for.
_NO_VENUES = (Kind.REPORT, Kind.THESIS)
_NAME_LENGTH = 200


class Venue(NamedTuple):
    """What is settled about a name."""

    type: str = ""
    acronym: str = ""

    def applied_to(self, record: Record) -> Record | None:
        """None if it changes nothing."""
        changes: dict[str, Any] = {}
        is_guess = record.type in (*_TYPES.values(), "document") and not states_kind(record)
        if self.type == _TYPES[Kind.ARTICLE] and is_called_proceedings(record.container):
            is_guess = False  # A conference may have a journal's name.
        if is_guess and self.type not in ("", record.type):
            changes["type"] = self.type
        if record.type in _TYPES.values() and (kind := read_kind(record)) in _NO_VENUES:
            changes["type"] = kind.value
        if "type" in record.custom.get(TAUGHT, ()):
            changes.clear()  # A reviewer outranks the other lists.
        if self.acronym and not read_acronym(record.container):
            changes["custom"] = record.custom | {ACRONYM: self.acronym}
        return replace(record, **changes) if changes else None


class _Mention(NamedTuple):
    """A row of `venue_mentions`."""

    ballot: int
    sighting_id: int
    name: str
    is_own: bool
    acronym: str
    type: str
    is_stated: bool


_Votes = dict[str, dict[str, int]]


def settle_venues(connection: Connection, members: Collection["Member"]) -> dict[int, Venue]:
    """Count what these sightings say, and return what is settled for each entry of a list.

    The other entries of a venue about which this changes anything become pending.
    """
    ids = [member.id for member in members]
    old = _stored(connection, "sighting_id", ids)
    new = {mention for m in members if not m.is_withdrawn for mention in _mentions(m)}
    names = {mention.name for mention in old | new}
    votes = {row.name: row.votes for row in rows_with(connection, venue_votes.c.name, names)}
    before = {name: _settled(name, votes.get(name, {})) for name in names}
    after = before.copy()
    if old != new:
        after |= {name: _settled(name, votes[name]) for name in _count(connection, old, new, votes)}
        _wake(connection, ids, {n: (before[n], after[n]) for n in names if before[n] != after[n]})
    listed = {member.id for member in members if member.kind is SightingKind.LIST}
    return {m.sighting_id: after[m.name] for m in new if m.is_own and m.sighting_id in listed}


def _mentions(member: "Member") -> Iterator[_Mention]:
    record = member.record
    if not (record.title and record.container and (name := _name_of(record.container))):
        return
    acronym, is_stated = read_acronym(record.container), states_kind(record)
    # A chapter says nothing, unless its volume names a conference.
    type_ = _TYPES.get(read_kind(record), "") if is_stated or record.type in _TYPES.values() else ""
    is_stated = is_stated or not member.kind.is_harvested
    for one in {name, acronym or name}:
        ballot = hash_key(f"{member.url_key} {one}")
        yield _Mention(ballot, member.id, one, one == name, acronym, type_, is_stated)


@lru_cache(maxsize=2**13)
def _name_of(container: str) -> str:
    words, acronym = proper_words(container), read_acronym(container)
    spelled_out = [word for word in words if word != acronym]
    return " ".join(spelled_out if len(spelled_out) > 1 else words)[:_NAME_LENGTH]


def _stored(connection: Connection, column: str, values: Collection[Any]) -> set[_Mention]:
    return set(map(_Mention._make, rows_with(connection, venue_mentions.c[column], values)))


def _count(
    connection: Connection, old: set[_Mention], new: set[_Mention], votes: dict[str, _Votes]
) -> set[str]:
    """Replace the mentions, and bring `votes` up to date. Returns the names whose votes changed."""
    removed, added = old - new, new - old
    standing = _stored(connection, "ballot", {mention.ballot for mention in removed | added})
    earlier, now = _cast(standing), _cast((standing - removed) | added)
    for vote in earlier ^ now:
        _, name, question, answer = vote
        answers = votes.setdefault(name, {}).setdefault(question, {})
        answers[answer] = answers.get(answer, 0) + (1 if vote in now else -1)
    names = {name for _, name, _, _ in earlier ^ now}
    for name in names:
        votes[name] = {
            q: kept for q, a in votes[name].items() if (kept := {k: n for k, n in a.items() if n})
        }
    delete_rows(connection, venue_mentions.c.sighting_id, {mention.sighting_id for mention in old})
    insert_tuples(connection, venue_mentions, sorted(new))
    delete_rows(connection, venue_votes.c.name, [name for name in names if not votes[name]])
    upsert_rows(
        connection, venue_votes, [{"name": n, "votes": votes[n]} for n in names if votes[n]]
    )
    return names


def _cast(mentions: Collection[_Mention]) -> set[tuple[int, str, str, str]]:
    """Each vote as its ballot, the name, the question and the answer."""
    types = {
        (m.ballot, m.name, "stated" if m.is_stated else "guessed", m.type)
        for m in mentions
        if m.type
    }
    return types | {(m.ballot, m.name, "acronym", m.acronym) for m in mentions if m.acronym}


def _settled(name: str, votes: _Votes) -> Venue:
    acronym = _majority(votes.get("acronym", {}), 1) if " " in name else ""
    stated, guessed = votes.get("stated", {}), votes.get("guessed", {})
    if sum(stated.values()) >= _LEAST_STATING:
        return Venue(_majority(stated, _LEAST_STATING), acronym)
    both = guessed | {type_: pages + guessed.get(type_, 0) for type_, pages in stated.items()}
    found = _majority(both, _LEAST_GUESSED)
    return Venue(found if stated.keys() <= {found} else "", acronym)


def _majority(votes: Mapping[str, int], least: int) -> str:
    """Of more than two thirds."""
    for value, pages in votes.items():
        if pages >= least and 3 * pages > 2 * sum(votes.values()):
            return value
    return ""


def _wake(
    connection: Connection, merged_now: Collection[int], changes: Mapping[str, tuple[Venue, Venue]]
) -> None:
    concerned = set()
    for mention in _stored(connection, "name", changes):
        old, new = changes[mention.name]
        is_retyped = not mention.is_stated and (old.type or mention.type) != (
            new.type or mention.type
        )
        if mention.is_own and (is_retyped or (not mention.acronym and old.acronym != new.acronym)):
            concerned.add(mention.sighting_id)
    if woken := concerned.difference(merged_now):
        update = sightings.update().where(among(connection, sightings.c.id, woken))
        connection.execute(update, {"pending": True})
