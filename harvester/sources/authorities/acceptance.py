"""Whether a record from Crossref describes a work. Crossref's own score is no evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from citation_styles import Record
from citation_styles.formats.crossref import from_work
from harvester.catalogue.matching import best_match, titles_and_people_agree

# An article that is online in December and printed in January is cited under either year.
_DATES = ("issued", "published-print", "published-online")


def can_be_verified(record: Record) -> bool:
    return bool(record.title and record.year and (record.authors or record.editors))


def accepted_record(record: Record, answer: Sequence[dict[str, Any]]) -> Record | None:
    """The one work of the answer that agrees in title, authors and year; a tie is no match."""
    candidates = list(_agreeing(record, answer))
    index = best_match(record, candidates)
    return None if index is None else candidates[index]


def _agreeing(record: Record, answer: Sequence[dict[str, Any]]) -> Iterator[Record]:
    for work in answer:
        candidate = from_work(work)
        if not (candidate.doi and can_be_verified(candidate) and record.year in set(_years(work))):
            continue
        if candidate.year != record.year:
            candidate = replace(candidate, year=record.year, month=None, day=None)
        if titles_and_people_agree(record, candidate):
            yield candidate


def _years(work: dict[str, Any]) -> Iterator[int]:
    for name in _DATES:
        match work.get(name):
            case {"date-parts": [[int(year), *_], *_]}:
                yield year
