"""The records that the archive system had and no longer lists."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import select

from citation_styles import Record
from harvester.catalogue.matching import Relation, blocking_keys, compare
from harvester.catalogue.schema.evidence import sightings
from harvester.catalogue.store.database import Catalogue


class DeletedHoldings:
    """They belong to no work any more, so they are matched here."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._by_key = defaultdict(list)
        for record in records:
            for key in blocking_keys(record) if record.title else ():
                self._by_key[key].append(record)

    def match(self, record: Record) -> Record | None:
        keys = sorted(blocking_keys(record)) if self._by_key else []
        candidates = {id(other): other for key in keys for other in self._by_key.get(key, ())}
        for other in candidates.values():
            if compare(record, other).relation in (Relation.SAME, Relation.DOUBTFUL):
                return other
        return None


def load_deleted_holdings(catalogue: Catalogue) -> DeletedHoldings:
    # Having no work, they are found by that index.
    query = select(sightings.c.record).where(
        sightings.c.work_id.is_(None), sightings.c.holding, sightings.c.gone
    )
    with catalogue.reading() as connection:
        return DeletedHoldings(map(Record.from_csl, connection.scalars(query)))
