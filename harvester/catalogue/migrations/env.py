"""Alembic's entry point: for `ensure_current_format`, and for `alembic revision`."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from harvester.catalogue.schema import is_in_metadata, whole_schema
from harvester.catalogue.store.database import Catalogue


def _render_plain_type(kind: str, item: Any, _: Any) -> str | Literal[False]:
    """A migration must not depend on our own types, which may change."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def _migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=whole_schema(),
        include_name=is_in_metadata,
        render_item=_render_plain_type,
    )
    context.run_migrations()


if "connection" in context.config.attributes:
    _migrate(context.config.attributes["connection"])
else:
    _location = context.get_x_argument(as_dictionary=True)["db"]
    with Catalogue.at(_location) as _catalogue, _catalogue.writing() as _connection:
        _migrate(_connection)
