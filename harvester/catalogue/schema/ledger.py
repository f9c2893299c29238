"""What was sent to which target. Unlike works, it cannot be derived again."""

from enum import StrEnum

from sqlalchemy import Column, ForeignKey, Integer, String, Table

from harvester.catalogue.schema.base import HarvestedText, Json, UtcTime, metadata


class DeliveryState(StrEnum):
    # The intent is recorded, and no receipt: the target may or may not have the deposit.
    UNKNOWN = "unknown"
    DELIVERED = "delivered"
    # Delivered, but the target skipped its review. It gets nothing more until a person has looked.
    PUBLIC = "public"
    # The target surely does not have it. Only from this state is a work sent again.
    FAILED = "failed"


deliveries = Table(
    "deliveries",
    metadata,
    # The id that the work had when it was sent.
    Column("work_id", String(16), ForeignKey("works.id"), primary_key=True),
    Column("target", String(40), primary_key=True),
    # 0 for the work's own deposit; then 1, 2 and so on for those that bring files after it.
    Column("follow_up", Integer, primary_key=True, autoincrement=False, server_default="0"),
    Column("state", String(16), nullable=False),
    Column("time", UtcTime, nullable=False),
    Column("remote_id", HarvestedText, nullable=False),
    Column("url", HarvestedText, nullable=False),
    Column("reason", HarvestedText, nullable=False),
    # What was sent: the record, the pages cited as evidence, and each file's name and digest.
    Column("record", Json),
    Column("sources", Json, nullable=False),
    Column("files", Json, nullable=False),
    # Recognises the publication under another id, even after its record was erased.
    Column("fingerprint", String(32), nullable=False),
    # A digest of the later changes that a report has already warned of.
    Column("reported", String(32), nullable=False),
)
