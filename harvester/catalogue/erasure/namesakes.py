"""Whether a person's initial may as well stand for somebody else at this institution."""

from sqlalchemy import select

from citation_styles import Record
from citation_styles.record import ROLES
from extractor.pages.hit import Hit
from harvester.catalogue.matching.recognition import ForgottenPerson
from harvester.catalogue.schema.evidence import files, pages, sightings
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import describe_page


def has_namesake(catalogue: Catalogue, person: ForgottenPerson) -> bool:
    def names_one(stored: dict[str, object]) -> bool:
        record = Record.from_csl(stored)
        return any(person.is_namesake(name) for role in ROLES for name in getattr(record, role))

    entries = select(*sightings.c["record", "hit"], pages.c.title).outerjoin(
        pages, pages.c.url_key == sightings.c.url_key
    )
    with catalogue.reading() as connection:
        described = set()
        found = any(map(names_one, filter(None, connection.scalars(select(files.c.record)).all())))
        for row in connection.execute(entries.execution_options(yield_per=2000)):
            found = found or names_one(row.record)
            described.add(describe_page(row.hit and Hit.from_json(row.hit), row.title or ""))
    return found or any(map(person.has_namesake_in, described))
