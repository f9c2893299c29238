"""The metadata that all tables join, and column types that act alike on every database."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import BigInteger, DateTime, Dialect, Integer, MetaData, Text, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite counts up by itself only in a column declared exactly INTEGER, which has 64 bits there.
Serial = BigInteger().with_variant(Integer, "sqlite")

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class HarvestedText(TypeDecorator[str]):
    """Text from outside. PostgreSQL refuses NUL, and no database takes half a surrogate pair."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if not value or (value.isascii() and "\0" not in value):
            return value
        return _UNSTORABLE.sub("\ufffd", value)


class Json(TypeDecorator[Any]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        try:
            return to_json(value).decode()
        except ValueError:  # Half a surrogate pair.
            text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
            return _UNSTORABLE.sub("\ufffd", text)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return value and from_json(value)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)
