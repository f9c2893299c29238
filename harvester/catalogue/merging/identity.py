"""Work ids, which outlast merges and splits.

An id is cut from the key of one of the work's sightings. So the same input gives the same ids,
and a work that is split off again gets back the id that it had before the merge.
"""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from harvester.catalogue.merging.grouping import Group, Grouping
from harvester.catalogue.merging.members import Member
from harvester.catalogue.merging.rulings import Rulings
from harvester.catalogue.schema.works import WorkStatus, works
from harvester.catalogue.store.sql import rows_with

ID_LENGTH = 12


def assign_ids(
    connection: Connection, grouping: Grouping, rulings: Rulings
) -> dict[str, str | None]:
    """Set each group's `work_id`. Returns the ids that retire, each with its successor, if any."""
    inherited = _inherited_ids(grouping.groups, rulings)
    seniority = _seniority(connection, [ids for ids in inherited.values() if len(ids) > 1])
    retired: dict[str, str | None] = {m.work_id: None for m in grouping.loose if m.work_id}
    for group, ids in inherited.items():
        group.work_id = min(ids, key=lambda id_: seniority.get(id_, ()))
        if group.is_open:
            retired |= dict.fromkeys(ids, group.work_id)
        else:
            for id_ in ids:
                retired.pop(id_, None)
        retired.pop(group.work_id, None)
    _give_new_ids(connection, [group for group in grouping.groups if not group.work_id])
    return retired


def _inherited_ids(groups: list[Group], rulings: Rulings) -> dict[Group, list[str]]:
    """An earlier work's id goes to the group with the strongest claim to it."""
    shares: dict[str, Counter[Group]] = defaultdict(Counter)
    for group in groups:
        for member in group.members:
            if member.work_id:
                shares[member.work_id][group] += _claim(member, member.work_id, rulings)
    inherited = defaultdict(list)
    for work_id, share in shares.items():
        inherited[share.most_common(1)[0][0]].append(work_id)
    return inherited


def _claim(member: Member, work_id: str, rulings: Rulings) -> int:
    """The sighting that gave the id outweighs the rest, and those outweigh a part split off."""
    if rulings.was_split_off(member.id):
        return 1
    return 10**12 if work_id in (member.key[:ID_LENGTH], member.key[-ID_LENGTH:]) else 10**6


def _seniority(connection: Connection, rivals: list[list[str]]) -> dict[str, tuple[int, ...]]:
    """When works merge, an id that was published survives, or else the oldest."""
    ids = [id_ for ids in rivals for id_ in ids]
    rows = rows_with(connection, works.c.id, ids, "id", "was_approved", "number")
    return {id_: (not approved, number) for id_, approved, number in rows}


def _give_new_ids(connection: Connection, groups: list[Group]) -> None:
    candidates = {group: list(_candidate_ids(group)) for group in groups}
    wanted = [id_ for ids in candidates.values() for id_ in ids]
    status = {r.id: r.status for r in rows_with(connection, works.c.id, wanted, "id", "status")}
    for group, ids in candidates.items():
        revived = (id_ for id_ in ids if status.get(id_) == WorkStatus.RETIRED)
        unused = (id_ for id_ in ids if id_ not in status)
        group.work_id = next(revived, "") or next(unused, "") or secrets.token_hex(ID_LENGTH // 2)
        status[group.work_id] = WorkStatus.NEW


def _candidate_ids(group: Group) -> Iterator[str]:
    keys = sorted(member.key for member in group.members)
    yield from (key[:ID_LENGTH] for key in keys)
    yield from (key[-ID_LENGTH:] for key in keys)
