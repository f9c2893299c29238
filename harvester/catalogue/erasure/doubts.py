"""Works that were not erased, but must not go out before somebody has looked at them."""

from sqlalchemy import select

from harvester.catalogue.query.works import Work
from harvester.catalogue.review.decisions import decisions_about
from harvester.catalogue.schema.evidence import exclusions
from harvester.catalogue.schema.works import DecisionKind, WorkStatus
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import ExclusionKind, load_exclusions
from harvester.core.fingerprints import fingerprint


class Doubts:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        with catalogue.reading() as connection:
            rows = connection.execute(select(exclusions)).all()
        stored = load_exclusions(catalogue)
        added = {(row.kind, row.value): row.added for row in rows}
        self._people = [
            (person, added[ExclusionKind.PERSON, value]) for value, person in stored.people.items()
        ]
        self._once_held = {
            row.value: row.added for row in rows if row.kind == ExclusionKind.HOLDING
        }

    def hold_back(self, work: Work) -> bool:
        """An approval counts only if it was given after the person was forgotten."""
        since = [added for person, added in self._people if person.claim_to_record(work.record)]
        if self._once_held:
            prints = {fingerprint(sighting.record) for sighting in work.sightings}
            since += [self._once_held[one] for one in prints & self._once_held.keys()]
        if not since or work.status is not WorkStatus.APPROVED:
            return bool(since)
        return not any(
            one.kind is DecisionKind.APPROVE and not one.undone_at and one.made_at >= max(since)
            for one in decisions_about(self._catalogue, work.id)
        )
