"""Deleting our own WARCs and reports when their time is up."""

import time
from collections.abc import Iterable
from pathlib import Path

from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.upkeep import move_warc_pointers
from harvester.core.config.model import Config
from harvester.core.own_files import own_warcs, saved_reports

_SECONDS_PER_DAY = 86_400


def expire_warcs(catalogue: Catalogue, config: Config) -> None:
    for path in _older_than(config.nightly.keep_warcs_days, own_warcs(config.warcs_folder)):
        move_warc_pointers(catalogue, path, {})
        path.unlink()


def expire_reports(config: Config) -> None:
    for path in _older_than(config.nightly.keep_reports_days, saved_reports(config.reports_folder)):
        path.unlink()


def _older_than(days: int | None, paths: Iterable[Path]) -> list[Path]:
    if days is None:
        return []
    return [path for path in paths if path.stat().st_mtime < time.time() - days * _SECONDS_PER_DAY]
