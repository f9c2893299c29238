"""Keeps what is derived from works in step with them, within merging's own transaction."""

from collections.abc import Mapping

from sqlalchemy import Connection

from citation_styles import Record
from harvester.catalogue.merging.reference_resolution import resolve_to_works
from harvester.catalogue.query.search import store_terms


def update_indexes(
    connection: Connection, changed: Mapping[str, Record], retired: Mapping[str, str | None]
) -> None:
    """`changed` are new and altered works; `retired` ids map to their successor, if any."""
    records = {**changed, **dict.fromkeys(retired, Record())}
    if records:
        store_terms(connection, records)
        resolve_to_works(connection, records)
