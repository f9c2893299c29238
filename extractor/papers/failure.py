"""Why a document could not be read."""

from extractor.papers.paper import Status


class UnreadableDocumentError(Exception):
    """Raised by the readers; `extract_paper` turns it into a status and a reason."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status
