"""Bringing a catalogue's format up to date."""

from harvester.catalogue.database import Catalogue
from harvester.catalogue.schema import whole_schema


def ensure_current_format(catalogue: Catalogue) -> None:
    if catalogue.path:
        with catalogue._errors_explained(), catalogue.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with catalogue.writing() as connection:
        whole_schema().create_all(connection)
