"""Single sightings and files, by the keys that addresses carry."""

import re
from typing import NamedTuple

from sqlalchemy import select

from harvester.catalogue.query.works import Sighting, read_sighting
from harvester.catalogue.schema.evidence import SightingKind, files, sightings
from harvester.catalogue.store.database import Catalogue

_HEXADECIMAL = re.compile(r"[0-9a-f]+")


class StoredFile(NamedTuple):
    name: str
    media_type: str


def stored_file(catalogue: Catalogue, sha256: str) -> StoredFile | None:
    query = select(*files.c[*StoredFile._fields]).where(files.c.sha256 == sha256)
    with catalogue.reading() as connection:
        row = connection.execute(query).first() if _HEXADECIMAL.fullmatch(sha256) else None
    return StoredFile(*row) if row else None


class FoundSighting(NamedTuple):
    sighting: Sighting
    work_id: str | None


def find_sighting(catalogue: Catalogue, key: str) -> FoundSighting | None:
    query = select(sightings).where(sightings.c.key == key, sightings.c.kind == SightingKind.LIST)
    with catalogue.reading() as connection:
        row = connection.execute(query).first() if _HEXADECIMAL.fullmatch(key) else None
    return FoundSighting(read_sighting(row), row.work_id) if row else None
