"""Keeping out a forgotten person's works where an entry hides the name, as in an "et al."."""

import hashlib
from collections.abc import Iterable

from harvester.catalogue.matching import read_profile
from harvester.catalogue.query.works import Work
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import ExclusionKind, list_exclusions
from harvester.core.fingerprints import fingerprint


def work_exclusions(person: str, works: Iterable[Work]) -> set[str]:
    """One for each way in which a work was described."""
    records = (r for work in works for r in (work.record, *(s.record for s in work.sightings)))
    # A title alone, or one such as "Editorial", would keep out other people's works.
    return {
        _prefix(person) + fingerprint(record)
        for record in records
        if record.title and (record.authors or record.editors)
        if not read_profile(record).title.is_generic
    }


def stored_work_exclusions(catalogue: Catalogue, person: str) -> list[str]:
    entries, prefix = list_exclusions(catalogue), _prefix(person)
    return [
        value for kind, value in entries if kind == ExclusionKind.WORK and value.startswith(prefix)
    ]


def _prefix(person: str) -> str:
    return f"{hashlib.sha256(person.encode(errors='replace')).hexdigest()[:16]}:"
