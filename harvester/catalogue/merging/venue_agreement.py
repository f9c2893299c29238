"""The same venue in many lists settles its type, and pairs its acronym with its name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Connection, func, select

from citation_styles import Record
from harvester.catalogue.matching.acronyms import read_acronym
from harvester.catalogue.matching.profile import ACRONYM
from harvester.catalogue.matching.venues import (
    Kind,
    is_called_proceedings,
    proper_words,
    read_kind,
    states_kind,
)
from harvester.catalogue.merging.list_rulings import TAUGHT
from harvester.catalogue.schema.agreement import venue_mentions
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.store.sql import among, insert_rows

if TYPE_CHECKING:
    from harvester.catalogue.merging.members import Member

_TYPES = {Kind.ARTICLE: "article-journal", Kind.PAPER: "paper-conference"}
# The pages that it takes: of those that show the type, or else of those where it was guessed.
_LEAST_PAGES = {True: 2, False: 3}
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


def settle_venues(connection: Connection, members: Collection["Member"]) -> dict[int, Venue]:
    """Count what these sightings say, and return what is settled for each entry of a list.

    The other entries of a venue about which this changes anything become pending.
    """
    ids = [member.id for member in members]
    of_members = among(connection, venue_mentions.c.sighting_id, ids)
    rows = [row for member in members if not member.is_withdrawn for row in _mentions(member)]
    names = {row["name"] for row in rows}
    names.update(connection.scalars(select(venue_mentions.c.name).where(of_members)))
    before = _settled(connection, names)
    connection.execute(venue_mentions.delete().where(of_members))
    insert_rows(connection, venue_mentions, rows)
    after = _settled(connection, names)
    changed_names = {name for name in names if before.get(name) != after.get(name)}
    _wake(connection, ids, {name: (before.get(name), after.get(name)) for name in changed_names})
    listed = {member.id for member in members if member.kind is SightingKind.LIST}
    return {
        row["sighting_id"]: after.get(row["name"], Venue())
        for row in rows
        if row["is_own"] and row["sighting_id"] in listed
    }


def _mentions(member: "Member") -> Iterator[dict[str, Any]]:
    record = member.record
    if not (record.title and (words := proper_words(record.container))):
        return
    acronym = read_acronym(record.container)
    spelled_out = [word for word in words if word != acronym]
    name = " ".join(spelled_out if len(spelled_out) > 1 else words)[:_NAME_LENGTH]
    # A chapter says nothing, unless its volume names a conference.
    is_vote = states_kind(record) or record.type in _TYPES.values()
    row = {
        "sighting_id": member.id,
        "page": member.url_key,
        "type": _TYPES.get(read_kind(record), "") if is_vote else "",
        "is_stated": states_kind(record) or not member.kind.is_harvested,
    }
    yield row | {"name": name, "acronym": acronym, "is_own": True}
    if acronym not in ("", name):
        yield row | {"name": acronym, "acronym": acronym, "is_own": False}


def _settled(connection: Connection, names: Collection[str]) -> dict[str, Venue]:
    """Each page has one vote."""
    table = venue_mentions

    def votes(*columns: str) -> Iterator[Any]:
        grouped = table.c["name", *columns]
        query = select(*grouped, func.count(table.c.page.distinct())).group_by(*grouped)
        named = among(connection, table.c.name, names)
        return iter(connection.execute(query.where(named, table.c[columns[0]] != "")))

    types: dict[str, dict[bool, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    acronyms: dict[str, Counter[str]] = defaultdict(Counter)
    for name, type_, is_stated, pages in votes("type", "is_stated"):
        types[name][is_stated][type_] = pages
    for name, acronym, pages in votes("acronym"):
        acronyms[name][acronym] = pages
    venues = {
        name: Venue(_type(types[name]), _majority(acronyms[name], 1) if " " in name else "")
        for name in types.keys() | acronyms.keys()
    }
    return {name: venue for name, venue in venues.items() if any(venue)}


def _type(votes: Mapping[bool, Counter[str]]) -> str:
    stated, guessed = votes[True], votes[False]
    if stated.total() >= _LEAST_PAGES[True]:
        return _majority(stated, _LEAST_PAGES[True])
    found = _majority(stated + guessed, _LEAST_PAGES[False])
    return found if stated.keys() <= {found} else ""


def _majority(votes: Counter[str], least: int) -> str:
    """Of more than two thirds."""
    winners = (value for value, n in votes.items() if n >= least and 3 * n > 2 * votes.total())
    return next(winners, "")


def _wake(
    connection: Connection,
    merged_now: Collection[int],
    changes: Mapping[str, tuple[Venue | None, Venue | None]],
) -> None:
    query = select(venue_mentions).where(
        among(connection, venue_mentions.c.name, changes), venue_mentions.c.is_own
    )
    concerned = set()
    for row in connection.execute(query) if changes else ():
        old, new = (venue or Venue() for venue in changes[row.name])
        is_retyped = not row.is_stated and (old.type or row.type) != (new.type or row.type)
        if is_retyped or (not row.acronym and old.acronym != new.acronym):
            concerned.add(row.sighting_id)
    if woken := concerned.difference(merged_now):
        update = sightings.update().where(among(connection, sightings.c.id, woken))
        connection.execute(update, {"pending": True})
