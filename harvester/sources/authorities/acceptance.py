"""Whether an authority's record describes a work. The authority's own score is no evidence."""

from collections.abc import Iterable
from dataclasses import replace

from citation_styles import Record
from harvester.catalogue.matching import best_match, titles_and_people_agree
from harvester.sources.authorities.authority import Authority, Description


def can_be_verified(record: Record) -> bool:
    return bool(record.title and record.year and (record.authors or record.editors))


def accepted_record(
    record: Record, authority: Authority, answer: Iterable[Description]
) -> Record | None:
    """The one work of the answer that agrees in title, authors and year; a tie is no match."""
    candidates = []
    for description in answer:
        candidate = authority.read(description)
        if candidate.year != record.year and record.year in authority.other_years(description):
            candidate = replace(candidate, year=record.year, month=None, day=None)
        if agree(record, candidate):
            candidates.append(candidate)
    index = best_match(record, candidates)
    return None if index is None else candidates[index]


def agree(record: Record, candidate: Record) -> bool:
    return (
        bool(candidate.id)
        and can_be_verified(candidate)
        and candidate.year == record.year
        and titles_and_people_agree(record, candidate)
    )
