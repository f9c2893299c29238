"""Running the paper extractor over files, on all cores and under its limits."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from extractor.papers import DocumentFormat, Paper, PaperOptions, Status, extract_paper
from harvester.core.config.papers import PapersConfig
from harvester.core.workers.pool import WorkerError, WorkerPool

_SUFFIXES = (*(kind.extension for kind in DocumentFormat), ".html", ".htm", ".txt")


class Extraction(NamedTuple):
    source: str
    paper: Paper
    seconds: float


def documents_in(folder: Path) -> list[str]:
    """The files under a folder whose names say that they are documents."""
    paths = (path for path in folder.rglob("*") if path.name.lower().endswith(_SUFFIXES))
    return sorted(str(path) for path in paths if not path.name.startswith(".") and path.is_file())


def extract_files(
    sources: Iterable[str], config: PapersConfig, workers: int
) -> Iterator[Extraction]:
    """One result per source, in order. A file that kills its worker costs only itself."""
    with WorkerPool(workers, config.timeout, config.memory_mb) as pool:
        for source, future in pool.submit_each(_timed, sources, config.options()):
            try:
                yield Extraction(source, *future.result())
            except WorkerError as error:
                seconds = config.timeout if error.status == "timeout" else 0.0
                yield Extraction(source, Paper(status=Status.ABORTED, error=str(error)), seconds)


def _timed(source: str, options: PaperOptions) -> tuple[Paper, float]:
    start = time.monotonic()
    return extract_paper(Path(source), options), time.monotonic() - start
