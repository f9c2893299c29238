"""What goes wrong with a whole archive, or with a record that was asked for."""

from harvester.core.captures import Failure
from harvester.core.errors import HarvesterError


class ArchiveError(HarvesterError):
    def __init__(self, source: str, status: str, reason: str) -> None:
        super().__init__(source, status, reason)
        self.failure = Failure(source, status, reason)

    def __str__(self) -> str:
        return str(self.failure)
