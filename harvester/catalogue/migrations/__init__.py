"""Bringing a catalogue's format up to date."""

from sqlalchemy import inspect

from harvester.catalogue.database import Catalogue
from harvester.catalogue.schema import whole_schema


def ensure_current_format(catalogue: Catalogue) -> None:
    with catalogue.reading() as connection:
        if set(inspect(connection).get_table_names()) >= set(whole_schema().tables):
            return
    if catalogue.path:
        with catalogue.outside_transaction() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    with catalogue.writing() as connection:
        whole_schema().create_all(connection)
