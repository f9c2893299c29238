"""A real program opens one catalogue, and the tests a thousand. What each would work out anew
is worked out once. The databases get the same statements either way, but since no test cuts
the power, SQLite does not wait for the disk."""

from alembic import command
from sqlalchemy import Engine, event, inspect

from harvester.catalogue.store import database

_upgrade = command.upgrade
_schemas = {}


def install():
    command.upgrade = _upgrade_from_memory
    database._SQLITE_PRAGMAS += ("synchronous = OFF",)
    event.listen(Engine, "engine_connect", _share_compiled_statements)


def _upgrade_from_memory(config, revision):
    """An empty database gets the statements that Alembic gave to the first of its kind."""
    connection = config.attributes["connection"]
    if inspect(connection).get_table_names():
        _upgrade(config, revision)
    elif (kind := (connection.dialect.name, revision)) in _schemas:
        for statement in _schemas[kind]:
            connection.exec_driver_sql(*statement)
    else:
        statements = []

        def note(_connection, _cursor, sql, parameters, *_):
            if not sql.lstrip().startswith(("SELECT", "PRAGMA")):
                statements.append((sql, parameters))

        event.listen(connection, "before_cursor_execute", note)
        _upgrade(config, revision)
        _schemas[kind] = statements.copy()


class _ByKindOfDatabase:
    """SQLAlchemy's keys begin with a dialect, of which each engine has its own."""

    def __init__(self):
        self._compiled = {}

    def get(self, key):
        return self._compiled.get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        self._compiled[key[0].name, *key[1:]] = compiled


_COMPILED = _ByKindOfDatabase()


def _share_compiled_statements(connection):
    connection.execution_options(compiled_cache=_COMPILED)
