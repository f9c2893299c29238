"""What an authority says about a readable copy of a work. Evidence, and never a clearance."""

from typing import NamedTuple, Self

from citation_styles import Record

_KEY = "open_access"


class OpenCopy(NamedTuple):
    """`version` is "published", "accepted", "submitted" or unknown. `status` is the work's:
    "gold", "green", "closed" and so on.
    """

    url: str
    version: str = ""
    license: str = ""
    status: str = ""

    def attach_to(self, record: Record) -> None:
        if any(self):
            record.custom[_KEY] = self._asdict()

    @classmethod
    def of(cls, record: Record) -> Self | None:
        return cls(**record.custom[_KEY]) if _KEY in record.custom else None
