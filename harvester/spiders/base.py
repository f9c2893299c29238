"""What all spiders share."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from harvester.core.config import load_config
from harvester.core.config.model import Config
from harvester.extensions.run import Run
from harvester.settings import every_spider
from harvester.spiders.arguments import check_names
from harvester.spiders.scrapy_settings import add_settings, check_settings


class HarvestSpider(Spider):
    """The extension `Run` gives it a `run`. It counts the captures that it reads in `run.summary`.

    The configuration is the argument `config`: a Config, or the path of a file. Otherwise
    harvester.toml is looked for as usual. `-a db=...` or `-s HARVESTER_DB=...` names the
    catalogue. Check arguments in `__init__`, by raising UsageError, and derive Scrapy settings
    from the configuration in `configure`.
    """

    config: Config
    run: Run
    own_settings: ClassVar[Mapping[str, Any]] = {}
    fixed_settings: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "harvester needs Scrapy's asyncio reactor": ("TWISTED_REACTOR",)
    }

    @classmethod
    def argument_names(cls) -> set[str]:
        """What `-a` takes."""
        parameters = inspect.signature(cls).parameters.values()
        return {"config", "db", *(p.name for p in parameters if p.kind is not p.VAR_KEYWORD)}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        check_names(kwargs, cls.argument_names())
        config = kwargs.pop("config", None) or crawler.settings.get("HARVESTER_CONFIG")
        db = kwargs.pop("db", None) or crawler.settings.get("HARVESTER_DB")
        if not isinstance(config, Config):
            config = load_config(Path(config) if config else None, db)
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.config = config
        add_settings(crawler.settings, every_spider)
        add_settings(crawler.settings, cls.own_settings)
        spider.configure(crawler)
        spider.check_settings()
        return spider

    def check_settings(self) -> None:
        check_settings(self.settings, self.fixed_settings, self.own_settings)

    def configure(self, crawler: Crawler) -> None:
        """Called with `self.config` set, before anything is opened and settings are frozen."""
