"""Keeping out a forgotten person's works where an entry hides the name, as in an "et al.".

Each is an exclusion of the kind "work": a hash of the person's name, and the work's fingerprint.
"""

import hashlib
from collections.abc import Iterable
from typing import cast

from citation_styles import Record
from harvester.catalogue.database import Catalogue
from harvester.catalogue.exclusions import ExclusionKind, Exclusions, list_exclusions
from harvester.catalogue.works import Work
from harvester.fingerprint import fingerprint

WORK = cast(ExclusionKind, "work")


class ExclusionsWithWorks(Exclusions):
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        entries = list(entries)
        super().__init__(entries)
        self._works = {value.partition(":")[2] for kind, value in entries if kind == WORK}

    def excludes_record(self, record: Record) -> bool:
        return super().excludes_record(record) or (
            bool(self._works) and fingerprint(record) in self._works
        )


def load_exclusions_with_works(catalogue: Catalogue) -> Exclusions:
    return ExclusionsWithWorks(list_exclusions(catalogue))


def work_exclusions(person: str, works: Iterable[Work]) -> set[str]:
    """One for each way in which a work was described."""
    records = (r for work in works for r in (work.record, *(s.record for s in work.sightings)))
    # A title alone, such as "Editorial", would keep out other people's works.
    return {
        _prefix(person) + fingerprint(record)
        for record in records
        if record.title and record.authors
    }


def stored_work_exclusions(catalogue: Catalogue, person: str) -> list[str]:
    entries, prefix = list_exclusions(catalogue), _prefix(person)
    return [value for kind, value in entries if kind == WORK and value.startswith(prefix)]


def _prefix(person: str) -> str:
    return f"{hashlib.sha256(person.encode(errors='replace')).hexdigest()[:16]}:"
