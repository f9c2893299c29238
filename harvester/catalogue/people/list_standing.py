"""Keeping the ownership of every list's entries up to date, at the cost of what changed.

A changed list is read, which settles whom it vouches for. Then it is judged, and so are the
lists for which that makes a difference. A sighting whose ownership changes is merged anew.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from statistics import fmean
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select, true

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.matching.spelling import spelling_of
from harvester.catalogue.people.list_reading import StoredEvidence, read_lists
from harvester.catalogue.people.ownership import (
    WELL_KNOWN_LISTS,
    acquaintance_with,
    probabilities,
    shipped_weights,
)
from harvester.catalogue.people.person_rulings import decided_owners
from harvester.catalogue.people.settling import unsettle_works
from harvester.catalogue.people.site_units import domain_of, site_units
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.schema.people import (
    ListState,
    list_names,
    list_standings,
    list_units,
    staff,
)
from harvester.catalogue.store.lasting_decisions import rejected_lists
from harvester.catalogue.store.sql import (
    among,
    delete_rows,
    first_batch,
    insert_rows,
    rows_of,
    rows_with,
    update_rows,
)

# Reading this many entries takes as long as merging one.
_READINGS_PER_ENTRY = 5
_standing = list_standings.c
_VOUCHERS = (
    select(list_names.c.name_key, func.min(list_names.c.url_key), func.count())
    .where(list_names.c.is_member == true())
    .group_by(list_names.c.name_key)
)
_OWN_LISTS = (
    select(_standing.url_key).where(_standing.is_plainly_own == true()).limit(WELL_KNOWN_LISTS)
)
_SIZES = select(
    _standing.url_key,
    select(func.count()).where(sightings.c.url_key == _standing.url_key).scalar_subquery(),
)


def settle_lists(connection: Connection, size: int) -> bool:
    """One batch, which takes as long as merging `size` entries. Returns whether there was any."""
    if keys := _waiting(connection, ListState.TO_READ, size):
        stored = _read(connection, keys)
        # Until all are read, a judgement would seldom last.
        if not _waiting(connection, ListState.TO_READ, 1):
            _judge(connection, keys, stored)
    elif keys := _waiting(connection, ListState.TO_JUDGE, size):
        _judge(connection, keys, read_lists(connection, keys, decided_owners(connection)))
    return bool(keys)


def _waiting(connection: Connection, state: ListState, size: int) -> list[int]:
    return first_batch(
        connection, _SIZES.where(_standing.state == state), _READINGS_PER_ENTRY * size
    )


def settle_these_lists(connection: Connection, url_keys: Collection[int]) -> None:
    """At once, for a reviewer who waits. Lists that depend on them follow with the next merge."""
    _judge(connection, url_keys, _read(connection, url_keys))


def rejudge_lists_naming(connection: Connection, name_keys: Collection[str]) -> None:
    naming = select(list_names.c.url_key).where(among(connection, list_names.c.name_key, name_keys))
    _rejudge(connection, _standing.url_key.in_(naming))


def _rejudge(connection: Connection, condition: ColumnElement[bool]) -> None:
    # Not an equality, or SQLite would walk the index on state.
    update = list_standings.update().where(condition, _standing.state + 0 == ListState.SETTLED)
    connection.execute(update, {"state": ListState.TO_JUDGE.value})


def _read(connection: Connection, url_keys: Collection[int]) -> dict[int, StoredEvidence]:
    stored = read_lists(connection, url_keys, decided_owners(connection))
    standings, names, units = [], [], []
    rejected = rejected_lists(connection)
    for key, (url, _, evidence) in stored.items():
        members = evidence.members(probabilities(evidence.alone(), shipped_weights()["alone"]))
        members = set() if key in rejected else members
        standings.append(
            {
                "url_key": key,
                "state": ListState.TO_JUDGE.value,
                "owner": evidence.owner and evidence.owner.to_csl(),
                "domain": domain_of(url),
                "is_plainly_own": bool(members),
            }
        )
        names += [
            {"url_key": key, "name_key": name, "is_member": name in members}
            for name in evidence.name_keys
        ]
        units += [{"url_key": key, "unit": unit} for unit in site_units(url)]

    earlier = rows_with(connection, _standing.url_key, url_keys)
    domains: set[Any] = {row.domain for row in earlier} | {row["domain"] for row in standings}
    named = rows_with(connection, list_names.c.url_key, url_keys)
    name_keys: set[Any] = {row["name_key"] for row in names if row["is_member"]}
    name_keys.update(row.name_key for row in named if row.is_member)
    vouchers, own_lists = _vouchers(connection, name_keys), _own_lists(connection, domains)

    for table, rows in ((list_standings, standings), (list_names, names), (list_units, units)):
        delete_rows(connection, table.c.url_key, url_keys)
        insert_rows(connection, table, rows)

    now = _vouchers(connection, name_keys)
    rejudge_lists_naming(connection, [k for k in name_keys if now.get(k) != vouchers.get(k)])
    for domain, count in _own_lists(connection, domains).items():
        if acquaintance_with(count) != acquaintance_with(own_lists[domain]):
            _rejudge(connection, _standing.domain == domain)
    owners = {row.url_key: row.owner for row in earlier}
    changed = [row["url_key"] for row in standings if row["owner"] != owners.get(row["url_key"])]
    entries = rows_with(connection, sightings.c.url_key, changed, "work_id")
    unsettle_works(connection, {entry.work_id for entry in entries} - {None})
    return stored


def _vouchers(connection: Connection, name_keys: Collection[str]) -> dict[str, int | str]:
    """For each member, the one list that vouches for it, or "several"."""
    rows = rows_of(connection, _VOUCHERS, list_names.c.name_key, name_keys)
    return {name: url_key if count == 1 else "several" for name, url_key, count in rows}


def _own_lists(connection: Connection, domains: Iterable[str | None]) -> dict[str, int]:
    return {
        domain: len(rows_of(connection, _OWN_LISTS, _standing.domain, [domain]))
        for domain in domains
        if domain is not None
    }


def _judge(
    connection: Connection, url_keys: Collection[int], stored: Mapping[int, StoredEvidence]
) -> None:
    owners = decided_owners(connection)
    name_keys = set[str]().union(*(found.evidence.name_keys for found in stored.values()))
    members = _Members(connection, name_keys)
    own_lists = _own_lists(connection, {domain_of(found.url) for found in stored.values()})
    values: dict[int, float] = {}
    standings = {key: {"url_key": key, "state": 0, "ownership": 0.0} for key in url_keys}
    for key, found in stored.items():
        judged = members.judge(key, found, own_lists[domain_of(found.url)], owners.get(key))
        values |= zip(found.sighting_ids, judged, strict=True)
        standings[key]["ownership"] = round(fmean(judged), 2)
    update_rows(connection, list_standings, "url_key", list(standings.values()))
    changes = [
        {"id": id_, "ownership": values[id_], "pending": True}
        for id_, earlier in rows_with(connection, sightings.c.id, values, "id", "ownership")
        if earlier != values[id_]
    ]
    update_rows(connection, sightings, "id", changes)


class _Members:
    """Who publishes here, by the plainly own lists and the staff list."""

    def __init__(self, connection: Connection, name_keys: Collection[str]) -> None:
        self._vouchers = _vouchers(connection, name_keys)
        self._staff = defaultdict(list)
        for row in rows_with(connection, staff.c.name_key, name_keys):
            self._staff[row.name_key].append(spelling_of(Name.from_csl(row.name)))

    def judge(
        self, url_key: int, stored: StoredEvidence, own_lists: int, decided_owner: Name | None
    ) -> list[float]:
        def is_member(name: Name) -> bool:
            key = name_key(name)
            is_staff = any(map(spelling_of(name).fits, self._staff.get(key, ())))
            return is_staff or self._vouchers.get(key, url_key) != url_key

        evidence = stored.evidence
        judged = probabilities(evidence.among(is_member, own_lists), shipped_weights()["among"])
        if not decided_owner:
            return judged
        # A reviewer has said whose page it is, so what that person wrote on it is ours.
        fits = spelling_of(decided_owner).fits
        return [
            1.0
            if entry.implies_owner
            or not entry.makers
            or any(map(fits, map(spelling_of, entry.makers)))
            else value
            for entry, value in zip(evidence.entries, judged, strict=True)
        ]
