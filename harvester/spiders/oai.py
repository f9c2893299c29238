"""`scrapy crawl oai -a url=...`: a repository's records, over OAI-PMH."""

from collections.abc import AsyncIterator
from dataclasses import asdict
from functools import partial
from typing import Any, ClassVar

from harvester.core.captures import Failure
from harvester.core.errors import HarvesterError, UsageError
from harvester.core.urls import site_of
from harvester.sources.oai import Harvest, Source
from harvester.spiders.arguments import flag
from harvester.spiders.base import HarvestSpider


class OaiSpider(HarvestSpider):
    """A list is read strictly in sequence, so Scrapy's downloader has no part in it."""

    name = "oai"
    fixed_settings: ClassVar = {
        **HarvestSpider.fixed_settings,
        "the oai spider has an HTTP client of its own, and resumes through the catalogue": (
            *("DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "DOWNLOAD_MAXSIZE", "DOWNLOADER_MIDDLEWARES"),
            *("USER_AGENT", "RETRY_", "REDIRECT_", "HTTPCACHE_", "AUTOTHROTTLE_", "JOBDIR"),
        ),
    }

    def __init__(
        self,
        url: str = "",
        set: str | None = None,  # noqa: A002 - the protocol's own name
        prefix: str = "oai_dc",
        holdings: bool | str = False,
        full: bool | str = False,
        trust_list: bool | str = False,
        **arguments: Any,
    ) -> None:
        super().__init__(**arguments)
        if not url:
            raise UsageError("name the repository: -a url=https://repository.example.edu/oai")
        self._source = Source(url, set, prefix, flag("holdings", holdings))
        self._name = self._source.name
        self._options = {"full": flag("full", full), "trust_list": flag("trust_list", trust_list)}

    async def start(self) -> AsyncIterator[dict[str, Any]]:
        summary = self.run.summary
        self.run.sites_stored.add(site_of(self._name))
        begin = partial(Harvest, source=self._source, contact=self.config.contact)
        try:
            harvest = await self.run.in_catalogue(begin, **self._options)
            pages = harvest.pages()
            while (records := await self.run.in_catalogue(lambda _: next(pages, None))) is not None:
                summary.pages += 1
                summary.lists = 1
                summary.entries += len(records)
                summary.unstructured += sum(not record.title for record in records)
                for record in records:
                    yield record.to_csl()
        except HarvesterError as error:
            reason = str(error).removeprefix(f"{self._name}: ")
            summary.add_failure(Failure(self._name, "incomplete", reason))
            summary.complete = False
        else:
            summary.details |= asdict(harvest.tally)
            if count := harvest.tally.without_metadata:
                summary.warnings.append(f"{count:,} records came without metadata.")
