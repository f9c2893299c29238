"""The metadata that all tables join, and column types that act alike on every database."""

import json
import re
from datetime import UTC, datetime
from typing import Any, TypedDict

import msgspec
from pydantic_core import to_jsonable_python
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

_encode = msgspec.json.Encoder(enc_hook=to_jsonable_python).encode
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class HarvestedText(TypeDecorator[str]):
    """Text from outside. PostgreSQL refuses NUL, and no database takes half a surrogate pair."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if not value or ("\0" not in value and (value.isascii() or value.isprintable())):
            return value
        return _UNSTORABLE.sub("\ufffd", value)


class Json(TypeDecorator[Any]):
    """Given `keys`, it reads only those of an object, which is several times as fast."""

    impl = Text
    cache_ok = True

    def __init__(self, keys: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.keys = keys
        shape = TypedDict("shape", dict.fromkeys(keys, Any), total=False) if keys else Any  # type: ignore[operator]
        self._decode = msgspec.json.Decoder(shape).decode

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        try:
            return _encode(value).decode()
        except ValueError:  # Half a surrogate pair.
            text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
            return _UNSTORABLE.sub("\ufffd", text)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        try:
            return value and self._decode(value)
        except msgspec.DecodeError:  # An imported NaN.
            return json.loads(value or "")


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)
