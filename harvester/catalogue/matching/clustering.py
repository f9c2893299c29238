"""Records grouped into works.

The best-fitting two groups are joined first, and a group is then compared as a whole, by the
profile that its members agree on. So similarity is never taken to be transitive.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from citation_styles.record import Record
from harvester.catalogue.matching.blocking import candidate_pairs
from harvester.catalogue.matching.containers import without_container_dois
from harvester.catalogue.matching.listings import Listed, Listing, in_view_of_lists
from harvester.catalogue.matching.profile import Profile, consensus, read_profile
from harvester.catalogue.matching.rules import EQUAL_FIT, judge
from harvester.catalogue.matching.verdict import Reason, Relation, Verdict

_OUTNUMBERED = 3
_PRECEDENCE = [Relation.DIFFERENT, Relation.DOUBTFUL, Relation.VERSION, Relation.SAME]


@dataclass(frozen=True, slots=True)
class Link:
    """Two positions in `Clustering.groups`, the smaller first."""

    first: int
    second: int
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Clustering:
    """`groups` holds the position of every record exactly once."""

    groups: list[list[int]]
    doubtful: list[Link]
    versions: list[Link]


@dataclass(slots=True)
class _Group:
    """`faces` stand for the group in comparisons: its consensus, then any members that a person
    put there against the rules. `links` and `apart` name other groups by number."""

    records: list[int]
    profiles: dict[Profile, int]
    faces: list[Profile]
    links: dict[int, Verdict] = field(default_factory=dict)
    apart: frozenset[int] = frozenset()


def cluster(
    records: Sequence[Record],
    *,
    together: Iterable[Sequence[int]] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> Clustering:
    """Group records into works, with the same result in whatever order they come.

    `together` and `apart` are people's decisions, by position in `records`. They outrank the
    rules; where they contradict each other, `together` holds.
    """
    profiles = [read_profile(record) for record in without_container_dois(records)]
    return cluster_profiles(profiles, together, apart, {})


def cluster_profiles(
    profiles: list[Profile],
    together: Iterable[Sequence[int]],
    apart: Iterable[tuple[int, int]],
    listings: Mapping[int, Listing],
    wanted: Iterable[int] | None = None,
) -> Clustering:
    """As `cluster`. `listings` says, by position, where the entries of lists stood.

    If only some positions are `wanted`, groups that cannot bear on theirs are not compared.
    """
    entries = {record: Listed(listing, profiles[record]) for record, listing in listings.items()}
    graph = _Graph(_seed_groups(profiles, together, list(apart)), entries)
    graph.link_around(set(range(len(profiles)) if wanted is None else wanted))
    graph.join_all()
    return graph.result()


def _seed_groups(
    profiles: list[Profile], together: Iterable[Sequence[int]], apart: list[tuple[int, int]]
) -> list[_Group]:
    """A group for each decision and for each set of identical records, in a canonical order."""
    decided = _unite([*together, *([record] for pair in apart for record in pair)])
    settled = {record for members in decided for record in members}
    copies: defaultdict[Profile, list[int]] = defaultdict(list)
    for record, profile in enumerate(profiles):
        if record not in settled:
            copies[profile].append(record)
    seeds = decided
    for profile, members in copies.items():
        is_one_work = len(members) == 1 or judge(profile, profile).relation is Relation.SAME
        seeds += [members] if is_one_work else [[record] for record in members]

    groups = [_new_group(members, profiles) for members in seeds]
    groups.sort(key=lambda group: (group.faces, len(group.records)))
    number_of = {record: n for n, group in enumerate(groups) for record in group.records}
    for pair in apart:
        a, b = (number_of[record] for record in pair)
        if a != b:
            groups[a].apart |= {b}
            groups[b].apart |= {a}
    return groups


def _unite(sets: Iterable[Sequence[int]]) -> list[list[int]]:
    """Sets that overlap, made one."""
    union_of: dict[int, set[int]] = {}
    for members in sets:
        union = set(members).union(*(union_of.get(member, ()) for member in members))
        union_of.update(dict.fromkeys(union, union))
    return [sorted(union) for member, union in union_of.items() if member == min(union)]


def _new_group(records: list[int], profiles: list[Profile]) -> _Group:
    members: dict[Profile, int] = {}
    for record in records:
        members[profiles[record]] = members.get(profiles[record], 0) + 1
    if len(members) == 1:
        return _Group(records, members, list(members))
    face = consensus(members)
    outliers = [p for p in members if p is not face and judge(p, face).relation != Relation.SAME]
    return _Group(records, members, [face, *sorted(outliers)])


class _Graph:
    """Groups by number, linked where they are alike. A joined group takes the smaller number."""

    def __init__(self, groups: list[_Group], entries: Mapping[int, Listed]) -> None:
        self._entries = entries
        self._groups = dict(enumerate(groups))
        self._queue: list[tuple[float, int, int]] = []

    def link_around(self, records: set[int]) -> None:
        """The groups of these records with their candidates, those with theirs, and so on."""
        groups = self._groups
        described = [(n, profile) for n, group in groups.items() for profile in group.profiles]
        candidates = defaultdict(set)
        for i, j in candidate_pairs([profile for _, profile in described]):
            candidates[described[i][0]].add(described[j][0])
            candidates[described[j][0]].add(described[i][0])
        waiting = [n for n, group in groups.items() if not records.isdisjoint(group.records)]
        done = set()
        while waiting:
            if (number := waiting.pop()) not in done:
                done.add(number)
                for other in candidates[number] - done:
                    self._link(min(number, other), max(number, other))
                waiting += groups[number].links

    def join_all(self) -> None:
        while self._queue:
            negative_score, a, b = heapq.heappop(self._queue)
            verdict = self._groups[a].links.get(b) if a in self._groups else None
            if not verdict or verdict.relation != Relation.SAME or verdict.score != -negative_score:
                continue  # queued before one of the groups changed
            joined = _joined(self._groups[a], self._groups[b])
            if not self._has_rival(a, b, joined) and not self._has_rival(b, a, joined):
                self._replace(a, b, joined)

    def result(self) -> Clustering:
        numbers = sorted(self._groups, key=lambda number: min(self._groups[number].records))
        position = {number: index for index, number in enumerate(numbers)}
        doubtful: list[Link] = []
        versions: list[Link] = []
        for number in numbers:
            group = self._groups[number]
            for other in sorted(group.links, key=position.__getitem__):
                verdict = group.links[other]
                if verdict.relation is Relation.SAME:
                    verdict = replace(verdict, relation=Relation.DOUBTFUL, reason=Reason.AMBIGUOUS)
                if position[number] < position[other]:
                    links = versions if verdict.relation is Relation.VERSION else doubtful
                    links.append(Link(position[number], position[other], verdict))
        groups = [sorted(self._groups[number].records) for number in numbers]
        return Clustering(groups, doubtful, versions)

    def _link(self, a: int, b: int) -> None:
        first, second = self._groups[a], self._groups[b]
        verdict = self._judge(first, second)
        is_decided = b in first.apart and verdict.relation is not Relation.VERSION
        if is_decided or verdict.relation is Relation.DIFFERENT:
            return
        # A slip explains one stray record, but not two groups that each agree among themselves.
        if (
            verdict.reason is Reason.NEAR_DESCRIPTION
            and _is_attested(first)
            and _is_attested(second)
        ):
            verdict = replace(verdict, relation=Relation.DOUBTFUL)
        first.links[b] = second.links[a] = verdict
        if verdict.relation is Relation.SAME:
            heapq.heappush(self._queue, (-verdict.score, min(a, b), max(a, b)))

    def _judge(self, first: _Group, second: _Group) -> Verdict:
        verdict = _judge_groups(first, second)
        if not self._entries or verdict.reason is Reason.OTHER_TITLE:
            return verdict
        return in_view_of_lists(verdict, self._entries_of(first), self._entries_of(second))

    def _entries_of(self, group: _Group) -> list[Listed]:
        return [self._entries[record] for record in group.records if record in self._entries]

    def _has_rival(self, number: int, partner: int, joined: _Group) -> bool:
        """Whether the group fits a third one as well, which the join would shut out."""
        links = self._groups[number].links
        least_score = links[partner].score - EQUAL_FIT
        for rival, verdict in links.items():
            if rival == partner or verdict.relation != Relation.SAME or verdict.score < least_score:
                continue
            if rival in joined.apart:
                return True
            if joined.faces[0].year and not self._groups[rival].faces[0].year:
                continue  # a damaged record, and no second work
            third, sides = self._groups[rival], (self._groups[partner], joined)
            if all(_excludes(side, third, self._judge(side, third)) for side in sides):
                return True
        return False

    def _replace(self, a: int, b: int, joined: _Group) -> None:
        neighbours = (self._groups[a].links.keys() | self._groups.pop(b).links.keys()) - {a, b}
        self._groups[a] = joined
        for other in joined.apart:
            self._groups[other].apart = self._groups[other].apart - {b} | {a}
        for other in neighbours:
            self._groups[other].links.pop(a, None)
            self._groups[other].links.pop(b, None)
            self._link(a, other)


def _joined(a: _Group, b: _Group) -> _Group:
    profiles = a.profiles | {one: a.profiles.get(one, 0) + n for one, n in b.profiles.items()}
    faces = [consensus(profiles), *a.faces[1:], *b.faces[1:]]
    return _Group(a.records + b.records, profiles, faces, apart=a.apart | b.apart)


def _is_attested(group: _Group) -> bool:
    return sum(bool(profile.year) for profile in group.profiles) > 1


def _excludes(group: _Group, rival: _Group, verdict: Verdict) -> bool:
    may_be_one = (Reason.LITTLE_EVIDENCE, Reason.LISTED_APART)
    if verdict.relation is Relation.SAME or verdict.reason in may_be_one:
        return False
    if verdict.relation is Relation.DOUBTFUL:
        # A few doubtful records beside many that agree are more likely slips than a second work.
        return _OUTNUMBERED * len(rival.records) > len(group.records)
    return True


def _judge_groups(a: _Group, b: _Group) -> Verdict:
    if len(a.faces) == len(b.faces) == 1:
        return judge(a.faces[0], b.faces[0])
    verdicts = (judge(x, y) for x in a.faces for y in b.faces)
    return max(verdicts, key=lambda verdict: (_PRECEDENCE.index(verdict.relation), verdict.score))
