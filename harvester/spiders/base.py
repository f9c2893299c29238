"""What all spiders share."""

import asyncio
import inspect
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure as TwistedFailure

from citation_styles import Record
from harvester.core.captures import Failure
from harvester.core.config import load_config
from harvester.core.config.model import Config
from harvester.core.errors import HarvesterError, UsageError
from harvester.core.items import DocumentItem, ListItem
from harvester.core.urls import is_web_url
from harvester.run import Run
from harvester.spiders.arguments import check_names


class HarvestSpider(Spider):
    """A spider with a `run`. It counts the captures that it reads in `run.summary`.

    The configuration is the argument `config`: a Config, or the path of a file. Otherwise
    harvester.toml is looked for as usual. `-a db=...` or `-s HARVESTER_DB=...` names the
    catalogue. Check arguments in `__init__`, by raising UsageError, and derive Scrapy settings
    from the configuration in `configure`.
    """

    config: Config
    run: Run
    refusal: UsageError | None = None
    """A mistake of the user's that showed only once the spider had started."""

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
        spider.configure(crawler)
        spider.run = Run(config, spider.name)
        crawler.signals.connect(spider._on_unexpected_error, signals.item_error)
        crawler.signals.connect(spider._on_unexpected_error, signals.spider_error)
        crawler.signals.connect(spider._on_closed, signals.spider_closed)
        return spider

    def configure(self, crawler: Crawler) -> None:
        """Called with `self.config` set, before anything is opened and settings are frozen."""

    def route(self, records: Iterable[Record | None], referrer: str) -> None:
        """Ask for what the entries of the list at `referrer` link to."""
        for record in records:
            if record is None or self.run.exclusions.excludes_record(record):
                continue
            if is_web_url(record.pdf):
                self.request_full_text(record.pdf, referrer)
            elif is_web_url(record.url) and record.url != referrer:
                self.request_landing_page(record.url, referrer)

    def request_full_text(self, url: str, referrer: str) -> None:
        """A list links to this document. Spiders that can fetch it yield a DocumentItem."""

    def request_landing_page(self, url: str, referrer: str) -> None:
        """An entry without a full text links to this page, which may offer one."""

    async def record(self, item: ListItem | DocumentItem) -> None:
        """The item has been read. Spiders that keep a WARC write its capture now."""

    def abort(self, error: HarvesterError | OSError) -> None:
        """Stop because nothing more can be stored, as on a full disk."""
        summary = self.run.summary
        if not any(failure.status == "aborted" for failure in summary.failures):
            if isinstance(error, UsageError):
                self.refusal = error
            summary.add_failure(Failure("", "aborted", str(error)))
            summary.complete = False
            self._closing = asyncio.ensure_future(
                self.crawler.engine.close_spider_async(reason="aborted")
            )

    def _on_unexpected_error(self, failure: TwistedFailure, response: Any) -> None:
        if isinstance(failure.value, HarvesterError | OSError):
            self.abort(failure.value)
        else:
            source = getattr(response, "url", self.name)
            self.run.summary.add_failure(Failure(source, "error", repr(failure.value)))

    def _on_closed(self, reason: str) -> None:
        if reason != "finished":
            self.run.summary.complete = False
        if reason == "shutdown":
            self.run.summary.add_failure(
                Failure("", "interrupted", "interrupted; the same command resumes")
            )
