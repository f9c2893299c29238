"""Who may use the web application. No secret is stored, only digests."""

from enum import StrEnum

from sqlalchemy import Column, ForeignKey, String, Table

from harvester.catalogue.schema.base import HarvestedText, UtcTime, metadata


class CredentialKind(StrEnum):
    SESSION = "session"
    TOKEN = "token"


accounts = Table(
    "accounts",
    metadata,
    Column("name", HarvestedText, primary_key=True),
    Column("password_hash", String(256), nullable=False),
    Column("created", UtcTime, nullable=False),
)

credentials = Table(
    "credentials",
    metadata,
    Column("sha256", String(64), primary_key=True),
    Column(
        "account", HarvestedText, ForeignKey("accounts.name", ondelete="CASCADE"), nullable=False
    ),
    Column("kind", String(16), nullable=False),
    Column("expires", UtcTime),
)
