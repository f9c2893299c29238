"""A work that a newcomer joins or resembles is grouped anew, as if all had come at once."""

from collections import defaultdict
from dataclasses import replace

from harvester.catalogue.matching import Relation, judge
from harvester.catalogue.merging.grouping import Group, Grouping
from harvester.catalogue.merging.members import Member


def split_off_unsettled(grouping: Grouping) -> tuple[Grouping, list[Member]]:
    """The part that can be saved, and the members of the rest, now all open."""
    neighbours = defaultdict(list)
    for one, other, _ in grouping.pairs:
        if one.is_open or other.is_open:
            neighbours[one].append(other)
            neighbours[other].append(one)
    sharing = defaultdict(list)
    for group in grouping.groups:
        for work_id in _former_ids(group):
            sharing[work_id].append(group)

    unsettled: set[Group] = set()
    waiting = [group for group in grouping.groups if _may_come_apart(group, neighbours[group])]
    while waiting:
        if (group := waiting.pop()) not in unsettled:
            unsettled.add(group)
            waiting += neighbours[group]
            waiting += [other for work_id in _former_ids(group) for other in sharing[work_id]]

    work_ids = set[str]().union(*map(_former_ids, unsettled))
    members = [member for group in unsettled for member in group.members]
    members += [member for member in grouping.loose if member.work_id in work_ids]
    settled = replace(
        grouping,
        groups=[group for group in grouping.groups if group not in unsettled],
        loose=[member for member in grouping.loose if member.work_id not in work_ids],
        pairs=[pair for pair in grouping.pairs if unsettled.isdisjoint(pair[:2])],
    )
    for member in members:
        member.is_open = True
    return settled, members


def _may_come_apart(group: Group, neighbours: list[Group]) -> bool:
    """Whether one of its settled descriptions might have gone another way."""
    settled = [member for member in group.members if not member.is_open]
    if not (group.is_open or neighbours) or len({member.profile for member in settled}) < 2:
        return False
    newcomers = {m.profile for other in neighbours for m in other.members if m.is_open}
    return group.is_open or any(
        judge(profile, newcomer).relation is Relation.SAME
        for profile in {member.profile for member in settled}
        for newcomer in newcomers
    )


def _former_ids(group: Group) -> set[str]:
    return {member.work_id for member in group.members if member.work_id}
