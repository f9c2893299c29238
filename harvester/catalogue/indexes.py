"""Keeps what is derived from works in step with them, within merging's own transaction."""

from collections.abc import Mapping

from sqlalchemy import Connection

from citation_styles import Record


def update_indexes(
    connection: Connection, changed: Mapping[str, Record], retired: Mapping[str, str | None]
) -> None:
    """`changed` are new and altered works; `retired` ids map to their successor, if any."""
