import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from harvester.catalogue.schema import is_in_metadata, whole_schema
from harvester.catalogue.store.database import Catalogue, CatalogueError


def test_the_migrations_build_the_tables_that_the_code_expects(catalogue):
    with catalogue.reading() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_in_metadata})
        assert compare_metadata(context, whole_schema()) == []


def test_a_later_format_is_refused(catalogue, catalogue_location):
    with catalogue.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(CatalogueError, match="a later release"):
        Catalogue.open(catalogue_location)


def test_another_programs_database_is_left_alone(tmp_path):
    path = tmp_path / "zotero.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE items (key TEXT)")
    before = path.read_bytes()
    with pytest.raises(CatalogueError, match="not a harvester catalogue"):
        Catalogue.open(path, create=True)
    assert path.read_bytes() == before
