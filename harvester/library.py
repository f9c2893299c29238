"""A catalogue, for Python programs. Nothing here changes a work."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from citation_styles import Record
from harvester.catalogue.query import links
from harvester.catalogue.query.links import Citation, Reference
from harvester.catalogue.query.search import Match, search_works
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import get_work
from harvester.catalogue.store.database import Catalogue
from harvester.core.config import load_config
from harvester.core.errors import UsageError
from harvester.core.file_store import FileStore
from harvester.core.workers.pool import WorkerPool
from harvester.reports.export import export_works, exported_record

if TYPE_CHECKING:
    from harvester.catalogue.query.similarity import Similarity
    from harvester.reports.linking.marking import LinkedText


class Library:
    """Opens the catalogue at a path or database URL; without one, that of the command line.

    An id that a work had before a merge finds it too. Rejected works are found by id alone.
    Every failure is a HarvesterError.
    """

    def __init__(self, db: str | Path | None = None, *, config: str | Path | None = None) -> None:
        self._config = load_config(Path(config) if config else None, str(db) if db else None)
        self._catalogue = Catalogue.open(self._config.db)
        self._files = FileStore(self._config.files_location)

    def work(self, work_id: str) -> Record:
        """As `harvester export` gives it, with its sightings and files in `custom`."""
        return exported_record(get_work(self._catalogue, work_id), self._files)

    def works(self) -> Iterator[Record]:
        """Newest first, each as from `work`."""
        return export_works(self._catalogue, Selection(), self._files)

    def search(self, query: str, *, limit: int = 20, offset: int = 0) -> list[Match]:
        """The works that have all the words, best first."""
        _check_counts(limit=limit, offset=offset)
        return search_works(self._catalogue, query, offset=offset, limit=limit)

    def similar(self, work_id: str, *, limit: int = 10) -> list[Match]:
        """Best first, with scores up to 1. The first call reads the terms of all works."""
        _check_counts(limit=limit)
        return self._similarity.similar_to(work_id, limit)

    def references(self, work_id: str) -> list[Reference]:
        """In printed order; empty unless the catalogue holds the full text."""
        return links.references_of(self._catalogue, work_id)

    def cited_by(self, work_id: str) -> list[Citation]:
        return links.cited_by(self._catalogue, work_id)

    def linked_text(self, work_id: str, *, base_url: str = "") -> "LinkedText":
        """A copy of the full text with clickable anchors and references.

        A cited work with no copy and no identifier is linked to its page under `base_url`.
        """
        from harvester.reports.linking.texts import linked_text

        limits = self._config.papers
        with WorkerPool(1, limits.timeout, limits.memory_mb) as pool:
            return linked_text(self._catalogue, self._files, pool, work_id, base_url)

    def close(self) -> None:
        self._catalogue.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _similarity(self) -> "Similarity":
        from harvester.catalogue.query.similarity import Similarity

        return Similarity(self._catalogue, self._config.search)


def _check_counts(**counts: int) -> None:
    for name, value in counts.items():
        if not 0 <= value < 2**31:
            raise UsageError(f"{name}: must not be negative, nor above two thousand million")
