"""Which sightings make one work: the matching rules, under people's decisions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from citation_styles.text.folding import fold
from harvester.catalogue.matching import (
    Clustering,
    Listing,
    Relation,
    Verdict,
    cluster_profiles,
    read_profile,
)
from harvester.catalogue.matching.containers import borrows_doi
from harvester.catalogue.merging.members import Member
from harvester.catalogue.merging.papers import is_only_a_link
from harvester.catalogue.merging.rulings import Rulings
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.schema.works import WorkStatus


@dataclass(eq=False)
class Group:
    members: list[Member]
    container_dois: set[str]
    work_id: str = ""

    @property
    def is_open(self) -> bool:
        """Other groups are works that were only looked at, and stay as they are."""
        return any(member.is_open for member in self.members)

    @property
    def sighting_ids(self) -> list[int]:
        return [member.id for member in self.members]


@dataclass
class Grouping:
    """`loose` sightings belong to no work: they are unstructured or withdrawn."""

    groups: list[Group]
    loose: list[Member]
    pairs: list[tuple[Group, Group, Verdict]]


def group_members(members: list[Member], rulings: Rulings, containers: set[str]) -> Grouping:
    """`containers` are the DOIs that belong to volumes, and not to their chapters."""
    corrected = rulings.corrected_records(member.id for member in members)
    matched = [
        member
        for member in members
        if not member.is_withdrawn and (member.record.title or member.id in corrected)
    ]
    # A correction is matched in addition to what the page says, which other pages may repeat.
    descriptions = [(member, member.profile) for member in matched if member.record.title]
    descriptions += [(m, read_profile(corrected[m.id])) for m in matched if m.id in corrected]
    owners = [member for member, _ in descriptions]
    retracted = _with_retracted_doi(matched)
    profiles = [
        profile._replace(doi="")
        if member.id in retracted or borrows_doi(profile, containers)
        else profile
        for member, profile in descriptions
    ]
    listings = {
        index: Listing(member.url_key, member.first_seen, member.last_seen, member.record.raw)
        for index, member in enumerate(owners)
        if member.kind is SightingKind.LIST
    }

    together = _bound_together(owners, rulings)
    apart = _bound_apart(owners, rulings)
    wanted = [index for index, member in enumerate(owners) if member.is_open]
    clustering = cluster_profiles(profiles, together, apart, listings, wanted)
    if adopted := list(_bare_links_to_known_works(clustering, owners, rulings)):
        together += adopted
        clustering = cluster_profiles(profiles, together, apart, listings, wanted)
    if conflicts := list(_approved_with_rejected(clustering, owners, rulings)):
        apart += conflicts
        clustering = cluster_profiles(profiles, together, apart, listings, wanted)

    groups = [
        Group(list({owners[index].id: owners[index] for index in indexes}.values()), containers)
        for indexes in clustering.groups
    ]
    works = {g for g in groups if not all(m.kind.is_authority for m in g.members)}
    group_of = {i: g for g, indexes in zip(groups, clustering.groups, strict=True) for i in indexes}
    settled = {frozenset((group_of[one], group_of[other])) for one, other in apart}
    placed = {member.id for group in works for member in group.members}
    return Grouping(
        groups=[group for group in groups if group in works],
        loose=[member for member in members if member.id not in placed],
        pairs=[
            (first, second, link.verdict)
            for link in clustering.doubtful + clustering.versions
            if (first := groups[link.first]) in works
            and (second := groups[link.second]) in works
            and (link.verdict.relation is Relation.VERSION or {first, second} not in settled)
        ],
    )


def _with_retracted_doi(members: list[Member]) -> set[int]:
    """The sightings that their page has replaced by one of the same title without that DOI."""
    gone = [m for m in members if m.gone and m.profile.doi]
    pages = {member.url_key for member in gone}
    present = defaultdict(list)
    for member in members:
        if member.url_key in pages and not member.gone:
            present[member.url_key, member.profile.title.letters].append(member)
    return {
        old.id
        for old in gone
        if any(
            new.first_seen > old.last_seen and new.profile.doi != old.profile.doi
            for new in present.get((old.url_key, old.profile.title.letters), ())
        )
    }


def _bound_together(owners: list[Member], rulings: Rulings) -> list[list[int]]:
    by_sighting, by_closed_work = defaultdict(list), defaultdict(list)
    for index, member in enumerate(owners):
        by_sighting[member.id].append(index)
        if not member.is_open:
            by_closed_work[member.work_id].append(index)
    decided = [
        [index for id_ in sightings for index in by_sighting.get(id_, ())]
        for sightings in rulings.together()
    ]
    return [indexes for indexes in (*decided, *by_closed_work.values()) if len(indexes) > 1]


def _bound_apart(owners: list[Member], rulings: Rulings) -> list[tuple[int, int]]:
    index_of = {member.id: index for index, member in enumerate(owners)}
    pairs = []
    for sides in rulings.apart():
        # Each side is bound together, so one sighting can stand for it.
        one, other = ([index_of[id_] for id_ in side if id_ in index_of] for side in sides)
        if one and other:
            pairs.append((min(one), min(other)))
    return pairs


def _bare_links_to_known_works(
    clustering: Clustering, owners: list[Member], rulings: Rulings
) -> Iterator[list[int]]:
    """A landing page may give no more than a title and a file, which no rule can match.

    It belongs to the one described work of that title that links to this page or file.
    """
    bare, described = [], defaultdict(list)
    pages = {member.url_key for member in owners if is_only_a_link(member.record)}
    for indexes in clustering.groups if pages else ():
        members = [owners[index] for index in indexes]
        if not all(is_only_a_link(member.record) for member in members):
            linking = [m for m in members if m.document_key or m.link_key in pages]
            for mark in _marks(linking, lambda member: member.link_key):
                described[mark].append(indexes)
        elif not rulings.concern([member.id for member in members]):
            bare.append((indexes, _marks(members, lambda member: member.url_key)))
    for indexes, marks in bare:
        homes = {tuple(home) for mark in marks for home in described[mark]}
        if len(homes) == 1:
            yield [*indexes, *homes.pop()]


def _marks(members: list[Member], page_of: Callable[[Member], int | None]) -> set[tuple[int, str]]:
    return {
        (key, fold(member.record.title))
        for member in members
        for key in (member.document_key, page_of(member))
        if key is not None
    }


def _approved_with_rejected(
    clustering: Clustering, owners: list[Member], rulings: Rulings
) -> Iterator[tuple[int, int]]:
    """Pairs that no rule may join, because one of two decisions would be lost."""
    for indexes in clustering.groups if rulings.concern(member.id for member in owners) else ():
        by_status = defaultdict(list)
        for index in indexes:
            by_status[rulings.status([owners[index].id])].append(index)
        for approved in by_status[WorkStatus.APPROVED]:
            yield from ((approved, rejected) for rejected in by_status[WorkStatus.REJECTED])
