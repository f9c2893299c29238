"""The whole configuration: its top-level keys, and one attribute per table."""

import os
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from harvester.core.config.citations import CitationsConfig
from harvester.core.config.crawl import CrawlConfig
from harvester.core.config.delivery import DeliveryConfig
from harvester.core.config.enrich import EnrichConfig
from harvester.core.config.nightly import NightlyConfig
from harvester.core.config.pages import PagesConfig
from harvester.core.config.papers import PapersConfig
from harvester.core.config.replay import ReplayConfig
from harvester.core.config.reports import ReportsConfig
from harvester.core.config.search import SearchConfig
from harvester.core.config.section import ConfigPath, Section
from harvester.core.config.web import WebConfig


class Config(Section):
    db: str = "catalogue.db"
    files: str | None = None
    warcs: ConfigPath | None = None
    contact: str = ""
    workers: int = Field(default=0, ge=0)

    citations: CitationsConfig = Field(default_factory=CitationsConfig)
    pages: PagesConfig = Field(default_factory=PagesConfig)
    papers: PapersConfig = Field(default_factory=PapersConfig)
    crawl: CrawlConfig = Field(default_factory=CrawlConfig)
    replay: ReplayConfig = Field(default_factory=ReplayConfig)
    search: SearchConfig = Field(default_factory=SearchConfig)
    enrich: EnrichConfig = Field(default_factory=EnrichConfig)
    nightly: NightlyConfig = Field(default_factory=NightlyConfig)
    delivery: DeliveryConfig = Field(default_factory=DeliveryConfig)
    reports: ReportsConfig = Field(default_factory=ReportsConfig)
    web: WebConfig = Field(default_factory=WebConfig)

    # The folder of the configuration file; set by `load_config`, never by the user.
    folder: Path = Field(default_factory=Path.cwd, exclude=True)

    def with_crawl_options(self, **options: Any) -> Self:
        """With `contact` and the keys of [crawl], as far as they are set. Raises UsageError."""
        crawl, contact = self.crawl.overridden(options), options.get("contact") or self.contact
        return self.model_copy(update={"crawl": crawl, "contact": contact})

    @property
    def data_folder(self) -> Path:
        """Where files go by default: beside an SQLite catalogue, else beside the configuration."""
        if "://" in self.db and not self.db.startswith("sqlite:///"):
            return self.folder
        return Path(self.db.removeprefix("sqlite:///")).absolute().parent

    @property
    def files_location(self) -> str:
        """The file store: a path, or an fsspec URL."""
        return self.files or str(self.data_folder / "files")

    @property
    def warcs_folder(self) -> Path:
        return self.warcs or self.data_folder / "warcs"

    @property
    def reports_folder(self) -> Path:
        return self.nightly.reports or self.data_folder / "reports"

    @property
    def worker_count(self) -> int:
        if self.workers:
            return self.workers
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
