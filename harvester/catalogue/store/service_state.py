"""OAI-PMH checkpoints and the cache of the authorities' answers."""

import hashlib
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select

from harvester.catalogue.schema.evidence import SightingKind, sightings
from harvester.catalogue.schema.services import (
    authority_answers,
    institution_works,
    oai_checkpoints,
)
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import upsert_rows
from harvester.core.urls import url_key


class Checkpoint(NamedTuple):
    metadata_prefix: str
    holding: bool
    response_date: datetime | None
    last_full: datetime


class Answer(NamedTuple):
    fetched: datetime
    works: list[dict[str, Any]]


def load_checkpoint(catalogue: Catalogue, source: str) -> Checkpoint | None:
    query = select(*oai_checkpoints.c[Checkpoint._fields]).where(
        oai_checkpoints.c.url_key == url_key(source)
    )
    with catalogue.reading() as connection:
        row = connection.execute(query).first()
    return None if row is None else Checkpoint(*row)


def save_checkpoint(catalogue: Catalogue, source: str, checkpoint: Checkpoint) -> None:
    row = {"url_key": url_key(source), **checkpoint._asdict()}
    with catalogue.writing() as connection:
        upsert_rows(connection, oai_checkpoints, [row])


def live_identifiers(catalogue: Catalogue, source: str) -> set[str]:
    """The OAI identifiers stored from `source` and not withdrawn."""
    query = select(sightings.c.text).where(
        sightings.c.url_key == url_key(source),
        sightings.c.kind == SightingKind.OAI,
        ~sightings.c.gone,
    )
    with catalogue.reading() as connection:
        return set(connection.scalars(query))


def work_ids_known_to(catalogue: Catalogue, authority: SightingKind) -> set[str]:
    query = select(sightings.c.work_id).where(sightings.c.kind == authority)
    with catalogue.reading() as connection:
        return set(connection.scalars(query))


def load_answer(catalogue: Catalogue, url: str) -> Answer | None:
    query = select(*authority_answers.c[Answer._fields]).where(authority_answers.c.key == _key(url))
    with catalogue.reading() as connection:
        row = connection.execute(query).first()
    return None if row is None else Answer(*row)


def save_answer(catalogue: Catalogue, url: str, answer: Answer) -> None:
    with catalogue.writing() as connection:
        upsert_rows(connection, authority_answers, [{"key": _key(url), **answer._asdict()}])


def drop_answers_before(catalogue: Catalogue, time: datetime) -> None:
    with catalogue.writing() as connection:
        for table in (authority_answers, institution_works):
            connection.execute(table.delete().where(table.c.fetched < time))


def _key(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()
