"""A stored list as evidence of ownership."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from citation_styles import Name
from citation_styles.text.folding import fold
from harvester.catalogue.people.ownership import ListedWork, ListEvidence
from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.store.sql import only_keys, rows_of

# The first release stored no probability. This share of its works was own.
_UNJUDGED_PAGE = 0.9
_ENTRIES = select(
    *sightings.c["id", "key", "url_key", "url"],
    only_keys(sightings.c.record, "title", "author", "editor", "custom"),
    only_keys(sightings.c.hit, "owner", "own"),
).where(sightings.c.kind == SightingKind.LIST)


class StoredEvidence(NamedTuple):
    """`sighting_ids` go with the evidence's entries."""

    url: str
    sighting_ids: list[int]
    evidence: ListEvidence


def read_lists(
    connection: Connection, url_keys: Collection[int], owners: Mapping[int, Name | None]
) -> dict[int, StoredEvidence]:
    """Entries that have gone count too: a leaver's works stay ours. `owners` outrank the hits'."""
    stored = rows_of(connection, _ENTRIES, sightings.c.url_key, url_keys)
    by_list = defaultdict(list)
    for row in sorted(stored, key=attrgetter("key")):
        by_list[row.url_key].append(row)
    found = {}
    for key, rows in by_list.items():
        hits = [row.hit or {} for row in rows]
        named = Counter(Name.from_csl(hit["owner"]) for hit in hits if hit.get("owner"))
        owner = owners.get(key, max(named, key=named.__getitem__, default=None))
        entries = [listed_work(row.record, hit) for row, hit in zip(rows, hits, strict=True)]
        evidence = ListEvidence(rows[0].url, owner, entries)
        found[key] = StoredEvidence(rows[0].url, [row.id for row in rows], evidence)
    return found


def listed_work(record: Mapping[str, Any], hit: Mapping[str, Any]) -> ListedWork:
    # An owner whom the page reader added is a guess, and would recur on any list.
    is_guessed = "author" in record.get("custom", {}).get("inferred", ())
    guess = hit.get("owner") if is_guessed else None
    names = record.get("author") or record.get("editor") or ()
    makers = tuple([Name.from_csl(name) for name in names if name != guess])
    editors = tuple(map(Name.from_csl, record.get("editor", ()))) if record.get("author") else ()
    title, own = fold(record.get("title", "")), hit.get("own", _UNJUDGED_PAGE)
    return ListedWork(title, makers, own, bool(guess), editors)
