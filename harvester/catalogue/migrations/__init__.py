"""Bringing a catalogue's format up to date. docs/architecture.md says how to add a migration."""

import time
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from harvester.catalogue.store.database import Catalogue, CatalogueError

_FOLDER = Path(__file__).parent
# Read from the file names, because loading Alembic would slow down every command.
FORMAT_VERSIONS = sorted(path.name[:4] for path in _FOLDER.glob("versions/[0-9]*.py"))
_VERSION_TABLE = table("alembic_version", column("version_num"))
_ATTEMPTS = 50


def ensure_current_format(catalogue: Catalogue) -> None:
    """All steps run in one transaction, so a failure leaves the catalogue as it was."""
    with catalogue.reading() as connection:
        if _format_version(catalogue, connection) == FORMAT_VERSIONS[-1]:
            return
    from alembic import command
    from alembic.config import Config

    if catalogue.path:
        _use_write_ahead_log(catalogue)
    with catalogue.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
        command.upgrade(config, "head")


def _format_version(catalogue: Catalogue, connection: Connection) -> str | None:
    """None for an empty database."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {_VERSION_TABLE.name, "sightings"} <= set(tables):
        raise CatalogueError(f"{catalogue.name}: this database is not a harvester catalogue")
    version: str = connection.execute(select(_VERSION_TABLE)).scalar_one()
    if version not in FORMAT_VERSIONS:
        raise CatalogueError(
            f"{catalogue.name}: a later release of harvester wrote this catalogue "
            f"(format {version}); upgrade harvester"
        )
    return version


def _use_write_ahead_log(catalogue: Catalogue) -> None:
    # For this one statement SQLite does not wait for another process that is creating the file.
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            with catalogue.outside_transaction() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except CatalogueError as error:
            if not attempts_left or "locked" not in str(error):
                raise
            time.sleep(0.1)
