"""Keeping OpenAlex's list of the institution's works, and finding each in the catalogue."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from citation_styles import Record
from harvester.catalogue.matching import Relation, compare
from harvester.catalogue.merging import openalex_list
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.sources.authorities.acceptance import agree
from harvester.sources.authorities.openalex import OpenAlex

_KEPT = timedelta(days=7)


def renew_list(catalogue: Catalogue, openalex: OpenAlex, ror: str) -> None:
    """The old list stays unless the new one was read to its end."""
    fetched = openalex_list.fetched_at(catalogue, ror)
    if fetched is None or fetched < datetime.now(UTC) - _KEPT:
        exclusions = load_exclusions(catalogue)
        records = [
            record
            for record in openalex.works_of(ror.rpartition("/")[2])
            if record.id and record.title and not exclusions.excludes_record(record)
        ]
        openalex_list.replace_list(catalogue, ror, records)


def match_list(catalogue: Catalogue) -> Iterator[tuple[str, Record, Record]]:
    """Tie each listed record to its work. Yields the work's id and record and the listed one,
    where they agree well enough for one to complete the other.
    """
    ties = {}
    for listed, candidates in openalex_list.with_candidates(catalogue):
        same = {
            work_id: record
            for work_id, record in candidates.items()
            if compare(record, listed).relation is Relation.SAME
        }
        ties[listed.id] = min(same, default=None)
        for work_id, record in same.items():
            if len(same) == 1 and agree(record, listed):
                yield work_id, record, listed
    openalex_list.tie(catalogue, ties)
