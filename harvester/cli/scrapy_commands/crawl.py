"""`scrapy crawl`, with the summary, one-line errors and exit status of `harvester`."""

import argparse
import sys

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from harvester.cli.harvest import report
from harvester.cli.output import report_error
from harvester.core.errors import HarvesterError
from harvester.spiders.base import HarvestSpider
from harvester.spiders.launching import drive
from harvester.spiders.scrapy_settings import check_settings


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        try:
            # Before Scrapy uses some of them to start.
            check_settings(self.settings, HarvestSpider.fixed_settings, {})
        except HarvesterError as error:
            report_error(str(error))
            sys.exit(error.exit_status)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        if not isinstance(process, AsyncCrawlerProcess):
            raise UsageError("FORCE_CRAWLER_PROCESS cannot be honoured", print_help=False)
        names = process.spider_loader.list()
        if len(args) != 1 or args[0] not in names:
            raise UsageError(f"name one spider: {', '.join(sorted(names))}", print_help=False)
        crawler = self._create_crawler(args[0])
        if not issubclass(crawler.spidercls, HarvestSpider):
            super().run(args, opts)
            return
        (result,) = drive(process, [(crawler, opts.spargs)], lambda summary: None)
        if isinstance(result, HarvesterError):
            report_error(str(result))
            self.exitcode = result.exit_status
        else:
            # Standard output may carry the feed.
            report(result, to_stderr=True)
            self.exitcode = 1 if result.failed else 0
