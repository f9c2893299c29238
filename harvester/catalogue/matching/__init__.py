"""Which records describe one work, and the one record that they make. Pure functions, no SQL."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from citation_styles.folding import fold
from citation_styles.record import FIELDS, Record
from harvester.catalogue.matching.verdict import Reason, Relation, Verdict

MATCHER_VERSION = 1
MAX_BLOCK = 100


@dataclass(frozen=True, slots=True)
class Link:
    first: int
    second: int
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Clustering:
    groups: list[list[int]]
    doubtful: list[Link] = field(default_factory=list)
    versions: list[Link] = field(default_factory=list)


def blocking_keys(record: Record) -> set[int]:
    digest = blake2b(fold(record.title).encode(), digest_size=8).digest()
    return {int.from_bytes(digest, signed=True)} if record.title else set()


def compare(a: Record, b: Record) -> Verdict:
    if a.title and (fold(a.title), a.year) == (fold(b.title), b.year):
        return Verdict(Relation.SAME, 1.0, Reason.DESCRIPTION)
    return Verdict(Relation.DIFFERENT, 0.0, Reason.OTHER_TITLE)


def plainly_different(entry: Record, paper: Record) -> bool:
    return not set(fold(entry.title).split()) & set(fold(paper.title).split())


def cluster(
    records: Sequence[Record],
    *,
    together: Iterable[Sequence[int]] = (),
    apart: Iterable[tuple[int, int]] = (),
) -> Clustering:
    by_title: dict[object, list[int]] = {}
    for index, record in enumerate(records):
        by_title.setdefault((fold(record.title) or index, record.year), []).append(index)
    groups = [set(group) for group in by_title.values()]
    for a, b in apart:
        for group in list(groups):
            if {a, b} <= group:
                group.remove(b)
                groups.append({b})
    for members in map(set, together):
        joined = members.union(*(group for group in groups if group & members))
        groups = [group for group in groups if not group & members] + [joined]
    return Clustering(sorted(sorted(group) for group in groups))


def merge_records(
    records: Sequence[Record], weights: Sequence[float] | None = None
) -> tuple[Record, dict[str, int]]:
    order = sorted(range(len(records)), key=lambda index: -weights[index] if weights else 0)
    merged, origins = replace(records[order[0]]), {}
    for name in FIELDS:
        for index in order:
            if value := getattr(records[index], name):
                setattr(merged, name, value)
                origins[name] = index
                break
    return merged, origins
